"""A survey as a file. The writers need a hit for every paper, and leave none out."""

from collections.abc import Callable
from typing import TextIO

from queries.analysis.surveys.as_json import family_rows
from queries.analysis.surveys.exports.latex import write_latex
from queries.analysis.surveys.exports.markdown import write_markdown
from queries.analysis.surveys.records import Survey
from queries.exports import ExportFormat
from queries.exports.bibtex import CitationKeys, write_entries
from queries.exports.selection import joined
from queries.exports.spreadsheet import write_rows


def _write_csv(survey: Survey, out: TextIO) -> None:
    rows = [
        row | {"paper_ids": joined(row["paper_ids"]), "credit": " ".join(survey.credits)}
        for row in family_rows(survey)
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
