"""The families whose share of a topic's papers has clearly risen or fallen."""

import math
from collections.abc import Iterator, Sequence

from queries.analysis.surveys.periods import Period
from queries.analysis.surveys.records import ByYear, SurveyFamily

_SIGNIFICANCE = 0.05  # for all families together
_FEWEST_PAPERS, _MOST_NAMED, _RECENT_YEARS, _EARLIER_YEARS = 4, 3, 2, 4


def _p_value(family: SurveyFamily, periods: Sequence[Period]) -> float:
    """Of a G-test against the hypothesis that the family's share is the same in both periods."""
    rate = sum(period.count(family.by_year) for period in periods) / sum(period.held for period in periods)
    g = 0.0
    for period in periods:
        inside = period.count(family.by_year)
        for count, share in ((inside, rate), (period.held - inside, 1 - rate)):
            g += 2 * count * math.log(count / (share * period.held)) if count else 0
    return math.erfc(math.sqrt(max(g, 0) / 2))  # chi-squared, with one degree of freedom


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
        (_p_value(each, (before, after)), each)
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
