"""Putting each paper of a survey in one family of methods.

The family follows from the paper's own claims and the topic, never from the other papers. So a family's count
for one year is the same whether or not the survey is limited to that year.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from kg.entities import (
    MethodKind,
    is_broad_method,
    is_efficiency_method,
    method_aliases,
    method_ancestors,
    method_family,
    method_kind,
    method_named,
    method_parents,
    methods_in,
)
from kg.hierarchy import load_hierarchy
from kg.text.terms import stems
from queries.analysis.surveys.scope import Scope
from queries.index.columns import Rows
from queries.index.table import IN_OPERATION, IN_TITLE
from queries.matching.phrases import phrase_levels

OTHER_METHODS = "Other methods"
NO_FURTHER_METHOD = "No further method"


class _Choice(NamedTuple):
    rank: int  # the lowest is preferred
    family: str


def _is_general(method: str) -> bool:
    return is_broad_method(method) or method_kind(method) is MethodKind.MODEL


def is_broad_family(name: str) -> bool:
    return is_broad_method(name) or (method_kind(name) is MethodKind.MODEL and method_family(name) == name)


def area_of(family: str) -> str | None:
    parents = method_parents(method_family(family) or family)
    return parents[0] if parents else None


class FamilySorter:
    def __init__(self, scope: Scope) -> None:
        self._scope, self._table, query = scope, scope.table, scope.query
        given = filter(None, (query.filters.method, query.operation, *query.qualifiers))
        self._methods = set(filter(None, map(method_named, given)))
        tasks = [
            name for task in scope.matches.reading.tasks for name in (task, *load_hierarchy().aliases(task))
        ]
        # Methods that the topic names are common to all its papers, so they can't be families.
        self._subjects = self._methods | {
            name for text in (*tasks, *query.qualifiers) for name in methods_in(text)
        }
        self._above = {name for subject in self._subjects for name in method_ancestors(subject)}
        self._choices: dict[int, list[_Choice]] = {}

    def _choice(self, method: str) -> _Choice | None:
        if method in self._subjects or method in self._above:
            return None
        for name in (method, *method_ancestors(method)):
            if self._subjects.intersection(method_parents(name)):
                return _Choice(0, name)
        family = method_family(method) or method
        name = method if family in self._above else family
        if self._scope.is_about_efficiency and is_efficiency_method(name):
            return _Choice(1, name)
        if not _is_general(method):
            return _Choice(2, name)
        # In a survey of a technique, the model that it was applied to is not a family.
        return _Choice(3, name) if all(map(_is_general, self._methods)) else None

    def _choices_of(self, claim: int) -> list[_Choice]:
        code = int(self._table.methods.codes[claim])
        if code not in self._choices:
            methods = self._table.methods.names[code].splitlines()
            self._choices[code] = list(filter(None, map(self._choice, methods)))
        return self._choices[code]

    def _is_of(self, claim: int, family: str) -> bool:
        return any(choice.family == family for choice in self._choices_of(claim))

    def families(self, rows: Rows) -> dict[str, Rows]:
        """Each family's claims. A paper's claims about another family's method count nowhere."""
        claims = list(zip(rows.tolist(), self._table.papers[rows].tolist(), strict=True))
        chosen: dict[int, _Choice] = {}
        for claim, paper in claims:
            for choice in self._choices_of(claim):
                if paper not in chosen or choice.rank < chosen[paper].rank:
                    chosen[paper] = choice
        found = defaultdict(list)
        for claim, paper in claims:
            if paper not in chosen:
                found[NO_FURTHER_METHOD if self._methods else OTHER_METHODS].append(claim)
            elif self._is_of(claim, chosen[paper].family):
                found[chosen[paper].family].append(claim)
        return {name: self._best_first(name, np.array(members, np.int64)) for name, members in found.items()}

    def _best_first(self, family: str, rows: Rows) -> Rows:
        """Among equally strong claims, first those whose operation is the family or the title's subject."""
        table, papers = self._table, self._table.papers[rows]
        names = [stems(each) for each in (family, *method_aliases(family))]
        in_title = phrase_levels(table.words, len(table.paper_ids), names)[papers] == IN_TITLE
        is_central = (
            phrase_levels(table.operation_words, len(table.mechanism_ids), names)[rows] == IN_OPERATION
        )
        operations = zip(table.operations.at(rows), papers.tolist(), strict=True)
        is_central |= np.array([operation in table.titles[paper] for operation, paper in operations])
        return rows[np.lexsort((~in_title, ~is_central, -self._scope.strength(rows)))]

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
                or self._is_of(claim, family)
            )
        ]
        return np.array(same, np.int64)
