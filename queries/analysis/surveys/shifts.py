"""The families whose share of a topic's papers has clearly risen or fallen."""

import math
from collections.abc import Iterator, Sequence

from queries.analysis.surveys.periods import Period
from queries.analysis.surveys.records import ByYear, SurveyFamily

_SIGNIFICANCE = 0.05  # for all families together
_FEWEST_PAPERS, _MOST_NAMED, _RECENT_YEARS, _EARLIER_YEARS = 4, 3, 2, 4


def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


def _p_value(family: SurveyFamily, before: Period, after: Period) -> float:
    """Fisher's exact test, as twice the smaller tail. Importing SciPy's would take longer than the survey."""
    seen = after.count(family.by_year)
    both = before.count(family.by_year) + seen
    ways = _log_choose(before.held + after.held, both)
    chances = {
        k: math.exp(_log_choose(after.held, k) + _log_choose(before.held, both - k) - ways)
        for k in range(max(0, both - before.held), min(both, after.held) + 1)
    }
    below = sum(chance for k, chance in chances.items() if k <= seen)
    above = sum(chance for k, chance in chances.items() if k >= seen)
    return 2 * min(below, above)


def shifts(families: Sequence[SurveyFamily], by_year: ByYear) -> Iterator[str]:
    """Sentences that set the latest years against those just before. `by_year` counts the topic's papers.

    Against all papers held, every family of a growing topic would seem to rise.
    """
    years = [year for year in by_year if year]
    if len(years) < 2:
        return
    split = len(years) - min(_RECENT_YEARS, len(years) // 2)
    before, after = (Period.of(part, by_year) for part in (years[:split][-_EARLIER_YEARS:], years[split:]))
    tested = [
        (_p_value(each, before, after), each)
        for each in families
        if each.area and before.count(each.by_year) + after.count(each.by_year) >= _FEWEST_PAPERS
    ]
    clear = [each for p, each in sorted(tested, key=lambda pair: pair[0]) if p * len(tested) < _SIGNIFICANCE]
    for verb, is_rising in (("rose", True), ("fell", False)):
        moved = [
            each for each in clear if (after.share(each.by_year) > before.share(each.by_year)) == is_rising
        ]
        if named := [
            f"{each.name} ({before.percentage(each.by_year)} to {after.percentage(each.by_year)})"
            for each in moved[:_MOST_NAMED]
        ]:
            spans = f"{before.span} to {after.span}".replace("-", "–")
            yield f"From {spans}, the share of the papers counted {verb} most clearly for {', '.join(named)}."
