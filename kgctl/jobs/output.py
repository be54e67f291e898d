"""Where a job's text goes: a stream, or a file that is written whole or not at all."""

import gzip
import io
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TextIO

from kg.errors import InputError
from kg.files.writing import refuse_store, replacing

Output = str | os.PathLike[str] | TextIO

_DEVICE_FOLDERS = (Path("/dev"), Path("/dev/fd"))
_CHECK_INPUT = "Check the input, or name a new file."


def output_path(output: Output) -> Path | None:
    return Path(output).expanduser() if isinstance(output, str | os.PathLike) else None


def _is_device(path: Path) -> bool:
    """True of pipes, and of /dev/stdout even where the shell has sent it to a file."""
    return path.exists() and (not path.is_file() or path.parent in _DEVICE_FOLDERS)


def has_contents(output: Output) -> bool:
    """Whether writing here would replace something."""
    path = output_path(output)
    return path is not None and path.is_file() and not _is_device(path) and path.stat().st_size > 0


def refuse_inputs(output: Output, inputs: Iterable[str]) -> None:
    """Raise if the output is one of the command's input files, under any name or link."""
    path = output_path(output)
    sources = (Path(name).expanduser() for name in inputs)
    if path and has_contents(path) and any(each.exists() and each.samefile(path) for each in sources):
        raise InputError(f"{path} is an input too.", "Name another file.")


@contextmanager
def _text_file(path: Path, *, gzipped: bool) -> Iterator[TextIO]:
    with path.open("ab") as file:
        # With no name or time in gzip's header, the same text gives the same bytes.
        stream = gzip.GzipFile("", "wb", 6, file, mtime=0) if gzipped else file
        with io.TextIOWrapper(stream, encoding="utf-8", errors="replace", newline="\n") as text:
            yield text


@contextmanager
def writing(output: Output) -> Iterator[TextIO]:
    """Open a command's output. A name that ends in .gz is gzipped. Empty output replaces no file."""
    if not isinstance(output, str | os.PathLike):
        yield output
        return
    named = Path(output).expanduser()
    kept = None
    try:
        if named.is_dir():
            raise InputError(f"{named} is a folder.", "Name a file.")
        refuse_store(named)
        if named.exists() and not os.access(named, os.W_OK):
            raise InputError(f"Can't write {named}: it is read-only.", "Name another file.")
        kept = "The file is as it was." if has_contents(named) else None
        place = nullcontext(named) if _is_device(named) else replacing(named)
        with place as path, _text_file(path, gzipped=named.suffix.lower() == ".gz") as text:
            yield text
            if kept and not text.tell():
                raise InputError(f"There is nothing to write, so {named} is left as it was.", _CHECK_INPUT)
    except OSError as error:
        raise InputError(f"Can't write {named}: {error.strerror}.", kept) from error
