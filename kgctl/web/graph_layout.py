"""A neighbourhood in three columns: the centre, its branches, and their operations."""

from dataclasses import dataclass, field

from kg.records import Outcome
from queries.analysis.neighbourhood import Branch, Claimed, Neighbourhood

_ROW, _BETWEEN_BRANCHES, _MARGIN = 26, 14, 24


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
class Edge:
    branch: BranchNode
    operation: OperationNode
    outcome: Outcome
    papers: int


@dataclass(frozen=True, slots=True)
class Drawing:
    height: float
    branches: list[BranchNode]
    operations: list[OperationNode]
    edges: list[Edge]


def draw(neighbourhood: Neighbourhood) -> Drawing:
    branches: list[BranchNode] = []
    operations: dict[str, OperationNode] = {}
    edges = []
    top = _MARGIN
    for branch in neighbourhood.branches:
        new = [leaf for leaf in branch.operations if leaf.name.lower() not in operations]
        height = max(len(new), 2) * _ROW
        node = BranchNode(f"branch-{len(branches)}", branch, top + height / 2)
        branches.append(node)
        for row, leaf in enumerate(new):
            y = node.y + (row - (len(new) - 1) / 2) * _ROW
            operations[leaf.name.lower()] = OperationNode(f"operation-{len(operations)}", leaf.name, y)
        for leaf in branch.operations:
            operation = operations[leaf.name.lower()]
            operation.claims |= {claim.mechanism.id: claim for claim in leaf.claims}
            edges += [Edge(node, operation, outcome, leaf.papers) for outcome in leaf.outcomes]
        top += height + _BETWEEN_BRANCHES
    return Drawing(top - _BETWEEN_BRANCHES + _MARGIN, branches, list(operations.values()), edges)
