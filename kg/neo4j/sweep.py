"""Clearing a graph that can't be trusted, so that every paper can be written again."""

from functools import partial

import neo4j

from kg.neo4j.elements import Vocabulary
from kg.neo4j.marker import Writer
from kg.neo4j.nodes import remove_nodes
from kg.neo4j.schema import Label, Link
from kg.neo4j.writes import unlink
from kg.progress import Progress
from kg.store import Store
from kg.store import graph as stored
from kg.store.search import all_paper_ids, mechanism_ids

_NODES_AT_ONCE = 2000


def _keys(graph: neo4j.Session, label: Label) -> list[str]:
    query = f"MATCH (n:{label}) WHERE n.kgctl_key IS NOT NULL RETURN collect(n.kgctl_key)"
    keys: list[str] = graph.execute_read(lambda tx: tx.run(query).value()[0])
    return keys


def sweep(writer: Writer, store: Store, vocabulary: Vocabulary, progress: Progress) -> int:
    """Delete all our relationships and the nodes that the store lacks. Returns how many were papers.

    The other nodes stay, and with them whatever users have added.
    """
    wanted = {
        Label.PAPER: all_paper_ids(store),
        Label.MECHANISM: mechanism_ids(store),
        Label.OPERATION: stored.operation_names(store),
        Label.EFFECT: stored.metric_names(store),
        Label.TASK: (*stored.task_names(store), *vocabulary.names(Label.TASK)),
        Label.METHOD: (*stored.linked_methods(store), *vocabulary.names(Label.METHOD)),
        Label.DATASET: stored.linked_datasets(store),
    }
    held = {label: _keys(writer.graph, label) for label in Label}
    stale = {label: list(set(held[label]).difference(map(label.key, wanted[label]))) for label in Label}
    steps = [
        partial(unlink, link=link, starts=keys) for link in Link for keys in _chunks(held[link.start])
    ] + [partial(remove_nodes, label=label, keys=keys) for label in Label for keys in _chunks(stale[label])]
    with progress.stage("Clearing the old graph", len(steps), "batches") as advance:
        for step in steps:
            writer.commit(writer.marker, step)
            advance(1)
    return len(stale[Label.PAPER])


def _chunks(keys: list[str]) -> list[list[str]]:
    return [keys[start : start + _NODES_AT_ONCE] for start in range(0, len(keys), _NODES_AT_ONCE)]
