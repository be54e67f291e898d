"""Rows of cells as papers, whether they come from CSV, TSV or a workbook."""

import ast
import warnings
from collections.abc import Iterable, Iterator, Sequence

from ingest.files.formats.json_shapes import author_name, from_inverted_index
from ingest.files.records.fields import locate_fields, named_fields
from ingest.files.records.papers import Remark, broken, to_paper
from kg.errors import InputError
from kg.records import Paper, Skipped

ROWS_ABOVE_HEADER = 50
_LONGEST_LITERAL = 200_000

_SOURCES = {"abstract note": "zotero", "eid": "scopus", "ut": "web-of-science", "ieee terms": "ieee"}


def header_strength(cells: Sequence[str]) -> int:
    """How many fields a row names, if the abstract is one of them. A lone "Summary" is a heading."""
    fields = {field for field, _ in locate_fields(tuple(cells))}
    is_heading = len(fields) == 1 and "abstract" not in "".join(cells).lower()
    return len(fields) if fields & {"abstract", "inverted_index"} and not is_heading else 0


def no_abstract_column(name: str, cells: Sequence[str]) -> InputError:
    shown = ", ".join(filter(None, cells))[:300]
    return InputError(
        f"{name} has no abstract column" + (f"; its columns are: {shown}." if shown else "."),
        "Export it with abstracts, or name that column 'abstract'.",
    )


def _literal(cell: object) -> object:
    """The list or dict that pandas or a JSON writer put in a cell, or else the cell."""
    if not (isinstance(cell, str) and cell.startswith(("[", "{")) and len(cell) <= _LONGEST_LITERAL):
        return cell
    try:
        with warnings.catch_warnings(action="ignore"):  # about JSON's escapes
            value: object = ast.literal_eval(cell)
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        return cell
    return value


def _fields(columns: Sequence[str], cells: Sequence[str]) -> dict[str, object]:
    fields = named_fields(columns, cells)
    if isinstance(authors := _literal(fields.get("authors")), list):
        fields["authors"] = [author_name(author) for author in authors]
    if isinstance(venues := _literal(fields.get("venues")), list):
        fields["venues"] = venues
    if "abstract" not in fields:
        fields["abstract"] = from_inverted_index(_literal(fields.get("inverted_index")))
    return fields


def read_rows(
    header: Sequence[str], rows: Iterable[tuple[str, Sequence[str]] | Skipped], place: str
) -> Iterator[Paper | Skipped | Remark]:
    """The papers in a table. Each of `rows` is a location for messages, and the row's cells."""
    names = tuple(cell.strip() for cell in header)
    if "title" not in dict(locate_fields(names)):
        yield Remark(
            f"{place} has no title column, so its papers have no titles. If one of these holds them, name it"
            f" 'title': {', '.join(filter(None, names))[:300]}."
        )
    source = next((_SOURCES[name.lower()] for name in names if name.lower() in _SOURCES), "table")
    # In Web of Science's tables, ID holds keywords.
    columns = tuple("" if source == "web-of-science" and name.lower() == "id" else name for name in names)
    for row in rows:
        if isinstance(row, Skipped):
            yield row
            continue
        where, cells = row[0], tuple(cell.strip() for cell in row[1])
        surplus = len(cells) - len(names)
        if source == "scopus" and surplus > 0 and any(cells[len(names) :]):
            # Scopus adds funding columns after the abstract as needed, so joined exports differ in width.
            after = dict(locate_fields(names)).get("abstract", 0) + 1
            cells = cells[:after] + cells[after + surplus :]
        if any(cells[len(names) :]):
            yield broken(where, f"the row has {len(cells)} cells, and the header {len(names)}")
        elif any(cells) and cells != names:
            yield to_paper(_fields(columns, cells), where, source)
