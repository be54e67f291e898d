"""Files, folders and stdin, in the order given."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import chain
from pathlib import Path
from typing import IO

from ingest.files.formats import LIBRARY_SUFFIXES, read_stream, suffix_of
from ingest.files.papers import storable
from ingest.files.streams import Text, unpacked
from kg.errors import InputError
from kg.records import Paper, Skipped

STDIN = "-"
OTHER_FILE = "not a library file"
UNREADABLE_FILE = "unreadable file"


def _place(path: str | Path) -> Path | None:
    """None stands for stdin."""
    place = None if str(path) == STDIN else Path(path).expanduser()
    if place and not place.exists():
        raise InputError(f"There is no file or folder {storable(str(place))}.")
    return place


@contextmanager
def _opened(path: Path | None) -> Iterator[tuple[IO[bytes], str]]:
    name = storable(str(path or "stdin"))
    try:
        with path.open("rb") if path else nullcontext(sys.stdin.buffer) as stream:
            yield stream, name
    except OSError as error:
        raise InputError(f"Can't read {name}: {error.strerror or error}.") from error


def _read_file(path: Path | None) -> Iterator[Paper | Skipped]:
    with _opened(path) as (stream, name):
        yield from read_stream(stream, name)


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


def read_files(paths: Sequence[str | Path]) -> Iterator[Paper | Skipped]:
    """Every record, as a paper or with the reason for skipping it. "-" is stdin.

    A missing path raises InputError at once; a named file that can't be read at all, when its turn comes.
    """
    places = [_place(path) for path in paths]
    return chain.from_iterable(
        _read_folder(place) if place and place.is_dir() else _read_file(place) for place in places
    )


def read_lines(path: str | Path) -> Iterator[tuple[str, str]]:
    """The place and text of each line that isn't blank, unpacked and decoded as libraries are."""
    with _opened(_place(path)) as (stream, name):
        text = Text(unpacked(stream, name), name)
        yield from ((text.where(number), line) for number, line in text.lines() if line.strip())
