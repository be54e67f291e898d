"""Finding the stored record that a new record is a later version of."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice

from kg.store.merging.records import MOST_CANDIDATES, Record
from kg.store.records import StoredRecord


class Namesakes:
    """The stored records with one handle, indexed so that thousands of them aren't compared pair by pair."""

    def __init__(self, records: Iterable[StoredRecord]) -> None:
        self._by_key: dict[str, dict[int, StoredRecord]] = defaultdict(dict)
        for stored in records:
            for key in stored.record.revision_keys:
                self._by_key[key][stored.number] = stored

    def discard(self, stored: StoredRecord) -> None:
        for key in stored.record.revision_keys:
            self._by_key[key].pop(stored.number, None)

    def revised_by(self, record: Record) -> StoredRecord | None:
        """The stored record that this one revises, if any, preferring one from the same origin."""
        revised = (
            old
            for key in record.revision_keys
            for old in islice(self._by_key[key].values(), MOST_CANDIDATES)
            if record.revises(old.record)
        )
        return min(revised, key=lambda old: old.record.origin != record.origin, default=None)
