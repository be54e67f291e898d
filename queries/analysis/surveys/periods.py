"""Years as the few columns that a table or a chart has room for."""

from dataclasses import dataclass

from queries.analysis.surveys.records import ByYear

_COLUMNS_IN_A_CHART = 8


def percentage(part: int, whole: int) -> str:
    """With two significant digits, since a family is often under 1% of a year's papers."""
    percent = 100 * part / whole if whole else 0
    return f"{percent:.0f}%" if percent >= 10 or not part else f"{percent:#.2g}".rstrip(".") + "%"


@dataclass(frozen=True, slots=True)
class Period:
    years: tuple[int | None, ...]
    held: int  # papers

    @property
    def label(self) -> str:
        return f"≤{self.years[-1]}" if len(self.years) > 1 else str(self.years[0] or "No year")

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


def periods_of(held_by_year: ByYear, most: int) -> list[Period]:
    """The latest years singly, with all earlier ones in a first column. Every paper is in one period."""
    known = [year for year in held_by_year if year]
    merged = max(len(known) - most + 1, 1)
    groups: list[tuple[int | None, ...]] = [tuple(known[:merged]), *((year,) for year in known[merged:])]
    groups += [(None,)] if None in held_by_year else []
    return [Period(years, sum(held_by_year[year] for year in years)) for years in groups if years]


def chart_periods(held_by_year: ByYear) -> list[Period]:
    return periods_of(held_by_year, _COLUMNS_IN_A_CHART)
