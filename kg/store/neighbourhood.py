"""The metrics, tasks and claims next to a task or a metric."""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from kg.records import Mechanism
from kg.store.database import Store
from kg.store.extractions import mechanism_from_row
from kg.store.overview import TALLY_COLUMNS, Tally

_FOR_TASKS = (
    "paper_id IN (SELECT paper_id FROM paper_tasks WHERE task IN (SELECT value FROM json_each(:tasks)))"
)


@dataclass(frozen=True, slots=True)
class Statement:
    paper_id: str
    mechanism: Mechanism


def stored_metric(store: Store, name: str) -> str | None:
    """The store's spelling of a metric's name."""
    for collation in ("BINARY", "NOCASE"):  # the first can use the index
        query = f"SELECT metric FROM mechanisms WHERE metric = ? COLLATE {collation} LIMIT 1"
        if row := store.db.execute(query, (name,)).fetchone():
            return str(row[0])
    return None


def metrics_of_tasks(store: Store, tasks: Collection[str], limit: int) -> list[Tally]:
    query = f"""
        SELECT metric, {TALLY_COLUMNS} FROM mechanisms WHERE {_FOR_TASKS}
        GROUP BY 1 ORDER BY papers DESC, 1 LIMIT :limit
    """
    return [Tally(*row) for row in store.db.execute(query, {"tasks": json.dumps([*tasks]), "limit": limit})]


def tasks_of_metric(store: Store, metric: str, limit: int) -> list[Tally]:
    query = f"""
        SELECT task, {TALLY_COLUMNS} FROM mechanisms JOIN paper_tasks USING (paper_id) WHERE metric = ?
        GROUP BY 1 ORDER BY papers DESC, 1 LIMIT ?
    """
    return [Tally(*row) for row in store.db.execute(query, (metric, limit))]


def statements_between(store: Store, tasks: Collection[str], metric: str) -> Iterator[list[Statement]]:
    """Each operation's claims on a metric for some tasks: those in most papers, then the most telling."""
    telling = "confidence + (direction <> 'other') + (amount IS NOT NULL) / 4.0"
    operations = f"""
        SELECT json_group_array(rowid) FROM mechanisms WHERE metric = :metric AND {_FOR_TASKS}
        GROUP BY lower(operation) ORDER BY count(DISTINCT paper_id) DESC, max({telling}) DESC, min(id)
    """
    claims = f"""
        SELECT * FROM mechanisms WHERE rowid IN (SELECT value FROM json_each(?)) ORDER BY {telling} DESC, id
    """
    for (places,) in store.db.execute(operations, {"tasks": json.dumps([*tasks]), "metric": metric}):
        yield [
            Statement(row["paper_id"], mechanism_from_row(row)) for row in store.db.execute(claims, (places,))
        ]


def tasks_with_claims(store: Store, tasks: Collection[str]) -> list[str]:
    query = """
        SELECT value FROM json_each(?)
        WHERE EXISTS (SELECT 1 FROM paper_tasks JOIN mechanisms USING (paper_id) WHERE task = value)
        ORDER BY 1
    """
    return [row[0] for row in store.db.execute(query, (json.dumps([*tasks]),))]
