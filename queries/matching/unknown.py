"""Ignoring out-of-vocabulary words of a question, so that they don't empty its answer."""

from dataclasses import replace

from kg.metrics import Aspect
from kg.text.terms import stems
from queries.index.table import Table
from queries.question import Reading
from queries.question.languages import languages_in
from queries.question.words import as_typed, split_words


def names_a_subject(reading: Reading) -> bool:
    """Whether a slot holds a task, a method, a dataset or a score, which no everyday question has."""
    query, filters = reading.query, reading.query.filters
    is_a_score = reading.metric and reading.metric.aspect is Aspect.SCORE
    return any(
        (reading.tasks, is_a_score, query.operation, filters.baseline, filters.dataset, filters.method)
    )


def is_anchored(reading: Reading) -> bool:
    """Whether the slots alone say enough to search by."""
    query, metric = reading.query, reading.metric
    has_effect = metric is not None and (metric.aspect is not Aspect.GENERIC or not query.qualifiers)
    return has_effect or names_a_subject(reading) or not query.question


def _is_in_a_paper(table: Table, word: str) -> bool:
    """A language may be there under another of its names."""
    names = next(iter(languages_in([word])), (word,))
    return any(all(len(table.words.find(stem)[0]) for stem in stems(name)) for name in names)


def without_unknown_words(table: Table, reading: Reading) -> Reading:
    """List the question's words that no paper has as ignored.

    If no slot is filled they stay in the search text, whose embedding is used to reject nonsense.
    """
    query = reading.query
    unknown = {
        word.plain: word.typed
        for word in split_words(" ".join(query.qualifiers) if query.question else "")
        if not _is_in_a_paper(table, word.typed)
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
