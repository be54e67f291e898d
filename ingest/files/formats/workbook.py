"""Excel workbooks: every sheet that has an abstract column."""

import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

import openpyxl
from openpyxl.utils.escape import unescape

from ingest.files.formats.tables import ROWS_ABOVE_HEADER, header_strength, no_abstract_column, read_rows
from ingest.files.limits import (
    EMPTY_CELLS_PER_FILLED,
    LARGEST_WORKBOOK,
    MEGABYTE,
    MOST_COLUMNS,
    MOST_EMPTY_CELLS,
    MOST_ROWS,
    MOST_SPANNED_CELLS,
    MOST_SPANNED_ROWS,
    read_whole,
)
from ingest.files.records.papers import Remark
from kg.errors import InputError
from kg.records import Paper, Skipped

# openpyxl lets through whatever its zip and XML layers raise.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(SyntaxError, LookupError, TypeError, ValueError),
)
_ROW = re.compile(rb"<(?:\w+:)?row[\s/>]")
_CELL = re.compile(rb"<(?:\w+:)?c[\s/>]")
_VALUE = re.compile(rb"</(?<!></)(?:\w+:)?[vt]>")
_SAVE_AS_CSV = "Save the table as CSV."


def _cell(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else unescape(str(value))


def _refuse_padding(archive: zipfile.ZipFile, name: str) -> None:
    """Refuse a workbook padded with empty elements. Scanning raw XML is 100 times faster than openpyxl."""
    cells = filled = elements = texts = 0
    for member in archive.infolist():
        in_one_row = 0
        with archive.open(member) as part:
            while block := part.read(MEGABYTE):
                found, values = len(_CELL.findall(block)), len(_VALUE.findall(block))
                elements += block.count(b"<") - block.count(b"</")
                texts += values
                cells += found
                filled += values if found else 0
                in_one_row = 0 if _ROW.search(block) else in_one_row + found
                if in_one_row > MOST_COLUMNS:
                    raise InputError(f"{name} has a row of over {MOST_COLUMNS:,} cells.", _SAVE_AS_CSV)
                if cells - filled > MOST_EMPTY_CELLS + EMPTY_CELLS_PER_FILLED * filled:
                    raise InputError(f"{name} has over {MOST_EMPTY_CELLS:,} empty cells.", _SAVE_AS_CSV)
    # Checked last, since a pivot table's cache may come before the sheet whose cells allow for it.
    if elements - cells > MOST_EMPTY_CELLS + EMPTY_CELLS_PER_FILLED * texts:
        raise InputError(f"{name} has over {MOST_EMPTY_CELLS:,} empty XML elements.", _SAVE_AS_CSV)


@dataclass(slots=True)
class _Span:
    """What a workbook's tables have covered so far. A gap costs nothing in the file, but time to read."""

    name: str
    rows: int = 0
    cells: int = 0

    def add_row(self, width: int) -> None:
        self.rows += 1
        self.cells += width
        if self.rows > MOST_SPANNED_ROWS:
            raise InputError(f"{self.name} spans over {MOST_SPANNED_ROWS:,} rows.", _SAVE_AS_CSV)
        if self.cells > MOST_SPANNED_CELLS:
            raise InputError(f"{self.name} spans over {MOST_SPANNED_CELLS:,} cells.", _SAVE_AS_CSV)


def _open(content: IO[bytes], name: str) -> Any:
    whole = read_whole(content, name, LARGEST_WORKBOOK)
    with zipfile.ZipFile(whole) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(f"{name} is a zip archive, but no workbook.", "Unpack it, or save it as .xlsx.")
        if sum(member.file_size for member in archive.infolist()) > LARGEST_WORKBOOK:
            raise InputError(f"{name} unpacks to over {LARGEST_WORKBOOK // MEGABYTE} MB.", _SAVE_AS_CSV)
        _refuse_padding(archive, name)
    with warnings.catch_warnings(action="ignore"):  # about styles, which we don't read
        return openpyxl.load_workbook(whole, read_only=True, data_only=True, keep_links=False)


def _rows(
    sheet: Any, name: str, first: int, columns: list[int], span: _Span
) -> Iterator[tuple[str, list[str]]]:
    """These columns of the rows that aren't empty."""
    width = columns[-1] + 1  # keeps a cell far to the right from padding its row
    for number, row in enumerate(sheet.iter_rows(min_row=first, max_col=width, values_only=True), first):
        if number > MOST_ROWS:
            raise InputError(f"{name} has a row past Excel's last, number {MOST_ROWS:,}.", _SAVE_AS_CSV)
        span.add_row(width)
        if row.count(None) < width:
            yield f"{name}, row {number}", [_cell(row[column]) for column in columns]


def _read_sheets(content: IO[bytes], name: str) -> Iterator[Paper | Skipped | Remark]:
    found = False
    widest: list[str] = []
    span = _Span(name)
    for sheet in _open(content, name).worksheets:
        sheet.reset_dimensions()  # some programs state a wrong size, which would hide rows
        top = [list(map(_cell, row)) for row in sheet.iter_rows(max_row=ROWS_ABOVE_HEADER, values_only=True)]
        strengths = [header_strength(cells) for cells in top]
        if any(strengths):
            found = True
            at = strengths.index(max(strengths))
            # A workbook's columns can't be misaligned, so cells with no header are ignored.
            columns = [column for column, cell in enumerate(top[at]) if cell]
            header = [top[at][column] for column in columns]
            place = f"{name}, sheet {sheet.title}"
            yield from read_rows(header, _rows(sheet, place, at + 2, columns, span), place)
        widest = max([widest, *top], key=len)
    if not found:
        raise no_abstract_column(name, widest)


def read_workbook(content: IO[bytes], name: str) -> Iterator[Paper | Skipped | Remark]:
    try:
        yield from _read_sheets(content, name)
    except _DAMAGE as error:
        raise InputError(f"{name} is a damaged workbook: {error}.", "Save it again as .xlsx.") from error
