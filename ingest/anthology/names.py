"""The years and venues that a collection's name implies."""

import re
from functools import cache
from pathlib import Path

NAME = re.compile(r"[0-9]{4}\.[a-z0-9]+|[A-Z][0-9]{2}")
# From this year on, a venue's volumes are in the file named after it, if that file has any.
FIRST_YEAR_BY_VENUE = 2020
VENUES_IN_SEVERAL_FILES = frozenset({"2023.sigdial", "2024.tal", "2025.tal"})

# Files with a volume that came out in the year before or after their own.
_STRAY_YEARS = {
    "W83": 1984,
    "W85": 1986,
    "W87": 1988,
    "W89": 1990,
    "W91": 1992,
    "W93": 1994,
    "W99": 2000,
    "W05": 2006,
    "Y02": 2001,
}


def named_year(name: str) -> int:
    if name[0].isdigit():
        return int(name[:4])
    two_digits = int(name[1:])
    return two_digits + (1900 if two_digits >= 60 else 2000)


def likely_years(name: str) -> set[int]:
    """The years that a file's volumes are known to have, which tells what is worth downloading."""
    year = named_year(name)
    # The journal TAL prints a year's last issues in the next.
    return {year, year + 1 if name.endswith(".tal") else _STRAY_YEARS.get(name, year)}


@cache
def known_venues() -> dict[str, frozenset[str]]:
    """The venues in each collection of the years that are complete."""
    lines = Path(__file__).with_name("venues.txt").read_text(encoding="utf-8").splitlines()
    rows = (line.split() for line in lines if not line.startswith("#"))
    return {name: frozenset(venues) for name, *venues in rows}


def collection_of(acl_id: str) -> str:
    """`2021.acl` for `2021.acl-long.79`, and `P18` for `P18-1007`."""
    return acl_id.partition("-")[0]
