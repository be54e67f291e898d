"""Sources' records in the store."""

import json
import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from kg.attribution import ANTHOLOGY
from kg.records import Paper, text_hash
from kg.store.database import Store
from kg.store.merging.records import Record
from kg.store.papers import paper_values


@dataclass(frozen=True, slots=True)
class StoredRecord:
    number: int
    record: Record
    paper_id: str | None


def stored_record(row: sqlite3.Row) -> StoredRecord:
    content = json.loads(row["content"])
    paper = Paper(**content | {name: tuple(content[name]) for name in ("authors", "venues")})
    record = Record(paper, row["origin"], row["withdrawn"], tuple(json.loads(row["collections"])))
    return StoredRecord(row["number"], record, row["paper_id"])


def _content(record: Record) -> str:
    return json.dumps(paper_values(record.paper), ensure_ascii=False)


def same_record(store: Store, record: Record) -> StoredRecord | None:
    query = "SELECT * FROM records WHERE handle = ? AND digest = ?"
    row = store.db.execute(query, (record.handle, text_hash(_content(record)))).fetchone()
    return stored_record(row) if row else None


def held_anthology_paper(store: Store, acl_id: str) -> Paper | None:
    """The Anthology's record of a paper, if an abstract was found for it earlier."""
    rows = store.db.execute("SELECT * FROM records WHERE handle = ? AND origin = ?", (acl_id, ANTHOLOGY))
    return next((paper for row in rows if (paper := stored_record(row).record.paper).abstract), None)


def write_record(store: Store, record: Record, number: int | None = None) -> int:
    """Add a record, or put it in the place of the one with that number."""
    content, collections = _content(record), json.dumps(record.collections)
    written = store.db.execute(
        "INSERT INTO records VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, NULL) ON CONFLICT (number) DO UPDATE"
        " SET handle = ?2, digest = ?3, origin = ?4, content = ?5, withdrawn = ?6, collections = ?7",
        (number, record.handle, text_hash(content), record.origin, content, record.withdrawn, collections),
    )
    if number is None:
        number = written.lastrowid or 0
    else:
        store.db.execute("DELETE FROM record_keys WHERE record = ?", (number,))
    store.db.executemany("INSERT INTO record_keys VALUES (?, ?)", ((key, number) for key in record.keys))
    return number


def linked_records(
    store: Store, keys: Iterable[int], at_hand: Mapping[int, Record]
) -> dict[int, StoredRecord]:
    """The records that have any of these keys, and all that are linked to those through further keys.

    `at_hand` has records already in memory, by number, which are reused instead of parsed again.
    """

    def loaded(row: sqlite3.Row) -> StoredRecord:
        record = at_hand.get(row["number"])
        return StoredRecord(row["number"], record, row["paper_id"]) if record else stored_record(row)

    found: dict[int, StoredRecord] = {}
    seen = set(keys)
    frontier = set(seen)
    while frontier:
        rows = store.db.execute(
            "SELECT * FROM records WHERE number IN"
            " (SELECT record FROM record_keys WHERE key IN (SELECT value FROM json_each(?)))",
            (json.dumps(list(frontier)),),
        )
        new = [loaded(row) for row in rows if row["number"] not in found]
        found.update((stored.number, stored) for stored in new)
        frontier = {key for stored in new for key in stored.record.keys} - seen
        seen |= frontier
    return found
