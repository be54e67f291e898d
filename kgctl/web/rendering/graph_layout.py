"""A neighbourhood in three columns: the centre, its branches, and their methods or operations."""

import math
from dataclasses import dataclass, field
from urllib.parse import quote

from kg.records import Outcome
from queries.analysis.neighbourhood import Branch, Claimed, Leaf, Neighbourhood

_ROW, _BETWEEN_BRANCHES, _BETWEEN_EDGES, _MARGIN = 26, 14, 6, 24


@dataclass(frozen=True, slots=True)
class BranchNode:
    id: str
    branch: Branch
    y: float


@dataclass(slots=True)
class OperationNode:
    """One branch's family of methods, or an operation, however many branches lead to it."""

    id: str
    name: str
    y: float
    papers: int  # on its first branch
    family_of: BranchNode | None
    claims: dict[str, Claimed] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class DrawnEdge:
    branch: BranchNode
    operation: OperationNode
    outcome: Outcome
    papers: int
    claims: list[Claimed]
    offset: float  # keeps the edges between one pair of nodes apart

    @property
    def id(self) -> str:
        branch = "" if self.operation.family_of else f"{self.branch.id}/"
        return f"{branch}{self.operation.id}/{self.outcome}"

    @property
    def width(self) -> float:
        return round(min(0.6 + 0.6 * math.sqrt(self.papers), _BETWEEN_EDGES), 1)


@dataclass(frozen=True, slots=True)
class Drawing:
    height: float
    branches: list[BranchNode]
    operations: list[OperationNode]
    edges: list[DrawnEdge]


def _node_id(kind: str, name: str) -> str:
    """An id derived from the name, so that shared links survive changes to the graph."""
    return f"{kind}:{quote(name.lower(), safe='')}"


def _leaves(branch: Branch, branch_id: str) -> dict[str, tuple[Leaf, bool]]:
    """By node id, each with whether it is a family. Most branches have the same few families, so sharing
    their nodes would tangle the edges."""
    families = {f"{branch_id}/{_node_id('method', leaf.name)}": (leaf, True) for leaf in branch.methods}
    return families | {_node_id("operation", leaf.name): (leaf, False) for leaf in branch.further_operations}


def draw(neighbourhood: Neighbourhood) -> Drawing:
    branches: list[BranchNode] = []
    operations: dict[str, OperationNode] = {}
    edges = []
    top = _MARGIN
    for branch in neighbourhood.branches:
        branch_id = _node_id("branch", branch.tally.name)
        leaves = _leaves(branch, branch_id)
        new = [key for key in leaves if key not in operations]
        height = max(len(new), 2) * _ROW
        node = BranchNode(branch_id, branch, top + height / 2)
        branches.append(node)
        for key, (leaf, is_family) in leaves.items():
            if key in new:
                y = node.y + (new.index(key) - (len(new) - 1) / 2) * _ROW
                operations[key] = OperationNode(key, leaf.name, y, leaf.papers, node if is_family else None)
            operation = operations[key]
            operation.claims |= {claim.mechanism.id: claim for claim in leaf.claims}
            for place, outcome in enumerate(leaf.outcomes):
                claims = [claim for claim in leaf.claims if claim.mechanism.outcome is outcome]
                offset = (place - (len(leaf.outcomes) - 1) / 2) * _BETWEEN_EDGES
                papers = leaf.papers_by_outcome[outcome]
                edges.append(DrawnEdge(node, operation, outcome, papers, claims, offset))
        top += height + _BETWEEN_BRANCHES
    return Drawing(top - _BETWEEN_BRANCHES + _MARGIN, branches, list(operations.values()), edges)
