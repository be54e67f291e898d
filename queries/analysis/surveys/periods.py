"""Years as the few columns that a table or a chart has room for."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from queries.analysis.surveys.records import ByYear

_COLUMNS_IN_A_CHART = 8
_LONG = 4  # years; a first period that reaches further back is labelled by its end alone
_MANY_YEARS, _THIN = 10, 0.1


def percentage(part: int, whole: int) -> str:
    """With two significant digits, since a family is often under 1% of a year's papers."""
    percent = 100 * part / whole if whole else 0
    return f"{percent:.0f}%" if percent >= 10 or not part else f"{percent:#.2g}".rstrip(".") + "%"


@dataclass(frozen=True, slots=True)
class Period:
    years: tuple[int | None, ...]
    held: int  # papers
    is_first: bool = False

    @classmethod
    def of(cls, years: Sequence[int | None], held_by_year: ByYear) -> "Period":
        held = sum(held_by_year[year] for year in years)
        return cls(tuple(years), held, is_first=years[0] == next(iter(held_by_year)))

    @property
    def label(self) -> str:
        first, last = self.years[0], self.years[-1]
        if not first or not last or first == last:
            return str(first or "No year")
        if self.is_first and last - first >= _LONG:
            return f"≤{last}"
        return f"{first}–{last % 100:02}" if first // 100 == last // 100 else f"{first}–{last}"

    @property
    def span(self) -> str:
        """As `Cell.years` takes it."""
        return "-".join(dict.fromkeys(f"{year or 0:04}" for year in (self.years[0], self.years[-1])))

    def count(self, by_year: ByYear) -> int:
        return sum(by_year.get(year, 0) for year in self.years)

    def share(self, by_year: ByYear) -> float:
        return self.count(by_year) / self.held

    def percentage(self, by_year: ByYear) -> str:
        return percentage(self.count(by_year), self.held)


def _periods(groups: Sequence[Sequence[int]], held_by_year: ByYear) -> list[Period]:
    undated = [[None]] if None in held_by_year else []
    return [Period.of(years, held_by_year) for years in (*groups, *undated) if years]


def periods_of(held_by_year: ByYear, most: int) -> list[Period]:
    """Runs of years that hold similar numbers of papers, for a table. Every paper is in one period."""
    groups = [[year] for year in held_by_year if year]
    sizes = [held_by_year[year] for (year,) in groups]
    while len(groups) > most:
        at = min(range(len(groups) - 1), key=lambda left: sizes[left] + sizes[left + 1])
        groups[at] += groups.pop(at + 1)
        sizes[at] += sizes.pop(at + 1)
    return _periods(groups, held_by_year)


def chart_periods(held_by_year: ByYear) -> list[Period]:
    """The latest years singly, since columns are evenly spaced, with all earlier ones in the first."""
    known = [year for year in held_by_year if year]
    merged = max(len(known) - _COLUMNS_IN_A_CHART + 1, 1)
    return _periods([known[:merged], *([year] for year in known[merged:])], held_by_year)


def thin_years(held_by_year: ByYear, found: Iterable[int | None]) -> Iterator[str]:
    """A warning where many early years hold few papers, as in the Anthology before 2016.

    `found` has the years of the papers counted. A topic that starts later needs no warning.
    """
    years = [year for year in held_by_year if year]
    running = list(accumulate(held_by_year[year] for year in years))
    thin = sum(papers < _THIN * running[-1] for papers in running)
    if thin >= _MANY_YEARS and any(year and year <= years[thin] for year in found):
        yield (
            f"Only {percentage(running[thin - 1], running[-1])} of the papers held are from before"
            f" {years[thin]}, so these counts say little about earlier work."
        )
