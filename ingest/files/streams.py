"""A file's bytes, unpacked if need be, and its text, read a line or a block at a time."""

import gzip
import io
import zlib
from collections.abc import Iterator
from typing import IO, Any

import chardet

from ingest.files.limits import HIGHEST_PACKING_RATIO, LONGEST_RECORD, MEGABYTE, UNPACKED_AT_ANY_RATIO
from kg.errors import InputError

HEAD_BYTES = 16 * MEGABYTE
_HEAD_CHARACTERS = MEGABYTE
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-32")
_SAVE_AS_UTF8 = "Save it as UTF-8."


class _Counted(io.RawIOBase):
    """Fills each buffer whole, even from a pipe, so that peek() sees a file's full head."""

    def __init__(self, stream: IO[bytes] | gzip.GzipFile) -> None:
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
    def __init__(self, stream: IO[bytes], name: str) -> None:
        self._packed = _Counted(stream)
        self._name = name
        super().__init__(gzip.GzipFile(fileobj=self._packed, mode="rb"))

    def readinto(self, buffer: Any) -> int:
        try:
            size = super().readinto(buffer)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(
                f"{self._name} is a cut or damaged gzip file: {error}.", "Download or pack it again."
            ) from error
        if self.count > max(UNPACKED_AT_ANY_RATIO, HIGHEST_PACKING_RATIO * self._packed.count):
            raise InputError(
                f"{self._name} unpacks to over {HIGHEST_PACKING_RATIO} times its size.",
                "If you trust it, unpack it first.",
            )
        return size


def unpacked(stream: IO[bytes], name: str) -> io.BufferedReader:
    """The stream's content, with a head to peek at."""
    content: io.BufferedReader = io.BufferedReader(_Counted(stream), HEAD_BYTES)
    if content.peek().startswith(b"\x1f\x8b"):
        return io.BufferedReader(_Unpacked(content, name), HEAD_BYTES)
    return content


def read_whole(content: IO[bytes], name: str, limit: int) -> io.BytesIO:
    """For the formats that can't be streamed."""
    whole = content.read(limit + 1)
    if len(whole) > limit:
        raise InputError(f"{name} is over the limit of {limit // MEGABYTE} MB for its format.", "Split it.")
    return io.BytesIO(whole)


class Text:
    """A text file whose lines all end in a line feed."""

    def __init__(self, content: io.BufferedReader, name: str) -> None:
        self.name = name
        head = content.peek()
        # Windows-1252 fits nearly any bytes, so it is a candidate only where the whole file is in view.
        candidates = (*_UNICODE, "cp1252") if len(head) < HEAD_BYTES else _UNICODE
        encoding = chardet.detect(
            head, max_bytes=HEAD_BYTES, include_encodings=candidates, no_match_encoding="utf-8"
        )["encoding"]
        if encoding is None:
            raise InputError(f"{name} is not a text file.", "Export the library as BibTeX, RIS or UTF-8 CSV.")
        self._stream = io.TextIOWrapper(content, encoding)
        preview = io.TextIOWrapper(io.BytesIO(head), encoding, errors="replace")
        self.head = preview.read(_HEAD_CHARACTERS)

    def _undecodable(self, error: UnicodeDecodeError) -> InputError:
        near = error.object[max(0, error.start - 30) : error.end + 30].decode("ascii", "replace")
        return InputError(f"{self.name} has bytes that are not {error.encoding}, in {near!r}.", _SAVE_AS_UTF8)

    def read(self, size: int) -> str:
        try:
            return self._stream.read(size)
        except UnicodeDecodeError as error:
            raise self._undecodable(error) from error

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines. One over the record limit is cut just past it, so that memory stays bounded."""
        number = 0
        try:
            while line := self._stream.readline(LONGEST_RECORD + 1):
                rest = line
                while len(rest) > LONGEST_RECORD and not rest.endswith("\n"):
                    rest = self._stream.readline(LONGEST_RECORD + 1)
                number += 1
                yield number, line.removeprefix("\ufeff")  # files joined by `cat` keep their marks
        except UnicodeDecodeError as error:
            raise self._undecodable(error) from error

    def where(self, line: int) -> str:
        return f"{self.name}, line {line}"
