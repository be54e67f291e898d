"""The replies of `survey` and `compare`."""

from collections.abc import Iterator, Sequence

from kg.text.wording import counted
from kgctl.mcp.replies.lines import Paging, credit_lines, hit_lines, related_lines, reply, tallies
from queries.analysis.surveys.periods import Period, periods_of
from queries.analysis.surveys.records import Comparison, Evidence, PaperGroup, Profile, Survey
from queries.analysis.surveys.wording import CAVEAT, COUNTING, extent, uncounted
from queries.exports.scope import conditions

_MOST_PERIODS = 6
_MOST_NAMES = 5


def _counts(group: PaperGroup) -> str:
    return f"{counted(group.papers, 'paper')}; {tallies(group.outcomes)}"


def _trend(group: PaperGroup, periods: Sequence[Period]) -> str:
    return ", ".join(
        f"{p.label}: {p.count(group.by_year):,} ({p.percentage(group.by_year)})" for p in periods
    )


def _survey_lines(survey: Survey, page: Paging, held: str) -> Iterator[str | None]:
    yield f"{survey.name}: {extent(survey)}" if survey.papers else held
    yield conditions(survey.query)
    yield from survey.notes
    if survey.without_claim:
        yield f"{uncounted(survey)} Repeat with related=true for them."
    if not survey.papers:
        return
    periods = periods_of(survey.held_by_year, _MOST_PERIODS)
    yield f"Shares are of the papers held: {', '.join(f'{p.label}: {p.held:,}' for p in periods)}."
    if len(survey.held_by_year) > len(periods):
        yield "Some years are merged: narrow `year` to see them singly."
    yield f"{COUNTING} {CAVEAT}"
    yield f"All families: {_counts(survey)}; {_trend(survey, periods)}"
    yield "Each family shows one paper. Repeat with family=NAME for all of them."
    named = [family for family in survey.families if family.area]
    for family in survey.families:
        if not family.area:  # often the largest, but its best paper stands for nothing
            yield f"{family.name}, in no catalogued family: {_counts(family)}; {_trend(family, periods)}"
    for number, family in page.of(named):
        yield ""
        yield f"## {number}. {family.name}: {_counts(family)}; {_trend(family, periods)}"
        for hit in family.best:
            yield from filter(None, hit_lines("-", hit))
    if rest := page.rest(len(named), "families"):
        yield from ("", rest)
    yield from credit_lines(survey.credits)


def survey_reply(survey: Survey, page: Paging, held: str) -> str:
    return reply(_survey_lines(survey, page, held))


def evidence_reply(heading: str, evidence: Evidence, page: Paging) -> str:
    """One page of a survey's family, or of its related papers."""
    numbered = enumerate(evidence.hits, page.offset + 1)
    return reply(
        [
            f"{heading}: {counted(evidence.papers, 'paper')}.",
            conditions(evidence.query),
            *(line for number, hit in numbered for line in hit_lines(f"{number}.", hit)),
            *related_lines(evidence.related),
            "",
            page.rest(evidence.papers, "papers"),
            *credit_lines(evidence.credits),
        ]
    )


def _commonest(kind: str, groups: Sequence[PaperGroup]) -> str | None:
    named = ", ".join(f"{each.name} {each.papers:,}" for each in groups[:_MOST_NAMES])
    more = f", and {len(groups) - _MOST_NAMES:,} more" if len(groups) > _MOST_NAMES else ""
    return f"Papers by {kind}: {named}{more}." if groups else None


def _record_lines(side: Profile) -> Iterator[str | None]:
    yield ""
    yield f"## The record of {side.name}, against any baseline: {_counts(side)}"
    yield _commonest("metric", side.metrics)
    yield _commonest("task", side.tasks)
    for hit in side.best[:1]:
        yield from filter(None, hit_lines("-", hit))
    if side.papers > 1:
        yield f'Cut: for the other papers, call survey with method="{side.name}" and the same filters.'


def _comparison_lines(comparison: Comparison, page: Paging, held: str) -> Iterator[str | None]:
    yield conditions(comparison.query)
    yield held
    yield from comparison.notes
    for matchup in comparison.matchups:
        yield ""
        yield f"## {matchup.name}: {_counts(matchup)}"
        for number, hit in page.of(matchup.best):
            yield from hit_lines(f"{number}.", hit)
        yield page.rest(len(matchup.best), "claims")
    if both := comparison.without_claim:
        yield ""
        yield f"## Naming both, with no such claim: {counted(len(both), 'paper')}"
        yield from related_lines(each for _, each in page.of(comparison.related))
        yield page.rest(len(both), "papers")
    for side in comparison.sides:
        if side.papers and not page.offset:
            yield from _record_lines(side)
    yield from credit_lines(comparison.credits)


def comparison_reply(comparison: Comparison, page: Paging, held: str) -> str:
    """The sides' records go on the first page only."""
    return reply(_comparison_lines(comparison, page, held))
