"""The record of one method or dataset, and the lists of all of them."""

from dataclasses import dataclass

import numpy as np

from kg.entities import MethodKind, method_aliases, method_kind, method_names, method_parents
from queries.analysis.surveys.compare import claims_of, profile_of
from queries.analysis.surveys.records import ByYear, Profile
from queries.analysis.surveys.scope import Scope
from queries.index.columns import Rows
from queries.matching.filtering import on_dataset


@dataclass(frozen=True, slots=True, kw_only=True)
class MethodNode:
    """A method's counts include its kinds. One with two parents appears under each."""

    name: str
    papers: int
    as_baseline: int
    kinds: tuple["MethodNode", ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class DatasetCount:
    name: str
    papers: int


@dataclass(frozen=True, slots=True, kw_only=True)
class MethodRecord:
    used: Profile
    as_baseline: Profile
    kind: MethodKind | None  # None for a name that the catalogue lacks
    parents: tuple[str, ...]
    kinds: tuple[MethodNode, ...]
    aliases: tuple[str, ...]
    held_by_year: ByYear


def _papers(scope: Scope, rows: Rows) -> int:
    return len(np.unique(scope.table.papers[rows]))


def method_tree(scope: Scope, under: str | None = None) -> tuple[MethodNode, ...]:
    """The methods that any claim links to, the most used first."""
    nodes = []
    for name in method_names():
        if under in (method_parents(name) or (None,)):
            used, beaten = (_papers(scope, claims_of(scope, *pair)) for pair in ((name, None), (None, name)))
            if used or beaten:
                nodes.append(
                    MethodNode(name=name, papers=used, as_baseline=beaten, kinds=method_tree(scope, name))
                )
    return tuple(sorted(nodes, key=lambda node: (-node.papers, node.name)))


def dataset_counts(scope: Scope) -> tuple[DatasetCount, ...]:
    names = scope.table.named("dataset")
    found = (
        DatasetCount(name=n, papers=_papers(scope, scope.where(on_dataset(scope.table, n)))) for n in names
    )
    return tuple(sorted((each for each in found if each.papers), key=lambda each: (-each.papers, each.name)))


def method_record(scope: Scope, name: str, best: int) -> MethodRecord:
    return MethodRecord(
        used=profile_of(scope, name, claims_of(scope, name, None), best),
        as_baseline=profile_of(scope, name, claims_of(scope, None, name), best),
        kind=method_kind(name) if name in method_names() else None,
        parents=method_parents(name),
        kinds=method_tree(scope, name),
        aliases=method_aliases(name),
        held_by_year=scope.held_by_year,
    )
