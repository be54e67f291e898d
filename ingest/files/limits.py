"""The sizes past which a record or a file is refused. docs/libraries.md lists them."""

import io
from typing import IO

from kg.errors import InputError
from kg.files.reading import LONGEST_RECORD as LONGEST_RECORD
from kg.files.reading import MEGABYTE as MEGABYTE

LONGEST_ABSTRACT = 50_000  # characters
LONGEST_TITLE = 5_000

LARGEST_XML = 64 * MEGABYTE  # the Anthology's XML, which is not streamed
LARGEST_WORKBOOK = 512 * MEGABYTE  # unpacked
MOST_ROWS = 1_048_576  # in a sheet, as in Excel
MOST_COLUMNS = 16_384
MOST_SPANNED_ROWS = 4_000_000  # in all of a workbook's tables, with the gaps that openpyxl fills in
MOST_SPANNED_CELLS = 250_000_000
MOST_EMPTY_CELLS = 2_000_000  # in a workbook, beyond the allowance below
EMPTY_CELLS_PER_FILLED = 20

LARGEST_PDF = 256 * MEGABYTE
PDF_PAGES = 3  # room for a repository's cover sheet and a title page
PDF_SECONDS = 30


def read_whole(content: IO[bytes], name: str, limit: int) -> io.BytesIO:
    whole = content.read(limit + 1)
    if len(whole) > limit:
        raise InputError(f"{name} is over the limit of {limit // MEGABYTE} MB for its format.", "Split it.")
    return io.BytesIO(whole)
