"""Keeping one paper's versions, or one method's papers, from filling a page."""

from collections import Counter

import numpy as np

from kg.text.terms import stems
from queries.index.columns import Mask, Rows
from queries.index.table import Table

# Cosines between abstracts. Different entries to one shared task reach 0.95.
_SAME_PAPER, _SAME_PAPER_IF_SAME_TITLE = 0.95, 0.75
_SHARED_WORDS = 2  # even a retitled version keeps some of its title


def are_later_versions(table: Table, papers: Rows) -> Mask:
    """Which papers repeat one before them in the list, as a conference paper does its workshop version."""
    vectors = table.vectors_of(papers)
    cosines = np.tril(vectors @ vectors.T, -1)
    repeats = np.zeros(len(papers), bool)
    for place in np.flatnonzero(np.any(cosines >= _SAME_PAPER, axis=1)).tolist():
        words = set(stems(table.titles[papers[place]]))
        alike = (table.titles[row] for row in papers[cosines[place] >= _SAME_PAPER])
        repeats[place] = any(len(words.intersection(stems(each))) >= _SHARED_WORDS for each in alike)
    first_with: dict[str, int] = {}
    for place, row in enumerate(papers.tolist()):
        title = "".join(filter(str.isalnum, table.titles[row].casefold()))
        first = first_with.setdefault(title, place)
        repeats[place] |= bool(title) and cosines[place, first] >= _SAME_PAPER_IF_SAME_TITLE
    return repeats


def earlier_uses(table: Table, claims: Rows) -> Rows:
    """For each claim, how many before it in the list have the same first linked method."""
    seen: Counter[str] = Counter()
    uses = []
    for methods in table.methods.at(claims):
        method = methods.partition("\n")[0]
        uses.append(seen[method])
        seen[method] += bool(method)
    return np.array(uses, np.int64)
