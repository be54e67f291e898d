"""Surveys and comparisons as text for a terminal."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from kg.text.wording import counted
from kgctl.cli.terminal import console
from kgctl.cli.text.answer import plain, print_hit, print_related, print_wrapped
from kgctl.jobs.analysis import family_named
from queries.analysis.surveys.periods import Period, periods_of
from queries.analysis.surveys.records import Comparison, PaperGroup, Survey
from queries.analysis.surveys.shifts import notes_beside
from queries.analysis.surveys.wording import CAVEAT, COUNTING, TALLIED, extent, uncounted
from queries.exports.scope import conditions
from queries.records import Query

_NAME_AND_TALLIES, _SHARE, _COUNT_AND_SHARE = 56, 8, 13  # characters
_ENOUGH_PERIODS = 4


def _say(out: Console, text: str | None, style: str = "dim") -> None:
    if text:
        print_wrapped(out, Text(plain(text), style))


def _heading(out: Console, text: str) -> None:
    out.print()
    _say(out, text, "bold underline")


def _print_lead(out: Console, query: Query, notes: Iterable[str]) -> None:
    _say(out, conditions(query))
    for note in notes:
        _say(out, note, "yellow")


def print_table(
    out: Console, title: str, groups: Sequence[PaperGroup], limit: int, survey: Survey | None = None
) -> None:
    """Print counts by group. With a survey, add a column for each period and a row of totals."""
    held = survey.held_by_year if survey else {}
    room = out.width - _NAME_AND_TALLIES
    # In a narrow terminal the counts give way, since they mostly show how many papers a period holds.
    has_counts = min(len(held), _ENOUGH_PERIODS) <= max(2, room // _COUNT_AND_SHARE)
    periods = periods_of(held, max(2, room // (_COUNT_AND_SHARE if has_counts else _SHARE)))

    def in_period(group: PaperGroup, period: Period) -> str:
        count, share = period.count(group.by_year), period.percentage(group.by_year)
        return "" if not count else f"{count:,} {share:>6}" if has_counts else share

    table = Table(box=None, pad_edge=False, padding=(0, 0, 0, 1), header_style="dim")
    table.add_column(title, overflow="fold")
    for name in ("papers", *(period.label for period in periods), *TALLIED):
        table.add_column(name, justify="right", no_wrap=True)
    named = [(Text(plain(group.name)), group) for group in groups[:limit]]
    for label, group in [*named, (Text("All families", "bold"), survey)] if survey else named:
        tallies = (f"{getattr(group.outcomes, each):,}" for each in TALLIED)
        table.add_row(label, f"{group.papers:,}", *(in_period(group, each) for each in periods), *tallies)
    if survey:
        table.add_row("Papers held", f"{sum(held.values()):,}", *(f"{each.held:,}" for each in periods))
    out.print()
    out.print(table)
    if len(groups) > limit:
        _say(out, f"and {len(groups) - limit:,} more: raise --limit, or use --format json.")


def shown_families(survey: Survey, limit: int) -> list[PaperGroup]:
    """The families in display order, with the catch-all group last among the first `limit`."""
    named = [family for family in survey.families if family.area]
    rest = [family for family in survey.families if not family.area]
    cut = max(limit - len(rest), 1)
    return [*named[:cut], *rest, *named[cut:]]


def print_survey(survey: Survey, limit: int) -> None:
    out = console()
    _say(out, f"{survey.name}: {extent(survey)}", "bold")
    families = shown_families(survey, limit)
    _print_lead(out, survey.query, notes_beside(survey, families[:limit]))
    _say(out, uncounted(survey))
    if not survey.papers:
        return
    print_table(out, "family", families, limit, survey)
    _say(out, f"The table's shares are of all papers held for those years. {COUNTING} {CAVEAT}")
    for family in families[:limit]:
        if family.best:
            _heading(out, f"{family.name}: the best-evidenced of {counted(family.papers, 'paper')}")
        for number, hit in enumerate(family.best, 1):
            print_hit(out, number, hit)
    out.print()
    _say(out, " ".join(["--family NAME quotes all the papers of a family.", *survey.credits]))


def print_family(survey: Survey, name: str) -> None:
    family = family_named(survey, name)
    out = console()
    _say(out, f"{family.name}, in “{survey.name}”: {counted(family.papers, 'paper')}", "bold")
    _print_lead(out, survey.query, survey.notes)
    for number, hit in enumerate(family.best, 1):
        print_hit(out, number, hit)
    out.print()
    _say(out, " ".join([CAVEAT, *survey.credits]))


def print_comparison(comparison: Comparison, limit: int) -> None:
    out = console()
    _say(out, " and ".join(side.name for side in comparison.sides), "bold")
    _print_lead(out, comparison.query, comparison.notes)
    if comparison.head_to_head:
        print_table(out, "head to head", comparison.matchups, len(comparison.matchups))
    for matchup in comparison.matchups:
        if matchup.best:
            _heading(out, f"{matchup.name}: {counted(len(matchup.best), 'claim')}")
        for number, hit in enumerate(matchup.best[:limit], 1):
            print_hit(out, number, hit)
        if len(matchup.best) > limit:
            _say(out, f"and {len(matchup.best) - limit:,} more: raise --limit.")
    if comparison.related:
        _heading(out, f"{counted(len(comparison.without_claim), 'paper')} naming both, with no such claim")
        for related in comparison.related:
            print_related(out, related)
        if more := len(comparison.without_claim) - len(comparison.related):
            _say(out, f"and {more:,} more: raise --limit.")
    for side in comparison.sides:
        if side.papers:
            _heading(out, f"The record of {side.name}, against any baseline: {counted(side.papers, 'paper')}")
            print_table(out, "metric", side.metrics, limit)
            print_table(out, "task", side.tasks, limit)
    out.print()
    _say(out, " ".join([CAVEAT, "Amounts are never pooled or ranked.", *comparison.credits]))
