"""What a reader should know about an answer. The notes suit a terminal and a page alike."""

from collections.abc import Iterator

from kg.metrics import Aspect, name_metric
from kg.text.wording import counted
from queries.matching.phrases import prominence
from queries.ranking.matches import Matches
from queries.records import Answer, Intent


def _quoted(phrases: list[str] | tuple[str, ...]) -> str:
    return ", ".join(f"“{phrase}”" for phrase in phrases)


def on_reading(answer: Answer, matches: Matches) -> Iterator[str]:
    for typed, meant in matches.reading.typos:
        yield f"Read “{typed}” as “{meant}”."
    if answer.query.ignored and (answer.hits or answer.related):
        yield f"Ignored: {_quoted(answer.query.ignored)}."


def on_hits(answer: Answer, matches: Matches) -> Iterator[str]:
    query, metric = answer.query, matches.reading.metric
    if answer.intent is Intent.HARMS:
        if not answer.outcomes.worse:
            yield "No matching claim reports a worse result."
        yield "Abstracts under-report harm, so few worse results are no proof that there are none."
    if len(query.qualifiers) == 1 and not query.ignored:
        shown = [*matches.papers[: len(answer.hits)], *matches.related[: len(answer.related)]]
        if not prominence(matches.table, query.qualifiers[0])[shown].any():
            yield f"None of these papers mentions {_quoted(query.qualifiers)} in those words."
    is_generic = any(name_metric(hit.mechanism.metric).aspect is Aspect.GENERIC for hit in answer.hits)
    if metric and metric.aspect is not Aspect.GENERIC and is_generic:
        yield f"Some of these claims speak of performance or quality without naming {metric.name}."
    if answer.families and (rest := answer.papers - sum(family.papers for family in answer.families)):
        yield f"{counted(rest, 'more paper')} {'is' if rest == 1 else 'are'} in smaller families."
