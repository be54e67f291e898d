"""The graph's labels and relationships, and how kgctl tells its own from a user's.

A node is ours if it has `kgctl_key`. Constraints and merges use that property alone, so users' nodes may
share our labels, ids and names. A relationship is ours if it is of a kind below, between two of our nodes.
"""

from enum import Enum, StrEnum

from kg.records import text_hash

# Raise this whenever nodes, relationships or properties change: the next sync then rebuilds the graph.
LAYOUT_VERSION = 2


class Label(StrEnum):
    PAPER = "Paper"
    MECHANISM = "Mechanism"
    OPERATION = "Operation"
    EFFECT = "Effect"
    TASK = "Task"

    def key(self, identity: str) -> str:
        """Hashed, because index keys stop near 8 kB and a span may be longer."""
        return text_hash(self, identity)


class Link(Enum):
    """A relationship type, with the labels that it joins."""

    REPORTS = "REPORTS", Label.PAPER, Label.MECHANISM
    OPERATION = "OPERATION", Label.MECHANISM, Label.OPERATION
    EFFECT = "EFFECT", Label.MECHANISM, Label.EFFECT
    FOR_TASK = "FOR_TASK", Label.MECHANISM, Label.TASK
    POSITIVE = "POSITIVE", Label.OPERATION, Label.EFFECT
    NEGATIVE = "NEGATIVE", Label.OPERATION, Label.EFFECT
    OTHER = "OTHER", Label.OPERATION, Label.EFFECT
    EVALUATED_BY = "EVALUATED_BY", Label.TASK, Label.EFFECT
    SUBTASK_OF = "SUBTASK_OF", Label.TASK, Label.TASK

    def __init__(self, kind: str, start: Label, end: Label) -> None:
        self.start, self.end = start, end
        self.match_ours = (
            f"MATCH (a:{start})-[r:{kind}]->(b:{end})"
            " WHERE a.kgctl_key IS NOT NULL AND b.kgctl_key IS NOT NULL"
        )


CONSTRAINTS = {
    f"kgctl_{label.lower()}": f"FOR (n:{label}) REQUIRE n.kgctl_key IS UNIQUE"
    for label in (*Label, "KgctlSync")
}
