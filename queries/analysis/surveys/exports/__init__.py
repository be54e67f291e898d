"""A survey as a file. The writers cite every hit that it carries."""

from collections.abc import Callable, Iterable
from itertools import zip_longest
from typing import TextIO

from queries.analysis.surveys.as_json import family_rows
from queries.analysis.surveys.exports.latex import write_latex
from queries.analysis.surveys.exports.markdown import write_markdown
from queries.analysis.surveys.records import Survey
from queries.exports import ExportFormat
from queries.exports.bibtex import CitationKeys, write_entries
from queries.exports.selection import joined
from queries.exports.spreadsheet import write_rows

_LONGEST_CELL = 32_000  # characters; Excel spills one of over 32,767 into the next row


def _id_cells(paper_ids: Iterable[str]) -> list[str]:
    cells: list[list[str]] = []
    room = 0
    for each in paper_ids:
        if room < len(each):
            cells.append([])
            room = _LONGEST_CELL
        cells[-1].append(each)
        room -= len(each) + len("; ")
    return [joined(cell) for cell in cells]


def _write_csv(survey: Survey, out: TextIO) -> None:
    ids = [_id_cells(family.paper_ids) for family in survey.families]
    further = [f"paper_ids_{number}" for number in range(2, max(map(len, ids), default=0) + 1)]
    rows = [
        row
        | {"paper_ids": first, "credit": " ".join(survey.credits)}
        | dict(zip_longest(further, rest, fillvalue=""))
        for row, (first, *rest) in zip(family_rows(survey), ids, strict=True)
    ]
    write_rows([rows[0] if rows else ("family", "area", "papers"), *(row.values() for row in rows)], out)


def _write_bibtex(survey: Survey, out: TextIO) -> None:
    if credit := write_entries(survey.cited_papers(), CitationKeys(), out):
        out.write(f"% {credit}\n")


WRITERS: dict[ExportFormat, Callable[[Survey, TextIO], None]] = {
    ExportFormat.LATEX: write_latex,
    ExportFormat.MARKDOWN: write_markdown,
    ExportFormat.CSV: _write_csv,
    ExportFormat.BIBTEX: _write_bibtex,
}
