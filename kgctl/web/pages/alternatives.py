"""What a page offers in place of a name or a year that the graph lacks."""

from collections.abc import Sequence

from rapidfuzz import fuzz, process

from kgctl.web.site import Site
from queries.records import Filters, Slot

_NAMES_COMPARED, _ALIKE = 300, 70
_NEAREST, _COMMONEST = 3, 5


def names_instead(site: Site, slot: Slot, typed: str, near: Sequence[str] = ()) -> list[str]:
    """Common names that are spelt like `typed`, in whole or in part, then `near`, then the commonest."""
    names = [each.text for each in site.searcher.complete(slot, limit=_NAMES_COMPARED)]
    alike = process.extract(
        typed, names, scorer=fuzz.WRatio, processor=str.lower, limit=_NEAREST, score_cutoff=_ALIKE
    )
    return list(dict.fromkeys([*(name for name, _, _ in alike), *near, *names[:_COMMONEST]]))


def years_instead(site: Site, filters: Filters) -> list[int]:
    """The nearest years that have claims, if those of the filter have none."""
    if not filters.years:
        return []
    first, last = filters.years
    held = [each.year for each in site.overview().years if each.year and each.papers_with_mechanisms]
    if any(first <= year <= last for year in held):
        return []
    return sorted(sorted(held, key=lambda year: max(first - year, year - last))[:_NEAREST])
