"""Files, folders and stdin, in the order given."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from ingest.files.formats import LIBRARY_SUFFIXES, read_stream, suffix_of
from ingest.files.papers import storable
from kg.errors import InputError
from kg.records import Paper, Skipped

STDIN = "-"
OTHER_FILE = "not a library file"
UNREADABLE_FILE = "unreadable file"


def _read_file(path: Path) -> Iterator[Paper | Skipped]:
    name = storable(str(path))
    try:
        with path.open("rb") as stream:
            yield from read_stream(stream, name)
    except OSError as error:
        raise InputError(f"Can't read {name}: {error.strerror or error}.") from error


def _read_folder(folder: Path) -> Iterator[Paper | Skipped]:
    """One bad file is reported, and the rest load. Links to folders aren't followed, as they may loop."""
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        yield Skipped(UNREADABLE_FILE, storable(f"{folder}: {error.strerror}"))
        return
    for path in paths:
        if path.name.startswith((".", "~$")):  # hidden files, and Excel's locks
            continue
        if path.is_dir() and not path.is_symlink():
            yield from _read_folder(path)
        elif path.is_file() and (suffix_of(path.name) in LIBRARY_SUFFIXES or path.suffix == ".gz"):
            try:
                yield from _read_file(path)
            except InputError as error:
                yield Skipped(UNREADABLE_FILE, error.cause)
        else:
            yield Skipped(OTHER_FILE, storable(str(path)))


def _read_all(paths: Sequence[Path | None]) -> Iterator[Paper | Skipped]:
    for path in paths:
        if path is None:
            yield from read_stream(sys.stdin.buffer, "stdin")
        else:
            yield from _read_folder(path) if path.is_dir() else _read_file(path)


def read_files(paths: Sequence[str | Path]) -> Iterator[Paper | Skipped]:
    """Every record, as a paper or with the reason for skipping it. "-" is stdin.

    A missing path raises InputError at once; a named file that can't be read at all, when its turn comes.
    """
    places = [None if str(path) == STDIN else Path(path).expanduser() for path in paths]
    for path in places:
        if path and not path.exists():
            raise InputError(f"There is no file or folder {storable(str(path))}.")
    return _read_all(places)
