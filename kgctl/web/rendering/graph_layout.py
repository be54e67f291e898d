"""A neighbourhood in three columns: the centre, its branches, and their operations."""

from dataclasses import dataclass, field
from urllib.parse import quote

from kg.records import Outcome
from queries.analysis.neighbourhood import Branch, Claimed, Neighbourhood

_ROW, _BETWEEN_BRANCHES, _BETWEEN_EDGES, _MARGIN = 26, 14, 8, 24


@dataclass(slots=True)
class OperationNode:
    """One node, however many branches lead to it."""

    id: str
    name: str
    y: float
    claims: dict[str, Claimed] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class BranchNode:
    id: str
    branch: Branch
    y: float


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
        return f"{self.branch.id}/{self.operation.id}/{self.outcome}"


@dataclass(frozen=True, slots=True)
class Drawing:
    height: float
    branches: list[BranchNode]
    operations: list[OperationNode]
    edges: list[DrawnEdge]


def _node_id(kind: str, name: str) -> str:
    """An id derived from the name, so that shared links survive changes to the graph."""
    return f"{kind}:{quote(name.lower(), safe='')}"


def draw(neighbourhood: Neighbourhood) -> Drawing:
    branches: list[BranchNode] = []
    operations: dict[str, OperationNode] = {}
    edges = []
    top = _MARGIN
    for branch in neighbourhood.branches:
        new = [leaf for leaf in branch.operations if leaf.name.lower() not in operations]
        height = max(len(new), 2) * _ROW
        node = BranchNode(_node_id("branch", branch.tally.name), branch, top + height / 2)
        branches.append(node)
        for row, leaf in enumerate(new):
            y = node.y + (row - (len(new) - 1) / 2) * _ROW
            operations[leaf.name.lower()] = OperationNode(_node_id("operation", leaf.name), leaf.name, y)
        for leaf in branch.operations:
            operation = operations[leaf.name.lower()]
            operation.claims |= {claim.mechanism.id: claim for claim in leaf.claims}
            for place, outcome in enumerate(leaf.outcomes):
                claims = [claim for claim in leaf.claims if claim.mechanism.outcome is outcome]
                offset = (place - (len(leaf.outcomes) - 1) / 2) * _BETWEEN_EDGES
                edges.append(DrawnEdge(node, operation, outcome, leaf.papers, claims, offset))
        top += height + _BETWEEN_BRANCHES
    return Drawing(top - _BETWEEN_BRANCHES + _MARGIN, branches, list(operations.values()), edges)
