"""Comparing the graph's node and relationship counts with the store's."""

import neo4j

from kg.neo4j.elements import Vocabulary, outperformed
from kg.neo4j.schema import Label, Link
from kg.store import Store
from kg.store import graph as stored

Counts = dict[Label | Link, int]


def expected_counts(store: Store, vocabulary: Vocabulary) -> Counts:
    totals = stored.read_totals(store)
    return {
        Label.PAPER: totals.papers,
        Label.MECHANISM: totals.mechanisms,
        Label.OPERATION: totals.operations,
        Label.EFFECT: totals.metrics,
        Label.TASK: len({*vocabulary.names(Label.TASK), *stored.task_names(store)}),
        Label.METHOD: len({*vocabulary.names(Label.METHOD), *stored.linked_methods(store)}),
        Label.DATASET: len(list(stored.linked_datasets(store))),
        Link.REPORTS: totals.mechanisms,
        Link.ADDRESSES: totals.paper_tasks,
        Link.OPERATION: totals.mechanisms,
        Link.EFFECT: totals.mechanisms,
        Link.FOR_TASK: totals.relations,
        Link.USES: totals.method_links,
        Link.COMPARED_WITH: totals.baseline_links,
        Link.ON_DATASET: totals.dataset_links,
        Link.POSITIVE: totals.positive,
        Link.NEGATIVE: totals.negative,
        Link.OTHER: totals.mechanisms - totals.positive - totals.negative,
        Link.OUTPERFORMS: sum(len(outperformed(*gain)) for gain in stored.gains_over_methods(store)),
        Link.EVALUATED_BY: totals.task_metric_pairs,
        Link.SUBTASK_OF: sum(edge.link is Link.SUBTASK_OF for edge in vocabulary.edges),
        Link.KIND_OF: sum(edge.link is Link.KIND_OF for edge in vocabulary.edges),
    }


def _count(graph: neo4j.Session, match: str, **parameters: object) -> int:
    count: int = graph.execute_read(lambda tx: tx.run(f"{match} RETURN count(*)", parameters).value()[0])
    return count


def count_papers(graph: neo4j.Session, keys: set[str]) -> int:
    """How many of these papers the graph holds."""
    return _count(graph, "MATCH (n:Paper) WHERE n.kgctl_key IN $keys", keys=list(keys)) if keys else 0


def _count_ours(graph: neo4j.Session, kind: Label | Link) -> int:
    if isinstance(kind, Link):
        return _count(graph, kind.match_ours)
    return _count(graph, f"MATCH (n:{kind}) WHERE n.kgctl_key IS NOT NULL")


def holds_our_nodes(graph: neo4j.Session) -> bool:
    return any(_count_ours(graph, label) for label in Label)


def differences(graph: neo4j.Session, expected: Counts) -> list[str]:
    """A description of each count that differs from the expected one."""
    found = []
    for kind, wanted in expected.items():
        pattern, what = (f"()-[:{kind.name}]->()", f"{kind.name} relationships")
        if isinstance(kind, Label):
            pattern, what = f"(:{kind})", f"{kind} nodes"
        # Neo4j knows its totals at once, while telling ours from a user's takes a scan.
        if _count(graph, f"MATCH {pattern}") != wanted and (ours := _count_ours(graph, kind)) != wanted:
            found.append(f"{ours:,} {what} instead of {wanted:,}")
    return found
