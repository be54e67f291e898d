"""Excel workbooks: every sheet that has an abstract column."""

import warnings
import zipfile
import zlib
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO, Any

import openpyxl
from openpyxl.utils.escape import unescape

from ingest.files.limits import LARGEST_WORKBOOK, MEGABYTE
from ingest.files.streams import read_whole
from ingest.files.tables import ROWS_ABOVE_HEADER, header_strength, no_abstract_column, read_rows
from kg.errors import InputError
from kg.records import Paper, Skipped

# openpyxl lets through whatever its zip and XML layers raise.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(SyntaxError, LookupError, TypeError, ValueError),
)


def _cell(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else unescape(str(value))


def _open(content: IO[bytes], name: str) -> Any:
    whole = read_whole(content, name, LARGEST_WORKBOOK)
    with zipfile.ZipFile(whole) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(f"{name} is a zip archive, but no workbook.", "Unpack it, or save it as .xlsx.")
        if sum(member.file_size for member in archive.infolist()) > LARGEST_WORKBOOK:
            raise InputError(f"{name} unpacks to over {LARGEST_WORKBOOK // MEGABYTE} MB.", "Save it as CSV.")
    with warnings.catch_warnings(action="ignore"):  # about styles, which we don't read
        return openpyxl.load_workbook(whole, read_only=True, data_only=True, keep_links=False)


def _rows(sheet: Any, name: str) -> Iterator[tuple[str, list[str]]]:
    sheet.reset_dimensions()  # some programs state a wrong size, which would hide rows
    for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
        yield f"{name}, sheet {sheet.title}, row {number}", [_cell(value) for value in row]


def _read_sheets(content: IO[bytes], name: str) -> Iterator[Paper | Skipped]:
    found = False
    widest: list[str] = []
    for sheet in _open(content, name).worksheets:
        rows = _rows(sheet, name)
        top = list(islice(rows, ROWS_ABOVE_HEADER))
        strengths = [header_strength(cells) for _, cells in top]
        if any(strengths):
            found = True
            at = strengths.index(max(strengths))
            header = top[at][1]
            # Cells can't slip in a workbook, so one beside the table is only a remark.
            yield from read_rows(
                header, ((where, cells[: len(header)]) for where, cells in chain(top[at + 1 :], rows))
            )
        widest = max([widest, *(cells for _, cells in top)], key=len)
    if not found:
        raise no_abstract_column(name, widest)


def read_workbook(content: IO[bytes], name: str) -> Iterator[Paper | Skipped]:
    try:
        yield from _read_sheets(content, name)
    except _DAMAGE as error:
        raise InputError(f"{name} is a damaged workbook: {error}.", "Save it again as .xlsx.") from error
