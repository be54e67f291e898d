"""What can be browsed before asking: completions for a slot, and the task tree."""

from dataclasses import dataclass
from enum import StrEnum


class Slot(StrEnum):
    """What can be completed."""

    EFFECT = "effect"
    TASK = "task"
    OPERATION = "operation"
    VENUE = "venue"
    DATASET = "dataset"
    COLLECTION = "collection"
    METHOD = "method"
    BASELINE = "baseline"


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    papers: int  # papers with a mechanism; for an effect or operation, one of exactly this name


@dataclass(frozen=True, slots=True, kw_only=True)
class TaskNode:
    """A task with the counts that a search for it finds. A task with several parents appears under each."""

    name: str
    papers: int
    mechanisms: int
    children: tuple["TaskNode", ...] = ()
