"""The idempotent steps of a sync, each one transaction."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from kg.neo4j.batch import Batch
from kg.neo4j.elements import Vocabulary
from kg.neo4j.marker import Transaction
from kg.neo4j.nodes import remove_nodes, remove_unused, seek, write_nodes
from kg.neo4j.schema import Label, Link

_OWNED_BY_A_PAPER = (Label.PAPER, Label.MECHANISM)
# These join shared nodes, and name their paper in a property.
_CLAIMED_BY_A_PAPER = (Link.POSITIVE, Link.NEGATIVE, Link.OTHER, Link.OUTPERFORMS)

# Each WITH makes the planner walk out from the node it found, and not join against a scan of the graph.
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


def unlink(
    tx: Transaction, link: Link, starts: Collection[str], paper_ids: Sequence[str] | None = None
) -> dict[str, list[str]]:
    """Delete our relationships from these nodes, or only those of some papers. Returns each start's ends."""
    if not starts:
        return {}
    rows = tx.run(
        f"UNWIND $keys AS key {seek('a', link.start, 'key')} WITH a, key"
        f" MATCH (a)-{link.pattern}->(b:{link.end}) WHERE b.kgctl_key IS NOT NULL"
        f"{'' if paper_ids is None else ' AND r.paper IN $papers'}"
        " DELETE r RETURN key, collect(b.kgctl_key)",
        keys=list(starts),
        papers=paper_ids,
    )
    return {row[0]: row[1] for row in rows}


def _write(tx: Transaction, batch: Batch) -> None:
    for label, nodes in batch.nodes.items():
        write_nodes(tx, label, nodes)
    for link, rows in batch.links.items():
        if rows:
            tx.run(
                f"UNWIND $rows AS row {seek('a', link.start, 'row[0]')} {seek('b', link.end, 'row[1]')}"
                f" CREATE (a)-{link.pattern}->(b){' SET r += row[2]' if rows[0][2] else ''}",
                rows=rows,
            )
    if batch.task_effect_pairs:
        tx.run(_LINK_PAIRS, pairs=list(batch.task_effect_pairs))


def write_papers(tx: Transaction, paper_ids: Sequence[str], batch: Batch) -> None:
    """Delete the papers' old relationships, write their new ones, and remove the nodes left unused."""
    held: dict[Label, set[str]] = defaultdict(set, {Label.PAPER: set(map(Label.PAPER.key, paper_ids))})
    old: dict[Link, dict[str, list[str]]] = {}
    for label in _OWNED_BY_A_PAPER:
        for link in (each for each in Link if each.start is label):
            old[link] = unlink(tx, link, held[label])
            held[link.end].update(*old[link].values())
    for link in _CLAIMED_BY_A_PAPER:
        unlink(tx, link, held[link.start], paper_ids)

    _write(tx, batch)

    old_pairs = {
        (task, effect)
        for mechanism, tasks in old[Link.FOR_TASK].items()
        for task in tasks
        for effect in old[Link.EFFECT].get(mechanism, ())
    }
    if dropped := old_pairs - batch.task_effect_pairs:
        tx.run(_UNLINK_UNUSED_PAIRS, pairs=list(dropped))
    for label in Label:
        remove = remove_nodes if label in _OWNED_BY_A_PAPER else remove_unused
        remove(tx, label, held[label] - batch.nodes[label].keys())


def write_vocabulary(tx: Transaction, vocabulary: Vocabulary) -> None:
    """A task or method that left the vocabulary stays for as long as a paper links to it."""
    batch = Batch([*vocabulary.nodes, *vocabulary.edges])
    for link in (Link.SUBTASK_OF, Link.KIND_OF):
        tx.run(f"{link.match_ours} DELETE r")
        former = tx.run(
            f"MATCH (n:{link.start}) WHERE n.kgctl_key IS NOT NULL AND NOT n.kgctl_key IN $keys"
            " REMOVE n.in_hierarchy, n.aliases RETURN n.kgctl_key",
            keys=list(batch.nodes[link.start]),
        ).value()
        remove_unused(tx, link.start, former)
    _write(tx, batch)
