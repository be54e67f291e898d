"""The idempotent steps of a sync, each one transaction."""

from collections.abc import Sequence

from kg.hierarchy import Hierarchy
from kg.neo4j.batch import Batch
from kg.neo4j.marker import Transaction
from kg.neo4j.nodes import remove_nodes, remove_unused, seek, write_nodes
from kg.neo4j.schema import Label, Link

# Each WITH makes the planner walk out from the node it found, and not join against a scan of the graph.
_OLD_MECHANISMS = f"""
    UNWIND $keys AS key {seek("paper", Label.PAPER, "key")}
    WITH paper
    MATCH (paper)-[:REPORTS]->(m:Mechanism) WHERE m.kgctl_key IS NOT NULL
    RETURN m.kgctl_key AS key, m.id AS id,
           [(m)-[:OPERATION]->(n:Operation) WHERE n.kgctl_key IS NOT NULL | n.kgctl_key] AS operations,
           [(m)-[:EFFECT]->(n:Effect) WHERE n.kgctl_key IS NOT NULL | n.kgctl_key] AS effects,
           [(m)-[:FOR_TASK]->(n:Task) WHERE n.kgctl_key IS NOT NULL | n.kgctl_key] AS tasks
"""
_UNLINK_MECHANISMS = f"""
    UNWIND $keys AS key {seek("m", Label.MECHANISM, "key")}
    WITH m
    MATCH (m)-[r:REPORTS|OPERATION|EFFECT|FOR_TASK]-(other) WHERE other.kgctl_key IS NOT NULL
    DELETE r
"""
_UNLINK_OPERATIONS = f"""
    UNWIND $keys AS key {seek("operation", Label.OPERATION, "key")}
    WITH operation
    MATCH (operation)-[r:POSITIVE|NEGATIVE|OTHER]->(effect)
    WHERE r.mechanism IN $ids AND effect.kgctl_key IS NOT NULL
    DELETE r
"""
_PAIRS = f"""
    UNWIND $pairs AS pair {seek("task", Label.TASK, "pair[0]")} {seek("effect", Label.EFFECT, "pair[1]")}
    WITH task, effect
"""
_LINK_PAIRS = f"{_PAIRS} MERGE (task)-[:EVALUATED_BY]->(effect)"
_UNLINK_UNUSED_PAIRS = f"""{_PAIRS}
    WHERE NOT EXISTS {{ (effect)<-[:EFFECT]-(m)-[:FOR_TASK]->(task) WHERE m.kgctl_key IS NOT NULL }}
    MATCH (task)-[r:EVALUATED_BY]->(effect)
    DELETE r
"""


def _create_links(tx: Transaction, link: Link, rows: Sequence[tuple[object, ...]]) -> None:
    if rows:
        tx.run(
            f"UNWIND $rows AS row {seek('a', link.start, 'row[0]')} {seek('b', link.end, 'row[1]')}"
            f" CREATE (a)-[r:{link.name}]->(b){' SET r = row[2]' if len(rows[0]) > 2 else ''}",
            rows=rows,
        )


def write_papers(tx: Transaction, batch: Batch) -> None:
    """Unlink what the papers used to report, write what they report now, and remove what that left over."""
    old = list(tx.run(_OLD_MECHANISMS, keys=batch.paper_keys))
    held = {
        Label.PAPER: set(batch.paper_keys),
        Label.MECHANISM: {row["key"] for row in old},
        Label.OPERATION: {key for row in old for key in row["operations"]},
        Label.EFFECT: {key for row in old for key in row["effects"]},
        Label.TASK: {key for row in old for key in row["tasks"]},
    }
    if old:
        tx.run(_UNLINK_MECHANISMS, keys=list(held[Label.MECHANISM]))
        tx.run(_UNLINK_OPERATIONS, keys=list(held[Label.OPERATION]), ids=[row["id"] for row in old])

    for label, nodes in batch.nodes.items():
        write_nodes(tx, label, nodes)
    for link, rows in batch.links.items():
        _create_links(tx, link, rows)
    tx.run(_LINK_PAIRS, pairs=list(batch.task_effect_pairs))

    old_pairs = {(task, effect) for row in old for task in row["tasks"] for effect in row["effects"]}
    if dropped := old_pairs - batch.task_effect_pairs:
        tx.run(_UNLINK_UNUSED_PAIRS, pairs=list(dropped))
    for label, keys in held.items():
        remove = remove_nodes if label in (Label.PAPER, Label.MECHANISM) else remove_unused
        remove(tx, label, keys - batch.nodes[label].keys())


def write_hierarchy(tx: Transaction, hierarchy: Hierarchy) -> None:
    """A task that left the hierarchy stays for as long as a mechanism is for it."""
    key = Label.TASK.key
    tasks = {
        key(name): {"name": name, "aliases": sorted(hierarchy.aliases(name)), "in_hierarchy": True}
        for name in hierarchy.names
    }
    tx.run(f"{Link.SUBTASK_OF.match_ours} DELETE r")
    former = tx.run(
        "MATCH (n:Task) WHERE n.kgctl_key IS NOT NULL AND NOT n.kgctl_key IN $keys"
        " REMOVE n.in_hierarchy, n.aliases RETURN n.kgctl_key",
        keys=list(tasks),
    ).value()
    remove_unused(tx, Label.TASK, former)
    write_nodes(tx, Label.TASK, tasks)
    rows = [(key(name), key(parent)) for name in hierarchy.names for parent in hierarchy.parents(name)]
    _create_links(tx, Link.SUBTASK_OF, rows)
