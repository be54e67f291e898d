"""The one reader of JSON records: JSON Lines, an array, or objects in a row, streamed at any size."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from kg.errors import InputError
from kg.files.reading import LONGEST_RECORD, MEGABYTE, Text, open_bytes

T = TypeVar("T")

_DECODER = json.JSONDecoder(strict=False)  # people paste tabs and line breaks into strings
_BETWEEN_RECORDS = re.compile(r"[\s,\[\]\ufeff]*")
_OBJECT_LINE = re.compile(r"^\{.*\}[ \t]*$", re.MULTILINE)
_FAILURES = (ValueError, RecursionError)
_LONGEST_DATA_RECORD = 512 * MEGABYTE  # one task of Papers With Code holds all its leaderboards


@dataclass(frozen=True, slots=True)
class BadJson:
    """Stands in for a record that can't be parsed, so that the caller may go on to the next."""

    cause: str
    is_too_long: bool = False


def _cause(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "the JSON is nested too deeply"
    return f"the JSON is not valid ({getattr(error, 'msg', error)})"


def is_json_lines(head: str) -> bool:
    first_line = head.lstrip().partition("\n")[0].strip()
    return not first_line.startswith("[") and first_line != "{" and bool(_OBJECT_LINE.search(head.lstrip()))


def _from_lines(text: Text, longest: int) -> Iterator[tuple[int, Any]]:
    for number, line in text.lines(longest):
        if len(line) > longest:
            yield number, BadJson(f"the record has over {longest:,} characters", is_too_long=True)
            continue
        line, at = line.strip(), 0
        while at < len(line):  # joining files that lack a last line break puts two records on a line
            try:
                value, at = _DECODER.raw_decode(line, at)
            except _FAILURES as error:
                yield number, BadJson(_cause(error))
                break
            yield number, value
            if not isinstance(value, dict | list):
                break
            while at < len(line) and line[at] in ", \t\ufeff":
                at += 1


class _Window:
    """The unread part of a document, which grows until it holds the next record."""

    def __init__(self, text: Text, longest: int) -> None:
        self._text, self._longest = text, longest
        self.content = ""
        self.at = self.open_arrays = 0
        self.line = 1
        self.is_last = False

    def grow(self) -> bool:
        unread = len(self.content) - self.at
        if self.is_last or unread > self._longest:
            return False
        more = self._text.read(max(unread, MEGABYTE))
        # A little of what was read stays, for the indentation of the record that starts here.
        kept = min(self.at, 100)
        self.content, self.at, self.is_last = self.content[self.at - kept :] + more, kept, not more
        return bool(more)

    def move(self, to: int) -> None:
        self.line += self.content.count("\n", self.at, to)
        self.at = to
        if len(self.content) - to < 100:
            self.grow()

    def move_to_record(self) -> bool:
        self.move(self.at)
        while (gap := _BETWEEN_RECORDS.match(self.content, self.at)) and gap[0]:
            self.open_arrays += gap[0].count("[") - gap[0].count("]")
            self.move(gap.end())
        return self.at < len(self.content)

    def decode(self) -> tuple[Any, int]:
        while True:
            try:
                return _DECODER.raw_decode(self.content, self.at)
            except ValueError:
                if not self.grow():
                    raise

    def next_sibling(self) -> int:
        """Where the next record starts, going by this one's indentation; -1 if that tells nothing."""
        indent = self.content[self.content.rfind("\n", 0, self.at) + 1 : self.at]
        return -1 if indent.strip() else self.content.find(f"\n{indent}{{", self.at)


def _from_document(text: Text, longest: int) -> Iterator[tuple[int, Any]]:
    window = _Window(text, longest)
    while window.move_to_record():
        try:
            value, end = window.decode()
        except _FAILURES as error:
            end = window.next_sibling()
            if end < 0 and len(window.content) - window.at > longest:
                where = text.where(window.line)
                raise InputError(
                    f"{where}: {_cause(error)}, or the record has over {longest:,} characters.",
                    "Mend it, or save the records as JSON Lines.",
                ) from error
            if end < 0:
                yield window.line, BadJson(f"{_cause(error)}; nothing after it could be read")
                return
            value = BadJson(_cause(error))
        yield window.line, value
        window.move(end)
    if window.open_arrays > 0:
        yield window.line, BadJson("the list is never closed, so the file may be cut short")


def json_values(text: Text, longest: int = LONGEST_RECORD) -> Iterator[tuple[int, Any]]:
    """Each record's first line and its value, which is a BadJson where it can't be parsed."""
    return (_from_lines if is_json_lines(text.head) else _from_document)(text, longest)


def stream_records(path: str | Path, convert: Callable[[Any], T]) -> Iterator[T]:
    """Converted records. The first that can't be parsed or converted raises an InputError with its place."""
    with open_bytes(path) as (content, name):
        text = Text(content, name)
        is_array = text.head.lstrip().startswith("[")
        for number, (line, value) in enumerate(json_values(text, _LONGEST_DATA_RECORD), 1):
            where = f"{name}, record {number}" if is_array else text.where(line)
            if isinstance(value, BadJson):
                raise InputError(f"{where} can't be used: {value.cause}.")
            try:
                record = convert(value)
            except KeyError as error:
                raise InputError(f"{where} lacks {error}.") from error
            except (ValueError, TypeError, IndexError, AttributeError) as error:
                raise InputError(f"{where} can't be used: {error}.") from error
            yield record
