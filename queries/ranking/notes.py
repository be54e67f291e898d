"""What a reader should know about an answer. The notes suit a terminal and a page alike."""

from collections.abc import Iterator

from kg.metrics import Aspect, name_metric
from kg.text.wording import counted
from queries.matching.constraints import in_the_other_unit, using_any
from queries.matching.phrases import prominence
from queries.matching.slots import naming_language
from queries.question.languages import languages_in
from queries.ranking.matches import Matches
from queries.records import Answer, Intent


def _quoted(phrases: list[str] | tuple[str, ...]) -> str:
    return ", ".join(f"“{phrase}”" for phrase in phrases)


def on_constraints(matches: Matches) -> Iterator[str]:
    """A constraint whose word no claim has changes nothing, and may be a typo."""
    for method in matches.reading.query.constraints.without:
        if not using_any(matches.table, [method]).any():
            yield f"No claim uses “{method}”, so nothing was left out for it."
    for metric in matches.kept:
        if not (metric.is_claimed or metric.is_conceded):
            yield f"No claim is about “{metric.name}”, so none says whether it is kept."


def _on_units(matches: Matches) -> Iterator[str]:
    at_least = matches.reading.query.constraints.at_least
    if at_least and (papers := matches.in_another_unit):
        other, their = in_the_other_unit(at_least), "its" if papers == 1 else "their"
        yield (
            f"Left out for {their} unit: {counted(papers, 'paper')} with a change of "
            f"{other} or more, which need not be {at_least}. Ask for “at least {other}” to see such papers."
        )


def on_reading(answer: Answer, matches: Matches) -> Iterator[str]:
    for typed, meant in matches.reading.typos:
        yield f"Read “{typed}” as “{meant}”."
    if answer.query.ignored and (answer.hits or answer.related):
        yield f"Ignored: {_quoted(answer.query.ignored)}."
    yield from on_constraints(matches)
    yield from _on_units(matches)


def _on_qualifiers(answer: Answer, matches: Matches) -> Iterator[str]:
    query, table = answer.query, matches.table
    shown = [*matches.papers[: len(answer.hits)], *matches.related[: len(answer.related)]]
    languages = languages_in(query.qualifiers)
    for language in languages:
        if (count := int(naming_language(table, language)[shown].sum())) <= len(shown) / 2:
            share = f"Only {count}" if count else "None"
            yield f"{share} of these papers mention{'s' * (count < 2)} {language[0]}."
    is_the_only_one = len(query.qualifiers) == 1 and not (query.ignored or languages)
    if is_the_only_one and not prominence(table, query.qualifiers[0])[shown].any():
        yield f"None of these papers mentions {_quoted(query.qualifiers)} in those words."


def on_hits(answer: Answer, matches: Matches) -> Iterator[str]:
    metric = matches.reading.metric
    if answer.intent is Intent.HARMS:
        if not answer.outcomes.worse:
            yield "No matching claim reports a worse result."
        yield "Abstracts under-report harm, so few worse results are no proof that there are none."
    if further := ", ".join(each.name for each in matches.reading.further_metrics):
        yield f"Also searched for the effect: {further}."
    for conceded in (each for each in matches.kept if each.is_conceded):
        if conceded.lost[matches.papers].any():
            yield f"Papers that report worse {conceded.name} come first."
        else:
            yield f"No matching paper reports worse {conceded.name}."
    yield from _on_qualifiers(answer, matches)
    is_generic = any(name_metric(hit.mechanism.metric).aspect is Aspect.GENERIC for hit in answer.hits)
    if metric and metric.aspect is not Aspect.GENERIC and is_generic:
        yield f"Some of these claims speak of performance or quality without naming {metric.name}."
    if answer.families and (rest := answer.papers - sum(family.papers for family in answer.families)):
        yield f"{counted(rest, 'more paper')} {'is' if rest == 1 else 'are'} in smaller families."
