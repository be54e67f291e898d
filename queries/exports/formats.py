"""The formats, their file suffixes and their writers."""

from enum import StrEnum
from pathlib import PurePath
from typing import TextIO

from kg.errors import InputError
from queries.exports.bibtex import write_bibtex
from queries.exports.graphml import write_graphml
from queries.exports.json_lines import write_json_lines
from queries.exports.latex import write_latex
from queries.exports.markdown import write_markdown
from queries.exports.selection import Selection
from queries.exports.spreadsheet import write_csv


class ExportFormat(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"
    MARKDOWN = "markdown"
    LATEX = "latex"
    BIBTEX = "bibtex"
    GRAPHML = "graphml"

    @property
    def suffix(self) -> str:
        return {"markdown": ".md", "latex": ".tex", "bibtex": ".bib"}.get(self.value, f".{self.value}")

    @classmethod
    def named(cls, name: str) -> "ExportFormat":
        """By its name or its suffix."""
        for each in cls:
            if name.lower().lstrip(".") in (each.value, each.suffix[1:]):
                return each
        raise InputError(
            f"There is no export format {name!r}.", f"Give --format with one of {', '.join(cls)}."
        )

    @classmethod
    def of_file(cls, path: PurePath) -> "ExportFormat":
        suffix = PurePath(path.name.removesuffix(".gz")).suffix
        return cls.named(suffix) if suffix else cls.JSONL


_WRITERS = {
    ExportFormat.JSONL: write_json_lines,
    ExportFormat.CSV: write_csv,
    ExportFormat.MARKDOWN: write_markdown,
    ExportFormat.LATEX: write_latex,
    ExportFormat.BIBTEX: write_bibtex,
    ExportFormat.GRAPHML: write_graphml,
}


def write_export(selection: Selection, format: ExportFormat, out: TextIO) -> None:
    _WRITERS[format](selection, out)
