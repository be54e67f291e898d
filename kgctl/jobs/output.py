"""Where a job's text goes: a stream, or a file that is written whole or not at all."""

import gzip
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TextIO

from kg.errors import InputError
from kg.files.writing import replacing
from kg.store.database import FILE_NAME

Output = str | os.PathLike[str] | TextIO


def output_path(output: Output) -> Path | None:
    return Path(output).expanduser() if isinstance(output, str | os.PathLike) else None


@contextmanager
def _text_file(path: Path, *, packed: bool) -> Iterator[TextIO]:
    with path.open("wb") as file:
        # With no name or time in gzip's header, the same text gives the same bytes.
        stream = gzip.GzipFile("", "wb", 6, file, mtime=0) if packed else file
        with io.TextIOWrapper(stream, encoding="utf-8", newline="\n") as text:
            yield text


@contextmanager
def writing(output: Output) -> Iterator[TextIO]:
    """A file whose name ends in .gz is packed."""
    if not isinstance(output, str | os.PathLike):
        yield output
        return
    named = Path(output).expanduser()
    if named.is_dir():
        raise InputError(f"{named} is a folder.", "Name a file.")
    target = named.resolve()
    if target.name.startswith(FILE_NAME):
        raise InputError(f"{named} is the name of a kgctl store.", "Name another file.")
    is_device = named.exists() and not named.is_file()
    place = nullcontext(named) if is_device else replacing(target)
    try:
        with place as path, _text_file(path, packed=named.suffix == ".gz") as text:
            yield text
    except OSError as error:
        raise InputError(f"Can't write {named}: {error.strerror}.") from error
