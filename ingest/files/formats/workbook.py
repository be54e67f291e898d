"""Excel workbooks: every sheet that has an abstract column."""

import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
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
_VALUE = re.compile(rb"[^>]</(?:\w+:)?[vt]>")
_SAVE_AS_CSV = "Save the table as CSV."


def _cell(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else unescape(str(value))


def _refuse_padding(archive: zipfile.ZipFile, name: str) -> None:
    """Refuse a workbook padded with empty cells. Scanning the raw XML is 100 times faster than openpyxl."""
    cells = filled = 0
    for member in archive.infolist():
        in_one_row = 0
        with archive.open(member) as part:
            while block := part.read(MEGABYTE):
                found = len(_CELL.findall(block))
                cells += found
                filled += len(_VALUE.findall(block)) if found else 0
                in_one_row = 0 if _ROW.search(block) else in_one_row + found
                if in_one_row > MOST_COLUMNS:
                    raise InputError(f"{name} has a row of over {MOST_COLUMNS:,} cells.", _SAVE_AS_CSV)
                if cells - filled > MOST_EMPTY_CELLS + EMPTY_CELLS_PER_FILLED * filled:
                    raise InputError(f"{name} has over {MOST_EMPTY_CELLS:,} empty cells.", _SAVE_AS_CSV)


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


def _rows(sheet: Any, name: str, first: int, width: int) -> Iterator[tuple[str, list[str]]]:
    """The rows that aren't empty. `width` keeps a cell far to the right from padding its row."""
    for number, row in enumerate(sheet.iter_rows(min_row=first, max_col=width, values_only=True), first):
        if number > MOST_ROWS:
            raise InputError(f"{name} has a row past Excel's last, number {MOST_ROWS:,}.", _SAVE_AS_CSV)
        if row.count(None) < width:
            yield f"{name}, row {number}", [_cell(value) for value in row]


def _read_sheets(content: IO[bytes], name: str) -> Iterator[Paper | Skipped | Remark]:
    found = False
    widest: list[str] = []
    for sheet in _open(content, name).worksheets:
        sheet.reset_dimensions()  # some programs state a wrong size, which would hide rows
        top = [list(map(_cell, row)) for row in sheet.iter_rows(max_row=ROWS_ABOVE_HEADER, values_only=True)]
        strengths = [header_strength(cells) for cells in top]
        if any(strengths):
            found = True
            at = strengths.index(max(strengths))
            # A workbook's columns can't be misaligned, so cells to the right of the header are ignored.
            width = max(column for column, cell in enumerate(top[at], 1) if cell)
            place = f"{name}, sheet {sheet.title}"
            yield from read_rows(top[at][:width], _rows(sheet, place, at + 2, width), place)
        widest = max([widest, *top], key=len)
    if not found:
        raise no_abstract_column(name, widest)


def read_workbook(content: IO[bytes], name: str) -> Iterator[Paper | Skipped | Remark]:
    try:
        yield from _read_sheets(content, name)
    except _DAMAGE as error:
        raise InputError(f"{name} is a damaged workbook: {error}.", "Save it again as .xlsx.") from error
