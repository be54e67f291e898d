"""Loading the index, catching up with the store, and saving."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from kg.hierarchy import load_hierarchy
from kg.metrics import NAMING_VERSION
from kg.progress import SILENT, Progress
from kg.records import Extraction
from kg.store import Store
from kg.store.database import Position
from kg.store.extractions import get_extraction
from kg.store.search import all_paper_ids, papers_with_corrected_tasks
from queries.index.abstracts import AbstractVectors, Encoder
from queries.index.building import build_table
from queries.index.files import read_file, write_file
from queries.index.table import Table
from queries.index.vectors import TextVectors

FOLDER = "index"
# Raise this whenever `build_table` would give another result. A test ties it to a digest of sample output.
TABLE_VERSION = 7
_VERSION = f"{TABLE_VERSION} {NAMING_VERSION}"
_TABLE = "table.npz"
_FILES_OF_OLDER_VERSIONS = ("operations.npz", "titles.npz")
# The files are rewritten only when this share of the papers has changed: catching up is cheaper.
_WORTH_SAVING = 0.002


def _extractions(store: Store, paper_ids: list[str], progress: Progress) -> Iterator[Extraction]:
    with progress.stage("Indexing", len(paper_ids)) as advance:
        for paper_id in paper_ids:
            if extraction := get_extraction(store, paper_id):
                yield extraction
            advance(1)


def is_nearly_current(store: Store) -> bool:
    """Whether the saved index lags by so few papers that saving can wait. Reads only its header."""
    if not (saved := read_file(store.home / FOLDER / _TABLE, _VERSION, header_only=True)):
        return False
    position, allowed = Position(*saved[0]["position"]), int(_WORTH_SAVING * saved[0]["papers"])
    with store.snapshot():
        too_many = islice(store.changed_since(position.revision), allowed, None)
        return store.descends_from(position) and next(too_many, None) is None


class Index:
    """One home's table and embeddings. Use it from one thread at a time."""

    def __init__(self, home: Path, bulk_encoder: Encoder | None = None) -> None:
        self._folder = folder = home / FOLDER
        self.table = build_table((), {}, ())
        self._position: Position | None = None
        if saved := read_file(folder / _TABLE, _VERSION):
            self.table, self._position = Table.from_file(saved[1]), Position(*saved[0]["position"])
        self._are_names_embedded = False
        self._unsaved = 0
        self._abstracts = AbstractVectors(folder / "abstracts.npz", bulk_encoder)
        self.metrics, self.tasks = TextVectors(folder / "metrics.npz"), TextVectors(folder / "tasks.npz")

    def catch_up(self, store: Store, progress: Progress = SILENT) -> None:
        """Take in what has changed. Only new texts are embedded."""
        with store.snapshot():
            if (position := store.position) != self._position:
                self._update_table(store, progress)
                self._position, self._are_names_embedded = position, False
        if not self._are_names_embedded:
            tasks = self.table.named("task")
            above = [name for task in tasks for name in load_hierarchy().ancestors(task)]
            self.metrics.hold(self.table.metrics.names, progress)
            self.tasks.hold([*tasks, *above], progress)
            self._are_names_embedded = True

    def _update_table(self, store: Store, progress: Progress) -> None:
        def table_of(paper_ids: list[str]) -> Table:
            vectors = self._abstracts.of(store, paper_ids, progress)
            extractions = _extractions(store, paper_ids, progress)
            return build_table(extractions, vectors, papers_with_corrected_tasks(store))

        if self._position and store.descends_from(self._position):
            changed = [paper_id for _, paper_id in store.changed_since(self._position.revision)]
            self.table = self.table.updated(changed, table_of(changed))
            self._unsaved += len(changed)
        else:  # another store's index, or this store was restored from a copy
            self.table = table_of(all_paper_ids(store))
            self._unsaved = len(self.table.paper_ids) + 1

    @property
    def is_worth_saving(self) -> bool:
        unsaved = max(self._unsaved, self.metrics.unsaved, self.tasks.unsaved)
        return unsaved > _WORTH_SAVING * len(self.table.paper_ids)

    def save(self) -> None:
        for vectors in (self.metrics, self.tasks):
            if vectors.unsaved:
                vectors.save()
        if self._unsaved:
            self._abstracts.save(self.table.text_hashes)
            header = {"version": _VERSION, "position": self._position, "papers": len(self.table.paper_ids)}
            write_file(self._folder / _TABLE, header, self.table.to_file())
            for name in _FILES_OF_OLDER_VERSIONS:
                (self._folder / name).unlink(missing_ok=True)
            self._unsaved = 0
