"""Years as the few columns that a printed table has room for."""

from typing import NamedTuple

from queries.analysis.surveys.records import ByYear


class Period(NamedTuple):
    label: str
    years: tuple[int | None, ...]

    def count(self, by_year: ByYear) -> int:
        return sum(by_year.get(year, 0) for year in self.years)


def periods_of(held_by_year: ByYear, most: int) -> list[Period]:
    """The latest years singly, with all earlier ones in a first column. Every paper is in one period."""
    years = [year for year in held_by_year if year]
    merged = len(years) - most + 1 if len(years) > most else 0
    found = [Period(f"≤{years[merged - 1]}", tuple(years[:merged]))] if merged else []
    found += [Period(str(year), (year,)) for year in years[merged:]]
    return [*found, Period("No year", (None,))] if None in held_by_year else found


def share(part: int, whole: int) -> str:
    """With two significant digits, since a family is often under 1% of a year's papers."""
    percent = 100 * part / whole if whole else 0
    return f"{percent:.0f}%" if percent >= 10 or not part else f"{percent:#.2g}".rstrip(".") + "%"
