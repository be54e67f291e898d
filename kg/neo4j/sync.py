"""Making Neo4j equal to the store."""

import dataclasses
import secrets
from functools import partial

import neo4j
from filelock import FileLock

from kg.neo4j.batch import Batch, stored_elements
from kg.neo4j.counts import count_papers, differences, expected_counts, holds_our_nodes
from kg.neo4j.elements import Vocabulary
from kg.neo4j.marker import UNSWEPT, Marker, Writer
from kg.neo4j.nodes import release_unlinked
from kg.neo4j.records import GraphError, SyncReport
from kg.neo4j.schema import CONSTRAINTS, INDEXES, Label, Link
from kg.neo4j.sweep import sweep
from kg.neo4j.writes import write_papers, write_vocabulary
from kg.progress import Progress
from kg.store import Store

PAPERS_AT_ONCE = 1000
OTHER_STORE = "Neo4j holds the graph of another store."
REPLACE_IT = "Check --home, or overwrite that graph with `kgctl neo4j sync --replace`."


def find_marker(graph: neo4j.Session) -> Marker | None:
    """The graph's marker: None if kgctl never wrote here, and a blank one if only its nodes are left."""
    return Marker.read(graph) or (Marker() if holds_our_nodes(graph) else None)


def _create_indexes(graph: neo4j.Session) -> None:
    query = "SHOW INDEXES YIELD name, type, labelsOrTypes, properties WHERE type = 'RANGE'"
    present = graph.execute_read(lambda tx: tx.run(query).values())
    names = {name for name, *_ in present}
    covered = {(*labels, *properties) for _, _, labels, properties in present}  # by users' indexes too
    statements = [
        f"CREATE CONSTRAINT {name} IF NOT EXISTS {rule}"
        for name, rule in CONSTRAINTS.items()
        if name not in names
    ] + [
        f"CREATE INDEX kgctl_{label.lower()}_by_{name} IF NOT EXISTS FOR (n:{label}) ON (n.{name})"
        for label, name in INDEXES
        if (label, name) not in covered
    ]
    if statements:
        graph.execute_write(lambda tx: [tx.run(statement).consume() for statement in statements])


class _Sync:
    def __init__(self, writer: Writer, store: Store, vocabulary: Vocabulary, progress: Progress) -> None:
        self._writer, self._store, self._vocabulary, self._progress = writer, store, vocabulary, progress
        self.written = self.removed = 0

    def run(self, revision: int, vocabulary_version: str) -> None:
        """Bring up to date a graph that holds this revision and this vocabulary."""
        writer, store, vocabulary = self._writer, self._store, self._vocabulary
        position = store.position
        marker = Marker(
            store_id=position.store_id,
            receipt=secrets.token_hex(8),
            revision=revision,
            read_at=position.revision,
            stamp=position.stamp,
            hierarchy=vocabulary_version,
        )
        writer.commit(marker)
        if revision == UNSWEPT:
            self.written = 0
            self.removed += sweep(writer, store, vocabulary, self._progress)
        if vocabulary_version != vocabulary.version:
            marker = dataclasses.replace(marker, revision=max(revision, 0), hierarchy=vocabulary.version)
            writer.commit(marker, partial(write_vocabulary, vocabulary=vocabulary))
        changes = list(store.changed_since(marker.revision))
        with self._progress.stage("Syncing Neo4j", len(changes)) as advance:
            for start in range(0, len(changes), PAPERS_AT_ONCE):
                revisions, paper_ids = zip(*changes[start : start + PAPERS_AT_ONCE], strict=True)
                batch = Batch(stored_elements(store, paper_ids))
                gone = set(map(Label.PAPER.key, paper_ids)) - batch.nodes[Label.PAPER].keys()
                self.removed += count_papers(writer.graph, gone)
                writer.commit(
                    dataclasses.replace(marker, revision=revisions[-1]),
                    partial(write_papers, paper_ids=paper_ids, batch=batch),
                )
                self.written += len(batch.nodes[Label.PAPER])
                advance(len(paper_ids))

    def rebuild(self) -> None:
        self.run(UNSWEPT, "")


def sync(
    graph: neo4j.Session,
    store: Store,
    vocabulary: Vocabulary,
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
        _create_indexes(graph)
        job = _Sync(Writer(graph, marker), store, vocabulary, progress)
        reason: str | None = None
        if marker is None:
            job.run(0, "")
        elif reason := marker.reason_to_rebuild(store) or ("that was asked for" if rebuild else None):
            job.rebuild()
        elif (marker.revision, marker.hierarchy) != (store.revision, vocabulary.version):
            job.run(marker.revision, marker.hierarchy)

        counts = expected_counts(store, vocabulary)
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
            methods=counts[Label.METHOD],
            datasets=counts[Label.DATASET],
            relationships=sum(counts[link] for link in Link),
            kept_for_links=graph.execute_write(release_unlinked),
        )
