"""Checking whether the graph is in sync with the store."""

import neo4j

from kg.neo4j.counts import differences, expected_counts
from kg.neo4j.elements import Vocabulary
from kg.neo4j.records import GraphStatus
from kg.neo4j.schema import Label
from kg.neo4j.sync import OTHER_STORE, REPLACE_IT, find_marker
from kg.store import Store

_SYNC = "Run `kgctl neo4j sync`."


def read_status(graph: neo4j.Session, store: Store, vocabulary: Vocabulary) -> GraphStatus:
    with store.snapshot():
        marker = find_marker(graph)
        if marker is None:
            fix = _SYNC if store.exists else "Run `kgctl ingest`, which also syncs."
            return GraphStatus("empty", "Neo4j answers, and holds no kgctl graph yet.", fix)
        if marker.store_id != store.id:
            return GraphStatus("other store", OTHER_STORE, REPLACE_IT)
        if reason := marker.reason_to_rebuild(store):
            return GraphStatus("behind", f"The graph must be rebuilt, because {reason}.", _SYNC)
        if changed := sum(1 for _ in store.changed_since(marker.revision)):
            return GraphStatus("behind", f"Papers changed since the last sync: {changed:,}.", _SYNC)
        if marker.hierarchy != vocabulary.version:
            return GraphStatus("behind", "The task hierarchy or the catalogue of methods has changed.", _SYNC)
        counts = expected_counts(store, vocabulary)
        if wrong := differences(graph, counts):
            return GraphStatus("behind", f"The graph has {wrong[0]}.", _SYNC)
        held = f"{counts[Label.PAPER]:,} papers and {counts[Label.MECHANISM]:,} mechanisms"
        return GraphStatus("in sync", f"Neo4j holds the store's {held}.")
