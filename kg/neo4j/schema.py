"""The graph's labels, relationship types and indexes, and how kgctl tells its own from a user's.

A node is ours if it has `kgctl_key`. Constraints and merges use that property alone, so users' nodes may
share our labels, ids and names. A relationship is ours if it is of a kind below, between two of our nodes.
"""

from enum import Enum, StrEnum

from kg.records import text_hash

# Raise this whenever nodes, relationships or properties change: the next sync then rebuilds the graph.
LAYOUT_VERSION = 3


class Label(StrEnum):
    PAPER = "Paper"
    MECHANISM = "Mechanism"
    OPERATION = "Operation"
    EFFECT = "Effect"
    TASK = "Task"
    METHOD = "Method"
    DATASET = "Dataset"

    def key(self, identity: str) -> str:
        """A node's `kgctl_key`. It is a hash, because index keys stop near 8 kB and a span may be longer."""
        return text_hash(self, identity)


class Link(Enum):
    """A relationship type, with the labels that it joins."""

    REPORTS = "REPORTS", Label.PAPER, Label.MECHANISM
    # Graphs of layout 2 have both these labels, so users may have relationships of this very kind there.
    ADDRESSES = "ADDRESSES", Label.PAPER, Label.TASK, True
    OPERATION = "OPERATION", Label.MECHANISM, Label.OPERATION
    EFFECT = "EFFECT", Label.MECHANISM, Label.EFFECT
    FOR_TASK = "FOR_TASK", Label.MECHANISM, Label.TASK
    USES = "USES", Label.MECHANISM, Label.METHOD
    COMPARED_WITH = "COMPARED_WITH", Label.MECHANISM, Label.METHOD
    ON_DATASET = "ON_DATASET", Label.MECHANISM, Label.DATASET
    POSITIVE = "POSITIVE", Label.OPERATION, Label.EFFECT
    NEGATIVE = "NEGATIVE", Label.OPERATION, Label.EFFECT
    OTHER = "OTHER", Label.OPERATION, Label.EFFECT
    OUTPERFORMS = "OUTPERFORMS", Label.METHOD, Label.METHOD
    EVALUATED_BY = "EVALUATED_BY", Label.TASK, Label.EFFECT
    SUBTASK_OF = "SUBTASK_OF", Label.TASK, Label.TASK
    KIND_OF = "KIND_OF", Label.METHOD, Label.METHOD

    def __init__(self, kind: str, start: Label, end: Label, flagged: bool = False) -> None:
        """A `flagged` relationship is ours only if it also has the property `kgctl`."""
        self.start, self.end = start, end
        self.pattern = f"[r:{kind} {{kgctl: true}}]" if flagged else f"[r:{kind}]"
        self.match_ours = (
            f"MATCH (a:{start})-{self.pattern}->(b:{end})"
            " WHERE a.kgctl_key IS NOT NULL AND b.kgctl_key IS NOT NULL"
        )


CONSTRAINTS = {
    f"kgctl_{label.lower()}": f"FOR (n:{label}) REQUIRE n.kgctl_key IS UNIQUE"
    for label in (*Label, "KgctlSync")
}
# The properties that the favourite queries look up. Other names may be too long for an index.
INDEXES = ((Label.METHOD, "name"), (Label.METHOD, "method_kind"), (Label.DATASET, "name"))
