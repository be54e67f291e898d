"""The log of corrections. After writing to it, call `derive` on the paper."""

import json
import sqlite3
from dataclasses import dataclass

from kg.store.corrections.changes import Change, change_from_json, change_json
from kg.store.database import Store

# By time, so that an imported correction doesn't overrule a later one made here.
_OLDEST_FIRST = "ORDER BY made_at, id"


@dataclass(frozen=True, slots=True)
class Logged:
    id: int
    paper_id: str
    change: Change


def _logged(row: sqlite3.Row) -> Logged:
    return Logged(row["id"], row["paper_id"], change_from_json(json.loads(row["change"])))


def read_log(store: Store, paper_id: str | None = None) -> list[Logged]:
    if paper_id is None:
        rows = store.db.execute(f"SELECT * FROM corrections {_OLDEST_FIRST}")
    else:
        rows = store.db.execute(f"SELECT * FROM corrections WHERE paper_id = ? {_OLDEST_FIRST}", (paper_id,))
    return [_logged(row) for row in rows]


def changes_to(store: Store, paper_id: str) -> list[Change]:
    return [logged.change for logged in read_log(store, paper_id)]


def log_change(store: Store, paper_id: str, change: Change) -> Logged:
    row = store.db.execute(
        "INSERT INTO corrections (paper_id, made_at, change) VALUES (?, ?, ?)",
        (paper_id, change.made_at, json.dumps(change_json(change))),
    )
    return Logged(row.lastrowid or 0, paper_id, change)


def unlog_change(store: Store, correction_id: int) -> None:
    store.db.execute("DELETE FROM corrections WHERE id = ?", (correction_id,))


def rewrite_change(store: Store, correction_id: int, change: Change) -> None:
    content = json.dumps(change_json(change))
    store.db.execute("UPDATE corrections SET change = ? WHERE id = ?", (content, correction_id))
