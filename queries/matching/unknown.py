"""Setting aside what the graph can't search by, so that it never empties an answer."""

from dataclasses import replace

from kg.metrics import Aspect
from kg.text.terms import stems
from queries.index.table import Table
from queries.question import Reading
from queries.question.words import as_typed, split_words


def is_anchored(reading: Reading) -> bool:
    """Whether the slots alone say enough to search by."""
    query, metric = reading.query, reading.metric
    is_specific = metric and (metric.aspect is not Aspect.GENERIC or not query.qualifiers)
    has_name = query.operation or query.filters.baseline or query.filters.dataset or query.filters.method
    return bool(reading.tasks or has_name or is_specific or not query.question)


def without_unknown_words(table: Table, reading: Reading) -> Reading:
    """List the question's words that no paper has as ignored.

    With no slot to search by, they stay in the text: its meaning is then all that tells sense from nonsense.
    """
    query = reading.query
    unknown = {
        word.plain: word.typed
        for word in split_words(" ".join(query.qualifiers) if query.question else "")
        if not all(len(table.words.find(stem)[0]) for stem in stems(word.plain))
    }
    if not unknown:
        return reading
    query = replace(query, ignored=tuple(dict.fromkeys([*query.ignored, *unknown.values()])))
    if not is_anchored(reading):
        return replace(reading, query=query)

    def known(*phrases: str) -> tuple[str, ...]:
        rest = ([word for word in split_words(each) if word.plain not in unknown] for each in phrases)
        return tuple(text for text in map(as_typed, rest) if stems(text))

    query = replace(query, qualifiers=known(*query.qualifiers))
    return replace(reading, query=query, topics=known(*reading.topics), text="".join(known(reading.text)))
