"""The families whose share of the papers held has clearly risen or fallen."""

import math
from collections.abc import Iterator, Sequence

from queries.analysis.surveys.periods import Period
from queries.analysis.surveys.records import ByYear, SurveyFamily

_CLEAR = 6.63  # the G statistic at p = 0.01, with one degree of freedom
_FEWEST_PAPERS, _MOST_NAMED, _RECENT_YEARS = 4, 3, 2


def _g_statistic(family: SurveyFamily, periods: Sequence[Period]) -> float:
    """The G-test statistic against the hypothesis that the family's share is the same in each period."""
    counts = [period.count(family.by_year) for period in periods]
    rate = sum(counts) / sum(period.held for period in periods)
    pairs = zip(counts, periods, strict=True)
    return 2 * sum(count * math.log(count / (rate * period.held)) for count, period in pairs if count)


def shifts(families: Sequence[SurveyFamily], held_by_year: ByYear) -> Iterator[str]:
    """Sentences that set the latest years against all earlier ones."""
    years = [year for year in held_by_year if year]
    if len(years) < 2:
        return
    split = len(years) - min(_RECENT_YEARS, len(years) // 2)
    before, after = (
        Period(tuple(part), sum(held_by_year[year] for year in part))
        for part in (years[:split], years[split:])
    )
    scored = [(_g_statistic(each, (before, after)), each) for each in families if each.area]
    clear = [
        each
        for g, each in sorted(scored, key=lambda s: -s[0])
        if g >= _CLEAR and each.papers >= _FEWEST_PAPERS
    ]
    for verb, is_rising in (("rose", True), ("fell", False)):
        moved = [
            each for each in clear if (after.share(each.by_year) > before.share(each.by_year)) == is_rising
        ]
        if named := [
            f"{each.name} ({before.percentage(each.by_year)} to {after.percentage(each.by_year)})"
            for each in moved[:_MOST_NAMED]
        ]:
            spans = f"{before.span} to {after.span}".replace("-", "–")
            yield f"From {spans}, the share {verb} most clearly for {', '.join(named)}."
