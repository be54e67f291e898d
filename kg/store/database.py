"""Opening the store, its transactions and its revision."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from types import TracebackType
from typing import NamedTuple, Self

from filelock import FileLock, Timeout

from kg.errors import StoreError
from kg.files.writing import STORE_APPLICATION_ID, STORE_NAME
from kg.store.migrations import FORMAT_VERSION, migrate, stored_version

_BUSY_SECONDS = 30.0
_FIXES = {
    sqlite3.SQLITE_FULL: "Free some disk space and run the same command again.",
    sqlite3.SQLITE_IOERR: "Check that the disk has room, then run the same command again.",
    sqlite3.SQLITE_BUSY: "Another program is writing to it; try again when that has finished.",
    sqlite3.SQLITE_READONLY: "Make the folder writable, or choose another with --home.",
    sqlite3.SQLITE_CANTOPEN: "Check the folder's permissions, or choose another with --home.",
    sqlite3.SQLITE_NOTADB: "Move the file away, or choose another folder with --home.",
    sqlite3.SQLITE_CORRUPT: "Restore it from a copy, or move it away and ingest again.",
}


class Position(NamedTuple):
    """A point in one store's history. Caches and projections keep the one that they were built at."""

    store_id: str
    revision: int
    stamp: int | None


class Store:
    """One connection to a home's store. Use it in a `with` block, from one thread."""

    def __init__(self, home: Path, *, create: bool = False) -> None:
        """Without `create`, a home that has no store reads as an empty one and stays untouched."""
        self.home = home
        self.path = home / STORE_NAME
        if home.exists() and not home.is_dir():
            raise StoreError(f"The home {home} is a file.", "Name a folder with --home or KGCTL_HOME.")
        if create:
            try:
                home.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise StoreError(
                    f"Can't create {home}: {error.strerror}.", "Choose another folder with --home."
                ) from error
        self.exists = create or self.path.exists()
        self.is_read_only = self.path.exists() and not all(os.access(p, os.W_OK) for p in (home, self.path))
        self._connect(self._address())

    def _connect(self, address: str) -> None:
        with self._explaining_errors():
            self.db = sqlite3.connect(address, timeout=_BUSY_SECONDS, isolation_level=None, uri=True)
            try:
                self._prepare()
            except BaseException:
                self.db.close()
                raise

    def _address(self) -> str:
        if not self.exists:
            return ":memory:"
        # A write-ahead log needs files beside the store, which a read-only folder can't take.
        frozen = not os.access(self.home, os.W_OK) and not Path(f"{self.path}-wal").exists()
        return self.path.absolute().as_uri() + ("?mode=ro&immutable=1" if frozen else "")

    def _prepare(self) -> None:
        self.db.row_factory = sqlite3.Row
        self.db.execute("PRAGMA foreign_keys = ON")
        self.db.execute("PRAGMA synchronous = NORMAL")
        with self.snapshot():
            version = stored_version(self.db)
            is_ours = self.db.execute("PRAGMA application_id").fetchone()[0] == STORE_APPLICATION_ID
            is_empty = self.db.execute("SELECT 1 FROM sqlite_master").fetchone() is None
        if not (is_ours or is_empty):
            raise StoreError(f"{self.path} belongs to another program.", _FIXES[sqlite3.SQLITE_NOTADB])
        if version > FORMAT_VERSION:
            raise StoreError(
                f"{self.path} has format {version}, and this kgctl reads up to {FORMAT_VERSION}.",
                "Upgrade kgctl.",
            )
        if version < FORMAT_VERSION and not self.is_read_only:
            with self.sole_upgrade():
                self.db.execute("PRAGMA journal_mode = WAL")
                if stored_version(self.db) < FORMAT_VERSION:
                    with self.transaction():
                        migrate(self.db)

    def sole_upgrade(self) -> AbstractContextManager[object]:
        """The upgrade lock. SQLite's own busy timeout is too short, and the WAL pragma ignores it."""
        return FileLock(self.home / "setup.lock") if self.exists else nullcontext()

    def read_from(self, copy: Path) -> None:
        """Read a copy in the store's place. Writes fail as they would on a read-only store."""
        self.db.close()
        self._connect(f"{copy.absolute().as_uri()}?mode=ro")

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.db.close()
        self._explain(error)

    def _explain(self, error: BaseException | None) -> None:
        primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if fix := _FIXES.get(primary_code):
            raise StoreError(f"The store {self.path} failed: {error}.", fix) from error

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            self._explain(error)
            raise

    @contextmanager
    def _begun(self, begin: str) -> Iterator[sqlite3.Connection]:
        if self.db.in_transaction:
            yield self.db
            return
        with self._explaining_errors():
            try:
                self.db.execute(begin)
                yield self.db
                self.db.commit()
            finally:
                self.db.rollback()

    def transaction(self) -> AbstractContextManager[sqlite3.Connection]:
        """All of the block's writes or none. Inside another transaction, it joins that one."""
        return self._begun("BEGIN IMMEDIATE")

    def snapshot(self) -> AbstractContextManager[sqlite3.Connection]:
        """A read transaction: all its reads see the same revision, whatever a writer does meanwhile."""
        return self._begun("BEGIN")

    @contextmanager
    def sole_ingest(self) -> Iterator[None]:
        """Keep a second ingest out. The lock ends with its process, so a crash leaves none behind."""
        lock = FileLock(self.home / "ingest.lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            raise StoreError(
                f"Another ingest is writing to {self.home}.", "Wait for it to end, or use another --home."
            ) from None
        try:
            yield
        finally:
            lock.release()

    def meta(self, key: str) -> str | None:
        row = self.db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def set_meta(self, key: str, value: str) -> None:
        self.db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))

    @property
    def id(self) -> str:
        """A random id, by which a projection tells this store from another."""
        return self.meta("store_id") or ""

    @property
    def revision(self) -> int:
        """A counter that grows whenever a paper, its tasks or its mechanisms change."""
        revision: int = self.db.execute("SELECT coalesce(max(revision), 0) FROM changes").fetchone()[0]
        return revision

    def stamp(self, revision: int) -> int | None:
        """A random number that differs between a store and a restored copy at the same revision."""
        row = self.db.execute("SELECT stamp FROM history WHERE revision = ?", (revision,)).fetchone()
        return row[0] if row else None

    @property
    def position(self) -> Position:
        revision = self.revision
        return Position(self.id, revision, self.stamp(revision))

    def descends_from(self, position: Position) -> bool:
        """Whether `changed_since(position.revision)` lists all that differs from the store as it was then."""
        return position == Position(self.id, position.revision, self.stamp(position.revision))

    def changed_since(self, revision: int) -> Iterator[tuple[int, str]]:
        """The revision and id of each paper added, changed or removed after a revision, oldest first."""
        query = "SELECT revision, paper_id FROM changes WHERE revision > ? ORDER BY revision"
        return ((row[0], row[1]) for row in self.db.execute(query, (revision,)))

    def mark_changed(self, paper_id: str) -> None:
        """Record that a paper changed. Triggers cover `papers`, so call this after writing other tables."""
        self.db.execute("INSERT OR REPLACE INTO changes (paper_id) VALUES (?)", (paper_id,))
