"""One ingest's writes: its records, what became of each, and which of its papers await the models."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from kg.records import Paper
from kg.store.database import Store
from kg.store.merging.records import Record
from kg.store.namesakes import Namesakes
from kg.store.papers import paper_from_row
from kg.store.records import StoredRecord, same_record, stored_record, write_record
from kg.store.settling import settle

_UNREAD = """
    FROM intake_papers AS mine JOIN papers USING (id)
    WHERE NOT EXISTS (
        SELECT 1 FROM extractions
        WHERE paper_id = papers.id AND text_hash = papers.text_hash
        AND models IN (SELECT value FROM json_each(:versions))
    )
"""


class Fate(StrEnum):
    ADDED = "added"
    UPDATED = "updated"
    UNCHANGED = "unchanged"
    MERGED = "merged"
    NO_PAPER = "no paper"  # no record of it has an abstract, or it is withdrawn


@dataclass(frozen=True, slots=True)
class Receipt:
    fate: Fate
    withdrawn: str | None = None
    removed_paper: bool = False


class Intake:
    """Tracks the run's records and papers in temporary tables, so memory doesn't grow with the input."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._merged_again = 0
        with store.snapshot() as db:
            db.execute("CREATE TEMP TABLE intake_records (number INTEGER PRIMARY KEY)")
            db.execute("CREATE TEMP TABLE intake_papers (id TEXT PRIMARY KEY) WITHOUT ROWID")

    def batch_size(self, usual: int) -> int:
        """How many records the next batch should have.

        Records that share an id or a DOI are all merged again by each batch that adds one. A batch at least
        as large as that group keeps the total work linear.
        """
        return max(usual, self._merged_again)

    def _has_seen(self, number: int) -> bool:
        query = "SELECT 1 FROM intake_records WHERE number = ?"
        return self._store.db.execute(query, (number,)).fetchone() is not None

    def _earlier_state(self, record: Record, namesakes: dict[str, Namesakes]) -> StoredRecord | None:
        """The stored record that this one repeats or revises. Records of one run never revise each other."""
        old = same_record(self._store, record)
        if old is None and record.handle not in namesakes:
            query = "SELECT * FROM records WHERE handle = ? AND number NOT IN intake_records"
            rows = self._store.db.execute(query, (record.handle,))
            namesakes[record.handle] = Namesakes(map(stored_record, rows))
        old = old or namesakes[record.handle].revised_by(record)
        if old and record.handle in namesakes:
            namesakes[record.handle].discard(old)
        return old

    def _write(
        self, record: Record, old: StoredRecord | None, keys: set[int], changed: dict[int, Record]
    ) -> tuple[int, Fate]:
        """Insert or update a record, and add its keys to `keys` and the written record to `changed`."""
        if old is None:
            keys |= record.keys
            number = write_record(self._store, record)
            changed[number] = record
            return number, Fate.MERGED
        new = record.after(old.record)
        if self._has_seen(old.number):
            new = Record(new.paper, old.record.origin, new.withdrawn or old.record.withdrawn, new.collections)
        if new != old.record:
            keys |= new.keys | old.record.keys
            write_record(self._store, new, old.number)
            changed[old.number] = new
        same = (new.paper, new.collections) == (old.record.paper, old.record.collections)
        return old.number, Fate.UNCHANGED if same else Fate.UPDATED

    def add(self, records: Sequence[Record]) -> list[Receipt]:
        """Store a batch, whole or not at all, and say what became of each record."""
        with self._store.transaction() as db:
            keys: set[int] = set()
            changed: dict[int, Record] = {}
            namesakes: dict[str, Namesakes] = {}
            written = []
            for record in records:
                number, fate = self._write(record, self._earlier_state(record, namesakes), keys, changed)
                repeated = not db.execute(
                    "INSERT OR IGNORE INTO intake_records VALUES (?)", (number,)
                ).rowcount
                written.append((number, Fate.MERGED if repeated else fate))
            works = settle(self._store, keys, changed)
            work_of = {number: index for index, (work, _) in enumerate(works) for number in work.numbers}
            self._merged_again = len(work_of) - len(changed)
            ids = [work.paper.id for work, _ in works if work.paper]
            # A work that gained or lost its paper is credited to the first of its records in this batch.
            news = {index for index, (work, existed) in enumerate(works) if existed != bool(work.paper)}
            receipts = []
            for number, fate in written:
                index = work_of.get(number)
                is_news = index in news
                news -= {index}
                row = db.execute("SELECT paper_id FROM records WHERE number = ?", (number,)).fetchone()
                if row[0] is None:
                    receipts.append(
                        Receipt(Fate.NO_PAPER, None if index is None else works[index][0].withdrawn, is_news)
                    )
                else:
                    ids.append(row[0])
                    receipts.append(Receipt(Fate.ADDED if is_news else fate))
            db.executemany("INSERT OR IGNORE INTO intake_papers VALUES (?)", ((key,) for key in ids))
        return receipts

    def count_unread(self, versions: Sequence[str]) -> int:
        query = f"SELECT count(*) {_UNREAD}"
        count: int = self._store.db.execute(query, {"versions": json.dumps(versions)}).fetchone()[0]
        return count

    def unread(self, versions: Sequence[str], size: int) -> Iterator[list[Paper]]:
        """The papers that none of these model versions has read. A resumed run gets the same chunks."""
        query = f"SELECT papers.* {_UNREAD} AND mine.id > :after ORDER BY mine.id LIMIT :size"
        after = ""
        while rows := self._store.db.execute(
            query, {"versions": json.dumps(versions), "after": after, "size": size}
        ).fetchall():
            yield [paper_from_row(row) for row in rows]
            after = rows[-1]["id"]


def papers_with_vectors(store: Store, models: str) -> Iterator[tuple[Paper, bytes]]:
    """The papers that these models read, here or in a home whose export was imported."""
    query = (
        "SELECT papers.*, vector FROM papers JOIN extractions ON paper_id = id"
        " WHERE models = ? AND vector IS NOT NULL"
    )
    return ((paper_from_row(row), row["vector"]) for row in store.db.execute(query, (models,)))
