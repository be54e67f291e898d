"""A paper's PDF: `glyphs` makes lines of its pages, in which `abstract` and `masthead` find the fields."""

from ingest.files.formats.pdf.reading import read_pdf

__all__ = ["read_pdf"]
