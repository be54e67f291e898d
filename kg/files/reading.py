"""The one way to read a user's file: unpacked by xopen, and decoded with the encoding that chardet names."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any

import chardet
from xopen import xopen

from kg.errors import InputError
from kg.text.controls import encodable

STDIN = "-"
MEGABYTE = 1_000_000
LONGEST_RECORD = 16 * MEGABYTE  # characters: room for thousands of authors and references
HEAD_BYTES = 16 * MEGABYTE

_HEAD_CHARACTERS = MEGABYTE
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-32")
_HIGHEST_PACKING_RATIO = 500  # libraries pack 3 to 5 times
_UNPACKED_AT_ANY_RATIO = 32 * MEGABYTE


class _Counted(io.RawIOBase):
    """Counts bytes, and fills each buffer even from a pipe, so that peek() sees a file's whole head."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block = self._stream.read(len(buffer))
        buffer[: len(block)] = block
        self.count += len(block)
        return len(block)


class _Unpacked(_Counted):
    """Refuses decompression bombs."""

    def __init__(self, stream: IO[bytes], name: str) -> None:
        self._packed = _Counted(stream)
        self._name = name
        super().__init__(xopen(io.BufferedReader(self._packed), "rb", threads=0))

    def readinto(self, buffer: Any) -> int:
        try:
            size = super().readinto(buffer)
        except Exception as error:  # each of xopen's decompressors has its own error class
            if getattr(error, "errno", None):
                raise
            raise InputError(
                f"{self._name} is cut short or damaged: {error}.", "Download or pack it again."
            ) from error
        if self.count > max(_UNPACKED_AT_ANY_RATIO, _HIGHEST_PACKING_RATIO * self._packed.count):
            raise InputError(
                f"{self._name} unpacks to over {_HIGHEST_PACKING_RATIO} times its size.",
                "If you trust it, unpack it first.",
            )
        return size


def unpacked(stream: IO[bytes], name: str) -> io.BufferedReader:
    """The stream's content, whether or not it is packed with gzip, bzip2, xz or zstd."""
    return io.BufferedReader(_Unpacked(stream, name), HEAD_BYTES)


class Text:
    """A text file whose lines all end in a line feed. It must be Unicode, unless `legacy` is set."""

    def __init__(
        self, content: io.BufferedReader, name: str, errors: str = "strict", *, legacy: bool = False
    ) -> None:
        self.name = name
        head = content.peek()
        # Windows-1252 fits nearly any bytes, so it is allowed only where the whole file is in view.
        allowed = (*_UNICODE, "cp1252") if legacy and len(head) < HEAD_BYTES else _UNICODE
        encoding = chardet.detect(
            head, max_bytes=HEAD_BYTES, include_encodings=allowed, no_match_encoding="utf-8"
        )["encoding"]
        if encoding is None:
            raise InputError(f"{name} is not a text file.", "Save it as UTF-8 text.")
        self.encoding = encoding.upper()
        self.is_unicode = self.encoding.startswith("UTF") or head.isascii()
        self.head = io.TextIOWrapper(io.BytesIO(head), encoding, errors="replace").read(_HEAD_CHARACTERS)
        self._stream = io.TextIOWrapper(content, encoding, errors)

    def _undecodable(self, error: UnicodeDecodeError) -> InputError:
        near = error.object[max(0, error.start - 30) : error.end + 30].decode("ascii", "replace")
        return InputError(
            f"{self.name} has bytes that are not {self.encoding}, in {near!r}.", "Save it as UTF-8."
        )

    def read(self, size: int = -1) -> str:
        try:
            return self._stream.read(size)
        except UnicodeDecodeError as error:
            raise self._undecodable(error) from error

    def lines(self, longest: int = LONGEST_RECORD) -> Iterator[tuple[int, str]]:
        """Numbered lines. One that is too long is cut just past the limit, so that memory stays bounded."""
        number = 0
        try:
            while line := self._stream.readline(longest + 1):
                rest = line
                while len(rest) > longest and not rest.endswith("\n"):
                    rest = self._stream.readline(longest + 1)
                number += 1
                yield number, line.removeprefix("\ufeff")  # files joined by `cat` keep their BOMs
        except UnicodeDecodeError as error:
            raise self._undecodable(error) from error

    def filled_lines(self) -> Iterator[tuple[str, str]]:
        """The place and text of each line that isn't blank."""
        return ((self.where(number), line) for number, line in self.lines() if line.strip())

    def where(self, line: int) -> str:
        return f"{self.name}, line {line}"


@contextmanager
def open_bytes(path: str | Path) -> Iterator[tuple[io.BufferedReader, str]]:
    """A file's unpacked content, and its name for messages. "-" is stdin."""
    place = None if str(path) == STDIN else Path(path).expanduser()
    name = encodable(str(place or "stdin"))
    try:
        with place.open("rb") if place else nullcontext(sys.stdin.buffer) as stream:
            yield unpacked(stream, name), name
    except OSError as error:
        raise InputError(f"Can't read {name}: {error.strerror or error}.") from error


def read_text(path: str | Path) -> str:
    """The whole text of a file, or of stdin for "-". Every failure is an InputError."""
    with open_bytes(path) as (content, name):
        return Text(content, name).read()


def read_lines(path: str | Path) -> Iterator[tuple[str, str]]:
    """The place and text of each line that isn't blank."""
    with open_bytes(path) as (content, name):
        yield from Text(content, name).filled_lines()
