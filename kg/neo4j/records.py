"""What the Neo4j jobs return and raise."""

from dataclasses import dataclass
from typing import Any

from kg.errors import KgctlError


class GraphError(KgctlError):
    """Neo4j can't be reached, or refused what was asked of it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class SyncReport:
    """What a sync did, and what the graph holds after it."""

    papers_written: int
    papers_removed: int
    rebuilt_because: str | None  # why every paper had to be written again
    papers: int
    mechanisms: int
    operations: int
    effects: int
    tasks: int
    relationships: int
    kept_for_links: int  # nodes that left the store, but that a user's own relationships point to
    methods: int = 0
    datasets: int = 0


@dataclass(frozen=True, slots=True)
class GraphStatus:
    state: str  # "not configured", "failed", "empty", "other store", "behind" or "in sync"
    detail: str
    fix: str | None = None

    @property
    def ok(self) -> bool:
        """Also true where Neo4j is not configured, since it is optional."""
        return self.state in ("not configured", "in sync")


@dataclass(frozen=True, slots=True)
class CypherResult:
    """A query's rows, in values that JSON can hold."""

    columns: tuple[str, ...]
    rows: tuple[tuple[Any, ...], ...]
    truncated: bool = False  # the query has more rows than the limit
    warnings: tuple[str, ...] = ()
