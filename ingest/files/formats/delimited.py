"""CSV and TSV, with any usual separator and with anything above the header."""

import csv
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from ingest.files.formats.tables import ROWS_ABOVE_HEADER, header_strength, read_rows
from ingest.files.limits import LONGEST_RECORD
from ingest.files.records.fields import locate_fields
from ingest.files.records.papers import Remark, broken, too_long
from kg.files.reading import Text
from kg.records import Paper, Skipped

_SEPARATORS = ",\t;|"
_LONGEST_HEADER = 20_000
_MOST_LINES_IN_A_ROW = 2_000

csv.field_size_limit(max(csv.field_size_limit(), LONGEST_RECORD))


@dataclass(frozen=True)
class Header:
    line: int
    separator: str
    cells: list[str]


def _candidates(head: str) -> Iterator[Header]:
    for number, line in enumerate(head.split("\n", ROWS_ABOVE_HEADER)[:ROWS_ABOVE_HEADER], 1):
        for separator in _SEPARATORS if len(line) <= _LONGEST_HEADER else "":
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            yield Header(number, separator, cells)


def find_header(head: str) -> Header | None:
    """The row that names an abstract column and the most other fields. The first wins a tie."""
    best = max(_candidates(head), key=lambda header: header_strength(header.cells), default=None)
    return best if best and header_strength(best.cells) else None


def other_columns(head: str) -> list[str]:
    """The header of a table of papers that lacks abstracts; empty if the text is no such table."""
    named = (row.cells for row in _candidates(head) if len(locate_fields(tuple(row.cells))) > 1)
    return next(named, [])


def _rows(text: Text, header: Header) -> Iterator[tuple[str, list[str]] | Skipped]:
    """The rows below the header. Parsing resumes on a bad row's second line, in case of an unclosed quote."""
    lines = islice(text.lines(), header.line, None)
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        size = 0
        while size <= LONGEST_RECORD and len(taken) < _MOST_LINES_IN_A_ROW:
            if not (line := again.popleft() if again else next(lines, None)):
                return
            taken.append(line)
            size += len(line[1])
            yield line[1]

    while True:
        taken.clear()
        try:
            cells = next(
                csv.reader(feed(), delimiter=header.separator, skipinitialspace=True, strict=True), None
            )
        except csv.Error:
            cells = None
        if not taken:
            return
        number, line = taken[0]
        if len(line) > LONGEST_RECORD:
            yield too_long(text.where(number))
            continue
        if header.separator == "\t" and (cells is None or len(cells) < len(header.cells)):
            # Most tab-separated exports quote nothing, so a quotation mark there is text.
            unquoted = line.rstrip("\n").split("\t")
            if len(unquoted) >= len(header.cells):
                again.extendleft(reversed(taken[1:]))
                cells = unquoted
        if cells is None:
            again.extendleft(reversed(taken[1:]))
            yield broken(text.where(number), "a quotation mark is never closed, or is not doubled")
        else:
            yield text.where(number), cells


def read_delimited(text: Text, header: Header) -> Iterator[Paper | Skipped | Remark]:
    return read_rows(header.cells, _rows(text, header), text.name)
