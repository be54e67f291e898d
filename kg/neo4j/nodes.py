"""Writing and removing nodes without harm to what users have attached to them."""

from collections.abc import Collection, Mapping

from kg.neo4j.elements import Properties
from kg.neo4j.marker import Transaction
from kg.neo4j.schema import Label, Link


def seek(variable: str, label: Label, key: str) -> str:
    """A clause that finds one of our nodes.

    Without the hint, a plan made while the graph was small scans the label for every row.
    """
    return f"MATCH ({variable}:{label} {{kgctl_key: {key}}}) USING INDEX {variable}:{label}(kgctl_key)"


def write_nodes(tx: Transaction, label: Label, nodes: Mapping[str, Properties]) -> None:
    """Create or update nodes by key. Properties that users added stay."""
    if not nodes:
        return
    for key in tx.run("MATCH (n:KgctlRemoved) RETURN n.kgctl_key").value():
        if key in nodes:
            tx.run(f"MATCH (n:KgctlRemoved {{kgctl_key: $key}}) REMOVE n:KgctlRemoved SET n:{label}", key=key)
    rows = [[key, properties] for key, properties in nodes.items()]
    tx.run(f"UNWIND $rows AS row MERGE (n:{label} {{kgctl_key: row[0]}}) SET n += row[1]", rows=rows)


def remove_nodes(tx: Transaction, label: Label, keys: Collection[str]) -> None:
    """Delete nodes whose kgctl relationships are gone. One that a user links to is only relabelled."""
    if keys:
        nodes = f"UNWIND $keys AS key {seek('n', label, 'key')}"
        tx.run(f"{nodes} WHERE NOT EXISTS {{ (n)--() }} DELETE n", keys=list(keys))
        tx.run(f"{nodes} REMOVE n:{label} SET n:KgctlRemoved", keys=list(keys))


def remove_unused(tx: Transaction, label: Label, keys: Collection[str]) -> None:
    """Remove those shared nodes that no paper or mechanism points to, and that the vocabulary lacks."""
    if keys:
        unlinked = "".join(
            f" AND NOT EXISTS {{ (n)<-{link.pattern}-(a:{link.start}) WHERE a.kgctl_key IS NOT NULL }}"
            for link in Link
            if link.end is label and link.start in (Label.PAPER, Label.MECHANISM)
        )
        unused = tx.run(
            f"UNWIND $keys AS key {seek('n', label, 'key')}"
            f" WHERE NOT coalesce(n.in_hierarchy, false){unlinked} RETURN key",
            keys=list(keys),
        ).value()
        remove_nodes(tx, label, unused)


def release_unlinked(tx: Transaction) -> int:
    """Delete the removed nodes that users no longer link to, and return how many they still do."""
    tx.run("MATCH (n:KgctlRemoved) WHERE NOT EXISTS { (n)--() } DELETE n")
    kept: int = tx.run("MATCH (n:KgctlRemoved) RETURN count(n)").value()[0]
    return kept
