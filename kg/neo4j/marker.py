"""The one KgctlSync node, which records the store that the graph mirrors and the sync's progress."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, fields
from typing import Self

import neo4j
from neo4j.exceptions import IncompleteCommit

from kg.neo4j.records import GraphError
from kg.neo4j.schema import LAYOUT_VERSION
from kg.store import Store
from kg.store.database import Position

Transaction = neo4j.ManagedTransaction
UNSWEPT = -1  # the revision of a graph whose stale elements must be deleted before any write


@dataclass(frozen=True, slots=True, kw_only=True)
class Marker:
    store_id: str = ""
    receipt: str = ""  # a random id of the sync that wrote last, used as an optimistic lock
    revision: int = UNSWEPT  # every change up to this one is in the graph
    # The store's position when that sync began. Even an unfinished sync wrote papers as they were then.
    read_at: int = 0
    stamp: int | None = None
    hierarchy: str = ""  # the vocabulary's version
    layout: int = LAYOUT_VERSION

    @classmethod
    def read(cls, graph: neo4j.Session) -> Self | None:
        query = "MATCH (marker:KgctlSync {kgctl_key: 'sync'}) RETURN properties(marker)"
        for found in graph.execute_read(lambda tx: tx.run(query).value()):
            return cls(**{field.name: found[field.name] for field in fields(cls) if field.name in found})
        return None

    def reason_to_rebuild(self, store: Store) -> str | None:
        """Why the store's log of changes can't bring this graph up to date."""
        if self.store_id != store.id:
            return "it held another store's graph"
        if self.layout != LAYOUT_VERSION:
            return "another version of kgctl wrote it"
        if not store.descends_from(Position(self.store_id, self.read_at, self.stamp)):
            return "it was synced from another copy of this store"
        return "an earlier rebuild was cut short" if self.revision == UNSWEPT else None


class Writer:
    """Commits each step together with the marker, so that a sync can stop anywhere and go on later."""

    def __init__(self, graph: neo4j.Session, found: Marker | None) -> None:
        self.graph = graph
        self.marker = found or Marker()

    def commit(self, marker: Marker, step: Callable[[Transaction], object] | None = None) -> None:
        """Commit a step together with the marker. The step must be idempotent, as it may be retried."""

        def work(tx: Transaction) -> None:
            # The first SET takes the node's lock, so the receipt can't change once it has been read.
            held = tx.run(
                "MERGE (marker:KgctlSync {kgctl_key: 'sync'}) SET marker.synced_at = datetime()"
                " WITH marker WHERE coalesce(marker.receipt, '') IN $receipts"
                " SET marker += $marker RETURN 1",
                receipts=[self.marker.receipt, marker.receipt],
                marker=asdict(marker),
            ).value()
            if not held:
                raise GraphError(
                    "Another sync or user changed the graph during this sync.",
                    "Run `kgctl neo4j sync` again.",
                )
            if step:
                step(tx)

        try:
            self.graph.execute_write(work)
        except IncompleteCommit:  # the driver retries every lost connection but one during the commit
            self.graph.execute_write(work)
        self.marker = marker
