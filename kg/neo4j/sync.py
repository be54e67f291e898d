"""Making Neo4j equal to the store."""

import dataclasses
from functools import partial

import neo4j
from filelock import FileLock

from kg.hierarchy import Hierarchy
from kg.neo4j.batch import Batch
from kg.neo4j.counts import count_papers, differences, expected_counts, holds_our_nodes
from kg.neo4j.marker import UNSWEPT, Marker, Writer
from kg.neo4j.nodes import release_unlinked
from kg.neo4j.records import GraphError, SyncReport
from kg.neo4j.schema import CONSTRAINTS, Label, Link
from kg.neo4j.sweep import sweep
from kg.neo4j.writes import write_hierarchy, write_papers
from kg.progress import Progress
from kg.store import Store
from kg.store.graph import issue_receipt

PAPERS_AT_ONCE = 1000
OTHER_STORE = "Neo4j holds the graph of another store."
REPLACE_IT = "Check --home, or overwrite that graph with `kgctl neo4j sync --replace`."


def find_marker(graph: neo4j.Session) -> Marker | None:
    """None for a database that is new to kgctl. A graph that lost its marker belongs to no known store."""
    return Marker.read(graph) or (Marker() if holds_our_nodes(graph) else None)


def _create_constraints(graph: neo4j.Session) -> None:
    present = graph.execute_read(lambda tx: tx.run("SHOW CONSTRAINTS YIELD name").value())
    if missing := [name for name in CONSTRAINTS if name not in present]:
        statements = [f"CREATE CONSTRAINT {name} IF NOT EXISTS {CONSTRAINTS[name]}" for name in missing]
        graph.execute_write(lambda tx: [tx.run(statement).consume() for statement in statements])


class _Sync:
    def __init__(self, writer: Writer, store: Store, hierarchy: Hierarchy, progress: Progress) -> None:
        self._writer, self._store, self._hierarchy, self._progress = writer, store, hierarchy, progress
        self.written = self.removed = 0

    def run(self, revision: int, hierarchy_version: str) -> None:
        """Bring up to date a graph that holds this revision and this hierarchy."""
        writer, store, hierarchy = self._writer, self._store, self._hierarchy
        receipt = issue_receipt(store)
        marker = Marker(store_id=store.id, receipt=receipt, revision=revision, hierarchy=hierarchy_version)
        writer.commit(marker)
        if revision == UNSWEPT:
            self.written = 0
            self.removed += sweep(writer, store, hierarchy, self._progress)
        if hierarchy_version != hierarchy.version:
            marker = dataclasses.replace(marker, revision=max(revision, 0), hierarchy=hierarchy.version)
            writer.commit(marker, partial(write_hierarchy, hierarchy=hierarchy))
        changes = list(store.changed_since(marker.revision))
        with self._progress.stage("Syncing Neo4j", len(changes)) as advance:
            for start in range(0, len(changes), PAPERS_AT_ONCE):
                revisions, paper_ids = zip(*changes[start : start + PAPERS_AT_ONCE], strict=True)
                batch = Batch(store, paper_ids)
                self.removed += count_papers(
                    writer.graph, set(batch.paper_keys) - batch.nodes[Label.PAPER].keys()
                )
                writer.commit(
                    dataclasses.replace(marker, revision=revisions[-1]), partial(write_papers, batch=batch)
                )
                self.written += len(batch.nodes[Label.PAPER])
                advance(len(paper_ids))

    def rebuild(self) -> None:
        self.run(UNSWEPT, "")


def sync(
    graph: neo4j.Session,
    store: Store,
    hierarchy: Hierarchy,
    *,
    replace: bool,
    rebuild: bool,
    progress: Progress,
) -> SyncReport:
    # Syncs of one home take turns; the marker's receipt stops those of different homes from interleaving.
    with FileLock(store.home / "neo4j.lock"), store.snapshot():
        marker = find_marker(graph)
        if marker and marker.store_id != store.id and not replace:
            raise GraphError(OTHER_STORE, REPLACE_IT)
        _create_constraints(graph)
        job = _Sync(Writer(graph, marker), store, hierarchy, progress)
        reason: str | None = None
        if marker is None:
            job.run(0, "")
        elif reason := marker.reason_to_rebuild(store) or ("that was asked for" if rebuild else None):
            job.rebuild()
        elif not marker.is_current(store, hierarchy):
            job.run(marker.revision, marker.hierarchy)

        counts = expected_counts(store, hierarchy)
        wrong = differences(graph, counts)
        if wrong and marker and not reason:
            reason = f"it had {wrong[0]}"
            job.rebuild()
            wrong = differences(graph, counts)
        if wrong:
            raise GraphError(
                f"After the sync, Neo4j has {', '.join(wrong)}.",
                "Stop whatever else is writing to it, and run `kgctl neo4j sync` again.",
            )
        return SyncReport(
            papers_written=job.written,
            papers_removed=job.removed,
            rebuilt_because=reason,
            papers=counts[Label.PAPER],
            mechanisms=counts[Label.MECHANISM],
            operations=counts[Label.OPERATION],
            effects=counts[Label.EFFECT],
            tasks=counts[Label.TASK],
            relationships=sum(counts[link] for link in Link),
            kept_for_links=graph.execute_write(release_unlinked),
        )
