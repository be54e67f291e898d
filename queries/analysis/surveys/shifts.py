"""The families whose share of a topic's papers has clearly risen or fallen."""

import math
from collections.abc import Collection, Iterator, Sequence

from queries.analysis.surveys.periods import Period
from queries.analysis.surveys.records import ByYear, PaperGroup, Survey, SurveyFamily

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


def shifts(families: Sequence[SurveyFamily], by_year: ByYear, hidden: Collection[str] = ()) -> Iterator[str]:
    """Sentences that set the latest years against those just before. `by_year` counts the topic's papers.

    Against all papers held, every family of a growing topic would seem to rise.
    The `hidden` families are tested, so that the correction stays the same, but not named.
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
        shown = [each for each in moved if each.name not in hidden]
        if named := [
            f"{each.name} ({before.percentage(each.by_year)} to {after.percentage(each.by_year)})"
            for each in shown[:_MOST_NAMED]
        ]:
            spans = f"{before.span} to {after.span}".replace("-", "–")
            among = "" if shown[:_MOST_NAMED] == moved[:_MOST_NAMED] else ", among the families shown,"
            yield (
                f"From {spans}, the share of this topic's papers ({before.held:,}, then {after.held:,};"
                f" not of all held) {verb} most clearly{among} for {', '.join(named)}."
            )


def trends(survey: Survey, hidden: Collection[str] = ()) -> tuple[str, ...]:
    # That more papers use an LLM is no trend in how to be efficient.
    is_of_efficiency = survey.is_of_efficiency
    families = [each for each in survey.families if not (is_of_efficiency and each.is_broad)]
    return tuple(shifts(families, survey.by_year, hidden))


def notes_beside(survey: Survey, shown: Sequence[PaperGroup]) -> tuple[str, ...]:
    """The notes for a table of only some families, which name no family that lacks a row."""
    hidden = {each.name for each in survey.families} - {each.name for each in shown}
    of_all = trends(survey)
    return (*(note for note in survey.notes if note not in of_all), *trends(survey, hidden))
