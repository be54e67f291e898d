"""A survey as Markdown: a table with a row a family, and then every paper with its evidence."""

from collections.abc import Iterator, Sequence
from typing import TextIO

from queries.analysis.surveys.periods import Period, periods_of
from queries.analysis.surveys.records import PaperGroup, Survey
from queries.analysis.surveys.wording import CAVEAT, COUNTING, TALLIED, extent, finding, uncounted
from queries.exports.markdown import escape_markdown, reference
from queries.exports.scope import conditions
from queries.records import OutcomeCounts

_PERIODS = 8


def _cells(name: str, group: PaperGroup, periods: Sequence[Period]) -> Iterator[str]:
    yield from (name, f"{group.papers:,}")
    for period in periods:
        count = period.count(group.by_year)
        yield f"{count:,} ({period.percentage(group.by_year)})" if count else "0"
    yield from _tallies(group.outcomes)


def _tallies(outcomes: OutcomeCounts) -> list[str]:
    return [f"{getattr(outcomes, each):,}" for each in TALLIED]


def _table(survey: Survey) -> Iterator[list[str]]:
    def beside(cell: str) -> list[str]:
        return [cell] if survey.metrics else []

    periods = periods_of(survey.held_by_year, _PERIODS)
    years = [f"{each.label} (of {each.held:,})" for each in periods]
    other = beside(f"Other metrics: {' / '.join(TALLIED)}")
    header = ["Family", "Papers", *years, *map(str.capitalize, TALLIED), *other]
    yield header
    yield ["---", *["---:"] * (len(header) - 1)]
    for family in survey.families:
        other = beside(" / ".join(_tallies(family.other_outcomes)))
        yield [*_cells(escape_markdown(family.name), family, periods), *other]
    yield [*_cells("**All**", survey, periods), *beside("")]


def write_markdown(survey: Survey, out: TextIO) -> None:
    lead = (extent(survey), conditions(survey.query), *survey.notes, uncounted(survey), COUNTING, CAVEAT)
    out.write(
        f"# Survey: {escape_markdown(survey.name)}\n\n{escape_markdown(' '.join(filter(None, lead)))}\n\n"
    )
    out.writelines(f"| {' | '.join(cells)} |\n" for cells in _table(survey))
    for family in filter(lambda each: each.best, survey.families):
        out.write(f"\n## {escape_markdown(family.name)}\n\n")
        for hit in family.best:
            claim = escape_markdown(f"{hit.mechanism.operation.text}: {finding(hit)}. “{hit.evidence}”")
            out.write(f"- {reference(hit.paper)}. {claim}\n")
    out.writelines(f"\n{credit}\n" for credit in survey.credits)
