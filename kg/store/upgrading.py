"""Bringing a store from an earlier kgctl up to date on opening, even in a read-only folder."""

from pathlib import Path

from filelock import FileLock

from kg.errors import StoreError
from kg.files.cache import cache_folder
from kg.records import text_hash
from kg.store.database import Store
from kg.store.extractions import is_naming_current, refresh_naming
from kg.store.migrations import FORMAT_VERSION, migrate, stored_version


def _upgraded_copy(store: Store) -> Path:
    """A copy in the cache folder, made again only when the store's files have changed."""
    folder = cache_folder("upgraded") / text_hash(ascii(store.path.resolve()), str(FORMAT_VERSION))
    files = [path.stat() for path in (store.path, Path(f"{store.path}-wal")) if path.exists()]
    signature = str([(file.st_size, file.st_mtime_ns) for file in files])
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise StoreError(
            f"{store.path} is read-only and needs an upgrade, and {folder} can't hold a copy:"
            f" {error.strerror}.",
            "Make the home writable, or set KGCTL_CACHE to a writable folder.",
        ) from error
    with FileLock(folder / "copy.lock"), Store(folder, create=True) as copy:
        if copy.meta("copy_of") != signature:
            store.db.backup(copy.db)
            with copy.transaction():
                migrate(copy.db)
                copy.set_meta("copy_of", signature)
        refresh_naming(copy)
        return copy.path


def bring_up_to_date(store: Store) -> None:
    if stored_version(store.db) == FORMAT_VERSION and is_naming_current(store):
        return
    if store.is_read_only:
        store.read_from(_upgraded_copy(store))
        return
    with store.sole_upgrade():
        refresh_naming(store)
