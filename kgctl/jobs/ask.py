"""Asking questions of a home's graph."""

from kg.progress import SILENT, Progress
from kg.records import Direction
from kg.store import Store
from kgctl.home import Home
from queries.answers import Answer, Completion, Query, Slot, TaskNode


class Searcher:
    """Answers many questions from one home. Threads may share it, and it follows changes to the store."""

    def __init__(self, home: Home = None, *, progress: Progress = SILENT) -> None:
        self._home = home

    def ask(self, query: Query, *, limit: int = 10, group: bool = False) -> Answer:
        raise NotImplementedError

    def complete(self, slot: Slot | str, text: str = "", *, limit: int = 10) -> tuple[Completion, ...]:
        raise NotImplementedError

    def tasks(self, under: str | None = None, *, depth: int | None = None) -> tuple[TaskNode, ...]:
        raise NotImplementedError

    def warm_up(self) -> None:
        """Load everything now, so that the first question is as quick as the rest."""


def ask(
    question: str | None = None,
    *,
    effect: str | None = None,
    direction: Direction | str | None = None,
    task: str | None = None,
    operation: str | None = None,
    year: int | str | None = None,
    venue: str | None = None,
    dataset: str | None = None,
    min_confidence: float = 0.0,
    has_amount: bool = False,
    collection: str | None = None,
    outside_collection: str | None = None,
    limit: int = 10,
    group: bool = False,
    home: Home = None,
    progress: Progress = SILENT,
) -> Answer:
    raise NotImplementedError


def tasks(under: str | None = None, *, depth: int | None = None, home: Home = None) -> tuple[TaskNode, ...]:
    raise NotImplementedError


def update_index(store: Store, progress: Progress = SILENT) -> None:
    """Bring the search index up to the store's revision."""
