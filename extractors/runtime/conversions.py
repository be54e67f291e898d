"""Converted models, kept in the cache folder under the hash of what they were made from."""

import hashlib
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from kg.errors import ModelError
from kg.files.cache import cache_folder

T = TypeVar("T")

_CHECKSUM = "checksum"
_KEPT = 8  # every retrained model leaves one, of up to 100 MB


def _checksum(folder: Path) -> bytes:
    digest = hashlib.sha256()
    for path in sorted(folder.iterdir()):
        if path.name != _CHECKSUM:
            digest.update(path.read_bytes())
    return digest.hexdigest().encode()


def _is_whole(folder: Path) -> bool:
    try:
        return (folder / _CHECKSUM).read_bytes() == _checksum(folder)
    except OSError:
        return False


def _keep(made: Path, entry: Path) -> None:
    """Add a folder to the cache atomically, by copy and rename, and evict the least recently used."""
    entry.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=entry.parent) as beside:
        copy = Path(shutil.copytree(made, Path(beside, entry.name)))
        (copy / _CHECKSUM).write_bytes(_checksum(made))
        shutil.rmtree(entry, ignore_errors=True)
        copy.rename(entry)
    for unused in sorted(entry.parent.iterdir(), key=lambda path: path.stat().st_mtime)[:-_KEPT]:
        shutil.rmtree(unused)


def load_converted(key: str, convert: Callable[[Path], None], load: Callable[[Path], T]) -> T:
    """`convert` fills a folder, and `load` reads all of it. A damaged or read-only cache only costs time."""
    entry = cache_folder("int8") / key
    if _is_whole(entry):
        with suppress(OSError):
            entry.touch()
        with suppress(RuntimeError):  # another process has just removed it
            return load(entry)
    try:
        with tempfile.TemporaryDirectory(prefix="kgctl-int8-") as made:
            convert(Path(made))
            with suppress(OSError):
                _keep(Path(made), entry)
            return load(Path(made))
    except OSError as error:
        raise ModelError(
            f"Can't convert a model to int8: {error}.",
            "Free 100 MB in the temporary folder, or set KGCTL_PRECISION=float32.",
        ) from error
