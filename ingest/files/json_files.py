"""JSON Lines, and JSON documents, whose top-level list is read a record at a time."""

import json
import re
from collections.abc import Iterator

from ingest.files.json_records import json_papers
from ingest.files.limits import LONGEST_RECORD, MEGABYTE
from ingest.files.papers import broken, too_long
from ingest.files.streams import Text
from kg.errors import InputError
from kg.records import Paper, Skipped

_DECODER = json.JSONDecoder(strict=False)  # people paste tabs and line breaks into strings
_BETWEEN_RECORDS = re.compile(r"[\s,\[\]\ufeff]*")
_OBJECT_LINE = re.compile(r"^\{.*\}[ \t]*$", re.MULTILINE)
_FAILURES = (ValueError, RecursionError)


def _cause(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "the JSON is nested too deeply"
    return f"the JSON is not valid ({getattr(error, 'msg', error)})"


def is_json_lines(head: str) -> bool:
    first_line = head.lstrip().partition("\n")[0].strip()
    return not first_line.startswith("[") and first_line != "{" and bool(_OBJECT_LINE.search(head.lstrip()))


def read_json_lines(text: Text) -> Iterator[Paper | Skipped]:
    for number, line in text.lines():
        if len(line) > LONGEST_RECORD:
            yield too_long(text.where(number))
            continue
        rest = line.strip()
        while rest:  # joining files that lack a last line break puts two records on a line
            try:
                value, end = _DECODER.raw_decode(rest)
            except _FAILURES as error:
                yield broken(text.where(number), _cause(error))
                break
            yield from json_papers(value, text.where(number))
            rest = rest[end:].lstrip(", \t\ufeff") if isinstance(value, dict | list) else ""


class _Window:
    """The unread part of a document: at least one whole record of the longest size, or all that is left."""

    def __init__(self, text: Text) -> None:
        self._text = text
        self.content = ""
        self.at = 0
        self.line = 1
        self.is_last = False

    def move(self, to: int) -> None:
        self.line += self.content.count("\n", self.at, to)
        self.at = to
        if not self.is_last and len(self.content) - to <= LONGEST_RECORD:
            more = self._text.read(LONGEST_RECORD + MEGABYTE)
            self.content, self.at, self.is_last = self.content[to:] + more, 0, not more

    def move_to_record(self) -> bool:
        self.move(self.at)
        while (gap := _BETWEEN_RECORDS.match(self.content, self.at)) and gap[0]:
            self.move(gap.end())
        return self.at < len(self.content)

    def next_sibling(self) -> int:
        """Where the next record starts, going by this one's indentation; -1 if that tells nothing."""
        indent = self.content[self.content.rfind("\n", 0, self.at) + 1 : self.at]
        return -1 if indent.strip() else self.content.find(f"\n{indent}{{", self.at)


def read_json(text: Text) -> Iterator[Paper | Skipped]:
    window = _Window(text)
    while window.move_to_record():
        where = text.where(window.line)
        try:
            value, end = _DECODER.raw_decode(window.content, window.at)
        except _FAILURES as error:
            end = window.next_sibling()
            if end < 0 and not window.is_last and len(window.content) - window.at > LONGEST_RECORD:
                raise InputError(
                    f"{where}: {_cause(error)}, or the record has over {LONGEST_RECORD:,} characters.",
                    "Mend it, or save the papers as JSON Lines.",
                ) from error
            if end < 0:
                yield broken(where, f"{_cause(error)}; nothing after it could be read")
                return
            yield broken(where, _cause(error))
        else:
            yield from json_papers(value, where)
        window.move(end)
