"""The one atomic file writer. It refuses to overwrite a store."""

import os
import re
import signal
import sqlite3
import stat
import sys
import threading
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil

from kg.errors import InputError
from kg.records import text_hash

PARTIAL_SUFFIX = ".partial"
STORE_NAME = "store.sqlite"
STORE_APPLICATION_ID = int.from_bytes(b"kgct")

_COMPANION_SUFFIX = re.compile(r"-(?:wal|shm|journal)$", re.IGNORECASE)
_STORE_LOCKS = ("ingest.lock", "setup.lock")


def _holds_a_store(path: Path) -> bool:
    if not path.is_file():
        return False
    # Through SQLite, because closing the file by other means would drop this process's locks on it.
    address = f"{path.absolute().as_uri()}?mode=ro&immutable=1"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as db:
        return bool(db.execute("PRAGMA application_id").fetchone()[0] == STORE_APPLICATION_ID)
    return False


def _belongs_to_a_store(path: Path) -> bool:
    name = path.name.rstrip(". ")  # Windows ignores these at the end of a name
    if name.casefold() in _STORE_LOCKS:
        return (path.parent / STORE_NAME).exists()
    database = _COMPANION_SUFFIX.sub("", name)
    return database.casefold() == STORE_NAME or _holds_a_store(path.parent / database)


def refuse_store(target: Path) -> None:
    """Raise if the path is a store or one of its companion files, under any name or link."""
    if _belongs_to_a_store(target) or _belongs_to_a_store(Path(os.path.realpath(target))):
        raise InputError(f"{target} is a kgctl store, or a file of one.", "Name another file.")


@contextmanager
def _unwinding_on_termination() -> Iterator[None]:
    """SIGTERM's default action ends the process without running `finally` blocks."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield
        return
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _new_partial(target: Path) -> Path:
    """A new temporary path beside the target. Also deletes those left by killed processes."""
    prefix = f".{text_hash(ascii(target.name))}"
    for left in target.parent.glob(f"{prefix}-*{PARTIAL_SUFFIX}"):
        with suppress(OSError, ValueError):
            if not psutil.pid_exists(int(left.name.split("-")[1])):
                left.unlink()
    return target.with_name(f"{prefix}-{os.getpid()}-{uuid.uuid4().hex[:8]}{PARTIAL_SUFFIX}")


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield an empty file that takes the target's place, with the target's mode, if the block ends well.

    A symbolic link stays a link: the file that it points to is replaced.
    """
    refuse_store(target)
    target = Path(os.path.realpath(target))
    old_mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else None
    partial = _new_partial(target)
    with _unwinding_on_termination():
        try:
            partial.touch(0o666 if old_mode is None else 0o600)
            mode = stat.S_IMODE(partial.stat().st_mode) if old_mode is None else old_mode
            yield partial
            with partial.open("rb+") as written:
                os.fsync(written.fileno())  # some file systems report a full disk only here
            with suppress(PermissionError):  # FAT and some network shares have no modes
                partial.chmod(mode)
            partial.replace(target)
        finally:
            if partial.exists():
                partial.unlink()
