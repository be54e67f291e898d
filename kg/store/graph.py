"""What the Neo4j projection needs to know of the store."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from kg.store.database import Store


@dataclass(frozen=True, slots=True)
class Totals:
    papers: int
    paper_tasks: int
    mechanisms: int
    positive: int
    negative: int
    operations: int
    metrics: int
    method_links: int
    baseline_links: int
    dataset_links: int
    relations: int  # mechanism x task
    task_metric_pairs: int


def read_totals(store: Store) -> Totals:
    counts = store.db.execute("""
        SELECT (SELECT count(*) FROM papers), (SELECT count(*) FROM paper_tasks), of_mechanisms.*, of_pairs.*
        FROM (SELECT count(*), count(*) FILTER (WHERE direction = 'positive'),
                     count(*) FILTER (WHERE direction = 'negative'),
                     count(DISTINCT operation), count(DISTINCT metric),
                     total(json_array_length(methods)), total(json_array_length(baselines)),
                     total(json_array_length(datasets)) FROM mechanisms) AS of_mechanisms,
             (SELECT total(relations), count(*) FROM (
                 SELECT count(*) AS relations FROM mechanisms JOIN paper_tasks USING (paper_id)
                 GROUP BY task, metric)) AS of_pairs
    """).fetchone()
    return Totals(*map(int, counts))


def _column(store: Store, query: str) -> Iterator[str]:
    return (row[0] for row in store.db.execute(query))


def operation_names(store: Store) -> Iterator[str]:
    return _column(store, "SELECT DISTINCT operation FROM mechanisms")


def metric_names(store: Store) -> Iterator[str]:
    return _column(store, "SELECT DISTINCT metric FROM mechanisms")


def task_names(store: Store) -> Iterator[str]:
    return _column(store, "SELECT DISTINCT task FROM paper_tasks")


def linked_methods(store: Store) -> Iterator[str]:
    """The methods that some mechanism uses or is compared with."""
    return _column(
        store,
        "SELECT value FROM mechanisms, json_each(methods)"
        " UNION SELECT value FROM mechanisms, json_each(baselines)",
    )


def linked_datasets(store: Store) -> Iterator[str]:
    return _column(store, "SELECT DISTINCT value FROM mechanisms, json_each(datasets)")


def gains_over_methods(store: Store) -> Iterator[tuple[str, list[str], list[str]]]:
    """The operation, methods and baselines of each better outcome that links to both."""
    rows = store.db.execute(
        "SELECT operation, methods, baselines FROM mechanisms"
        " WHERE outcome = 'better' AND methods <> '[]' AND baselines <> '[]'"
    )
    return ((row[0], json.loads(row[1]), json.loads(row[2])) for row in rows)
