"""Years as the columns of a chart."""

from collections.abc import Sequence
from dataclasses import replace

from kg.store.overview import YearShare
from queries.analysis.surveys.periods import Period, chart_periods
from queries.analysis.surveys.records import ByYear

_MOST_COLUMNS = 12  # a phone has room for no more
_PAPERS_FOR_A_COLUMN = 100  # the share of fewer is mostly noise


def wide_periods(held_by_year: ByYear) -> list[Period]:
    """For a chart of the page's width: `chart_periods`, with single years as far back as they hold enough."""
    periods = chart_periods(held_by_year)
    while 0 < len(periods) < _MOST_COLUMNS and len(periods[0].years) > 1:
        first = periods[0]
        year, held = first.years[-1], held_by_year[first.years[-1]]
        if min(held, first.held - held) < _PAPERS_FOR_A_COLUMN:
            break
        periods[:1] = replace(first, years=first.years[:-1], held=first.held - held), Period((year,), held)
    return periods


def column_label(period: Period, by_year: ByYear) -> str:
    """Its share, to two decimals at most, or neighbouring labels would run together."""
    percent = 100 * period.share(by_year)
    if percent >= 0.1:
        return period.percentage(by_year)
    return f"{percent:.2f}%" if percent >= 0.005 else "≈0%"


def overview_periods(years: Sequence[YearShare]) -> list[tuple[Period, int]]:
    """Each period, with the number of its papers that have a mechanism."""
    claiming = {each.year: each.papers_with_mechanisms for each in years}
    periods = wide_periods({each.year: each.papers for each in years})
    return [(period, period.count(claiming)) for period in periods]
