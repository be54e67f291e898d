"""Files, folders and stdin, in the order given."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from ingest.files.detection import is_library_file, read_content
from ingest.files.records.papers import Remark, storable
from kg.attribution import PDF
from kg.errors import InputError
from kg.files.reading import STDIN, open_bytes
from kg.progress import SILENT, Progress
from kg.records import Paper, Skipped

OTHER_FILE = "not a library file"
UNREADABLE_FILE = "unreadable file"


def _place(path: str | Path) -> Path | None:
    """The path of an existing file or folder, or None for stdin."""
    place = None if str(path) == STDIN else Path(path).expanduser()
    if place and not place.exists():
        raise InputError(f"There is no file or folder {storable(str(place))}.")
    return place


def _undecoded_word(paper: Paper) -> str | None:
    if paper.source == PDF:  # its glyphs have no encoding to mend
        return None
    texts = (paper.title, paper.abstract, *paper.authors, paper.published_in or "")
    words = (word for text in texts if "\ufffd" in text for word in text.split())
    return next((word[:60] for word in words if "\ufffd" in word), None)


def _read_file(path: Path | None, progress: Progress) -> Iterator[Paper | Skipped]:
    has_warned = False
    with open_bytes(path or STDIN) as (content, name):
        for entry in read_content(content, name):
            if isinstance(entry, Remark):
                progress.warn(entry.message)
                continue
            if not has_warned and isinstance(entry, Paper) and (word := _undecoded_word(entry)):
                has_warned = True
                progress.warn(
                    f"{name} has letters that could not be decoded, the first in {word!r} of {entry.id}."
                    " Each is stored as \ufffd. Mend them, save the file as UTF-8 and ingest it again."
                )
            yield entry


def _read_folder(folder: Path, progress: Progress) -> Iterator[Paper | Skipped]:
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
            yield from _read_folder(path, progress)
        elif path.is_file() and is_library_file(path.name):
            try:
                yield from _read_file(path, progress)
            except InputError as error:
                yield Skipped(UNREADABLE_FILE, error.cause.rstrip("."))
        else:
            yield Skipped(OTHER_FILE, storable(str(path)))


def read_files(paths: Sequence[str | Path], progress: Progress = SILENT) -> Iterator[Paper | Skipped]:
    """Every record, as a paper or with the reason for skipping it. "-" is stdin.

    A missing path raises InputError at once; a named file that can't be read at all, when its turn comes.
    """
    places = [_place(path) for path in paths]
    return chain.from_iterable(
        _read_folder(place, progress) if place and place.is_dir() else _read_file(place, progress)
        for place in places
    )
