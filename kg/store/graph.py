"""What the Neo4j projection needs to know of the store."""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass

from kg.store.database import Store

_RECEIPTS = "neo4j_receipts"
_RECEIPTS_KEPT = 200


@dataclass(frozen=True, slots=True)
class Totals:
    papers: int
    mechanisms: int
    positive: int
    negative: int
    operations: int
    metrics: int
    relations: int  # mechanism x task
    task_metric_pairs: int


def read_totals(store: Store) -> Totals:
    counts = store.db.execute("""
        SELECT (SELECT count(*) FROM papers), of_mechanisms.*, of_pairs.*
        FROM (SELECT count(*), count(*) FILTER (WHERE direction = 'positive'),
                     count(*) FILTER (WHERE direction = 'negative'),
                     count(DISTINCT operation), count(DISTINCT metric) FROM mechanisms) AS of_mechanisms,
             (SELECT coalesce(sum(relations), 0), count(*) FROM (
                 SELECT count(*) AS relations FROM mechanisms JOIN paper_tasks USING (paper_id)
                 GROUP BY task, metric)) AS of_pairs
    """).fetchone()
    return Totals(*counts)


def _column(store: Store, query: str) -> Iterator[str]:
    return (row[0] for row in store.db.execute(query))


def paper_ids(store: Store) -> Iterator[str]:
    return _column(store, "SELECT id FROM papers")


def operation_names(store: Store) -> Iterator[str]:
    return _column(store, "SELECT DISTINCT operation FROM mechanisms")


def metric_names(store: Store) -> Iterator[str]:
    return _column(store, "SELECT DISTINCT metric FROM mechanisms")


def tasks_with_mechanisms(store: Store) -> Iterator[str]:
    query = "SELECT DISTINCT task FROM paper_tasks WHERE paper_id IN (SELECT paper_id FROM mechanisms)"
    return _column(store, query)


def issued(store: Store, receipt: str) -> bool:
    """Whether this very copy of the store began the sync that left this receipt in Neo4j.

    A store restored from an older copy has the same id and reuses revisions, but lacks the later receipts.
    """
    return receipt in (store.meta(_RECEIPTS) or "").split()


def issue_receipt(store: Store) -> str:
    receipt = secrets.token_hex(8)
    # A connection of its own, because the sync's is reading a snapshot.
    with Store(store.home) as writer, writer.transaction():
        receipts = [*(writer.meta(_RECEIPTS) or "").split(), receipt]
        writer.set_meta(_RECEIPTS, " ".join(receipts[-_RECEIPTS_KEPT:]))
    return receipt
