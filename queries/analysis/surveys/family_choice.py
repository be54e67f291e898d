"""Putting each paper in one family of methods, for a survey and a grouped answer alike.

The family follows from the paper's own claims and the topic, never from the other papers. So a family's count
for one year is the same whether or not the survey is limited to that year.
"""

from collections import defaultdict
from typing import NamedTuple

from kg.entities import (
    MethodKind,
    is_broad_method,
    is_efficiency_method,
    method_ancestors,
    method_family,
    method_kind,
    method_named,
    method_parents,
    methods_in,
)
from kg.hierarchy import load_hierarchy
from kg.metrics import Aspect
from queries.index.columns import Rows
from queries.ranking.matches import Matches

OTHER_METHODS = "Other methods"
NO_FURTHER_METHOD = "No further method"

# What these tasks produce: "dependency tree" in a paper on parsing names its output, not its method.
_OUTPUTS = {
    "Constituency Parsing": "Syntactic Information",
    "Dependency Parsing": "Syntactic Information",
    "Part-Of-Speech Tagging": "Syntactic Information",
    "Discourse Parsing": "Discourse Structure",
    "Semantic Role Labeling": "Semantic Structure",
}
# These are other names of a task, and yet only one of the ways to do it.
_APPROACHES = {"Statistical Machine Translation", "Instruction Tuning"}


class _Choice(NamedTuple):
    rank: int  # the lowest is preferred
    family: str


def _is_general(method: str) -> bool:
    return is_broad_method(method) or method_kind(method) is MethodKind.MODEL


class FamilyChooser:
    def __init__(self, matches: Matches) -> None:
        self._table, query, metric = matches.table, matches.reading.query, matches.reading.metric
        self._is_about_efficiency = metric is not None and metric.aspect is Aspect.EFFICIENCY
        given = filter(None, (query.filters.method, query.operation, *query.qualifiers))
        self._methods = set(filter(None, map(method_named, given)))
        tasks = [name for task in matches.reading.tasks for name in (task, *load_hierarchy().aliases(task))]
        # Methods that the topic names are common to all its papers, so they can't be families.
        self._subjects = (
            self._methods
            | {name for text in query.qualifiers for name in methods_in(text)}
            | {name for task in tasks for name in methods_in(task)} - _APPROACHES
            | {_OUTPUTS[task] for task in tasks if task in _OUTPUTS}
        )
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
        if self._is_about_efficiency and is_efficiency_method(name):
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

    def is_of(self, claim: int, family: str) -> bool:
        return any(choice.family == family for choice in self._choices_of(claim))

    def families(self, rows: Rows) -> dict[str, list[int]]:
        """Each family's claims. Of a paper's equally good choices, that of its first claim wins."""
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
            elif self.is_of(claim, chosen[paper].family):
                found[chosen[paper].family].append(claim)
        return found
