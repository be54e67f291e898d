"""The largest families of operations, placed so that alike ones lie close."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kg.store.overview import Mention
from kg.text.phrases import is_pronoun_phrase
from queries.analysis.families import find_families
from queries.index.embedding import embed

# Embedding and clustering a sample keeps the map's cost the same for any size of graph.
SAMPLE = 3000
_CLUSTERS = 24


@dataclass(frozen=True, slots=True, kw_only=True)
class OperationCluster:
    name: str
    papers: int  # distinct papers in the sample
    operations: tuple[str, ...]  # one a paper, the most typical first
    x: float  # 0 to 1
    y: float


@dataclass(frozen=True, slots=True, kw_only=True)
class OperationMap:
    sampled: int  # operations that were clustered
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


def map_operations(mentions: Sequence[Mention]) -> OperationMap:
    mentions = [mention for mention in mentions if not is_pronoun_phrase(mention.operation)]
    if not mentions:
        return OperationMap(sampled=0, clusters=())
    phrases = [mention.operation for mention in mentions]
    vectors = embed(phrases)

    def typical_first(rows: list[int]) -> tuple[str, ...]:
        by_paper: dict[str, str] = {}
        for place in np.argsort(-(vectors[rows] @ vectors[rows].mean(axis=0)), kind="stable"):
            by_paper.setdefault(mentions[rows[place]].paper_id, phrases[rows[place]])
        return tuple(by_paper.values())

    found = find_families(phrases, vectors, "", [mention.title for mention in mentions])
    families = [(name, rows, typical_first(rows)) for name, rows in found]
    largest = sorted(families, key=lambda family: len(family[2]), reverse=True)[:_CLUSTERS]
    plane = _plane(np.stack([vectors[rows].mean(axis=0) for _, rows, _ in largest])).round(3).tolist()
    clusters = (
        OperationCluster(name=name, papers=len(operations), operations=operations, x=x, y=y)
        for (name, _, operations), (x, y) in zip(largest, plane, strict=True)
    )
    return OperationMap(sampled=len(mentions), clusters=tuple(clusters))
