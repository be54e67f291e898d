"""A 2D map of the largest method families, by PCA of their papers' mean embeddings."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kg.entities import method_family
from queries.analysis.tallies import searchable_claims
from queries.index.columns import Mask
from queries.index.table import Table
from queries.matching.methods import using

MOST_OPERATIONS = 150  # listed for one family
_FAMILIES = 24


@dataclass(frozen=True, slots=True, kw_only=True)
class OperationCluster:
    """A family of the catalogue of methods."""

    name: str
    papers: int  # as many as the method filter finds
    operations: tuple[str, ...]  # one a paper, the commonest wordings first
    x: float  # 0 to 1
    y: float


@dataclass(frozen=True, slots=True, kw_only=True)
class OperationMap:
    sampled: int  # claims that are linked to any family
    clusters: tuple[OperationCluster, ...]  # the largest first


def _plane(centres: NDArray[np.float32]) -> NDArray[np.float64]:
    """The two principal components, each stretched from 0 to 1."""
    plane = np.full((len(centres), 2), 0.5)
    left, strengths, _ = np.linalg.svd(centres - centres.mean(axis=0), full_matrices=False)
    for axis in range(min(2, int((strengths > 1e-4).sum()))):
        # A component's sign is arbitrary; fixing it keeps the map from flipping between machines.
        values = left[:, axis] * (1 if left[0, axis] < 0 else -1)
        plane[:, axis] = (values - values.min()) / np.ptp(values)
    return plane


def _operations(table: Table, claims: Mask) -> tuple[str, ...]:
    rows = np.flatnonzero(claims)
    worded = list(zip(table.operations.at(rows), table.papers[rows].tolist(), strict=True))
    uses = Counter(text.casefold() for text, _ in set(worded))
    by_paper: dict[int, str] = {}
    for text, paper in sorted(worded, key=lambda each: (-uses[each[0].casefold()], each[0])):
        by_paper.setdefault(paper, text)
    return tuple(by_paper.values())[:MOST_OPERATIONS]


def map_operations(table: Table) -> OperationMap:
    searchable = searchable_claims(table)
    families = sorted(set(filter(None, map(method_family, table.named("method")))))
    claims = {name: found for name in families if (found := using(table, name) & searchable).any()}
    if not claims:
        return OperationMap(sampled=0, clusters=())
    papers = {name: np.unique(table.papers[found]) for name, found in claims.items()}
    largest = sorted(papers, key=lambda name: -len(papers[name]))[:_FAMILIES]
    plane = _plane(np.stack([table.vectors_of(papers[name]).mean(axis=0) for name in largest]))
    clusters = (
        OperationCluster(
            name=name, papers=len(papers[name]), operations=_operations(table, claims[name]), x=x, y=y
        )
        for name, (x, y) in zip(largest, plane.round(3).tolist(), strict=True)
    )
    return OperationMap(sampled=int(np.any([*claims.values()], axis=0).sum()), clusters=tuple(clusters))
