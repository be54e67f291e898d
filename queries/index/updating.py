"""Loading the index, catching up with the store, and saving."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from kg.hierarchy import load_hierarchy
from kg.metrics import NAMING_VERSION
from kg.progress import SILENT, Progress
from kg.records import Extraction
from kg.store import Store
from kg.store.extractions import get_extraction
from kg.store.search import mechanism_ids, papers_with_mechanisms
from queries.index.deferred import DeferredVectors
from queries.index.files import read_file, write_file
from queries.index.table import Table, build_table
from queries.index.vectors import TextVectors

FOLDER = "index"
# Raise the number whenever `build_table` would give another result.
_VERSION = f"4 {NAMING_VERSION}"
_TABLE = "table.npz"
# The files are rewritten only when this share of the papers has changed: catching up is cheaper.
_WORTH_SAVING = 0.002


def _extractions(store: Store, paper_ids: list[str], progress: Progress) -> Iterator[Extraction]:
    with progress.stage("Indexing", len(paper_ids)) as advance:
        for paper_id in paper_ids:
            if extraction := get_extraction(store, paper_id):
                yield extraction
            advance(1)


def is_nearly_current(store: Store) -> bool:
    """Whether the saved index is so little behind that readers can catch up. Takes no longer as it grows."""
    if not (saved := read_file(store.home / FOLDER / _TABLE, _VERSION, header_only=True)):
        return False
    header = saved[0]
    with store.snapshot():
        if header["stamp"] is None or store.stamp(header["revision"]) != header["stamp"]:
            return False
        too_many = islice(
            store.changed_since(header["revision"]), int(_WORTH_SAVING * header["papers"]), None
        )
        return next(too_many, None) is None


class Index:
    """One home's table and embeddings. Use it from one thread at a time."""

    def __init__(self, home: Path) -> None:
        self._folder = folder = home / FOLDER
        self.table = build_table(())
        self._store_id, self._revision = "", 0
        self._stamp: int | None = None
        if saved := read_file(folder / _TABLE, _VERSION):
            header, arrays = saved
            self.table = Table.from_file(arrays)
            self._store_id, self._revision, self._stamp = header["store"], header["revision"], header["stamp"]
        self._checked = False
        self._unsaved = 0
        self.metrics, self.tasks, self.operations, self.titles = self._vectors = [
            DeferredVectors(folder / f"{name}.npz") for name in ("metrics", "tasks", "operations", "titles")
        ]

    def catch_up(self, store: Store, progress: Progress = SILENT) -> None:
        """Take in what has changed. Only new texts are embedded."""
        with store.snapshot():
            store_id, revision = store.id, store.revision
            if self._checked and (store_id, revision) == (self._store_id, self._revision):
                return
            self._checked = False
            table, changes = self._current_table(store, progress)
            stamp = store.stamp(revision)
        self.table, self._store_id, self._revision, self._stamp = table, store_id, revision, stamp
        self._unsaved += changes
        hierarchy = load_hierarchy()
        tasks = table.named("task")
        self.metrics.hold(table.metrics.names, progress)
        self.tasks.hold([*tasks, *(above for task in tasks for above in hierarchy.ancestors(task))], progress)
        self.operations.hold(table.descriptions.names, progress)
        self.titles.hold(table.titles, progress)
        self._checked = True

    def _current_table(self, store: Store, progress: Progress) -> tuple[Table, int]:
        """The table at the store's revision, and how many papers had to be read for it."""
        if store.id == self._store_id and store.revision >= self._revision:
            table = self.table
            if changed := [paper_id for _, paper_id in store.changed_since(self._revision)]:
                table = table.updated(changed, build_table(_extractions(store, changed, progress)))
            # A copy of a store keeps its id, and may reach the same revision by other changes.
            is_own = self._stamp is not None and self._stamp == store.stamp(self._revision)
            if is_own or set(table.mechanism_ids) == mechanism_ids(store):
                return table, len(changed)
        paper_ids = papers_with_mechanisms(store)
        return build_table(_extractions(store, paper_ids, progress)), len(paper_ids) + 1

    @property
    def is_worth_saving(self) -> bool:
        unsaved = max(self._unsaved, *(vectors.unsaved for vectors in self._vectors))
        return unsaved > _WORTH_SAVING * len(self.table.paper_ids)

    def load_vectors(self) -> list[TextVectors]:
        return [vectors.load() for vectors in self._vectors]

    def save(self) -> None:
        for vectors in self.load_vectors():
            if vectors.unsaved:
                vectors.save()
        if self._unsaved:
            header = {
                "version": _VERSION,
                "store": self._store_id,
                "revision": self._revision,
                "stamp": self._stamp,
                "papers": len(self.table.paper_ids),
            }
            write_file(self._folder / _TABLE, header, self.table.to_file())
            self._unsaved = 0
