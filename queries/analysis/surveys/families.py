"""A survey's families, each with its claims in the order of their evidence."""

import numpy as np

from kg.entities import (
    MethodKind,
    is_broad_method,
    method_aliases,
    method_family,
    method_kind,
    method_parents,
)
from kg.text.terms import stems
from queries.analysis.surveys.family_choice import FamilyChooser
from queries.analysis.surveys.scope import Scope
from queries.analysis.surveys.strength import topicality
from queries.index.columns import Rows
from queries.index.table import IN_OPERATION, IN_TITLE
from queries.matching.phrases import phrase_levels


def is_broad_family(name: str) -> bool:
    return is_broad_method(name) or (method_kind(name) is MethodKind.MODEL and method_family(name) == name)


def area_of(family: str) -> str | None:
    parents = method_parents(method_family(family) or family)
    return parents[0] if parents else None


class FamilySorter:
    def __init__(self, scope: Scope) -> None:
        self._scope, self._table = scope, scope.table
        self._chooser = FamilyChooser(scope.matches)
        self._topicality = topicality(scope.matches)

    def families(self, rows: Rows) -> dict[str, Rows]:
        """Each family's claims. A paper's claims about another family's method count nowhere."""
        found = self._chooser.families(rows)
        return {name: self._best_first(name, np.array(members, np.int64)) for name, members in found.items()}

    def _best_first(self, family: str, rows: Rows) -> Rows:
        """By topicality, then strength, then whether the operation is the family or the title's subject."""
        table, papers = self._table, self._table.papers[rows]
        names = [stems(each) for each in (family, *method_aliases(family))]
        in_title = phrase_levels(table.words, len(table.paper_ids), names)[papers] == IN_TITLE
        is_central = (
            phrase_levels(table.operation_words, len(table.mechanism_ids), names)[rows] == IN_OPERATION
        )
        operations = zip(table.operations.at(rows), papers.tolist(), strict=True)
        is_central |= np.array([operation in table.titles[paper] for operation, paper in operations])
        return rows[
            np.lexsort((~in_title, ~is_central, -self._scope.strength(rows), -self._topicality[rows]))
        ]

    def on_other_metrics(self, family: str, rows: Rows) -> Rows:
        """What a family's papers claim of the same methods on metrics that are not the topic's."""
        table, scope = self._table, self._scope
        if not scope.matches.metrics:
            return rows[:0]
        theirs = np.flatnonzero(np.isin(table.papers, table.papers[rows]))
        searched = {table.metrics.code_of.get(name) for name in scope.matches.metrics}
        operations = set(zip(table.papers[rows].tolist(), table.operations.codes[rows].tolist(), strict=True))
        same = [
            claim
            for claim in theirs[~np.isin(theirs, scope.tallied(rows))].tolist()
            if table.metrics.codes[claim] not in searched
            and (
                (table.papers[claim], table.operations.codes[claim]) in operations
                or self._chooser.is_of(claim, family)
            )
        ]
        return np.array(same, np.int64)
