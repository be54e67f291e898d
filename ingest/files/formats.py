"""Telling a file's format from its content. Its name settles only what the content leaves open."""

import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import IO

from ingest.files.bibtex import ENTRY_START, read_bibtex
from ingest.files.delimited import find_header, other_columns, read_delimited
from ingest.files.json_files import is_json_lines, read_json, read_json_lines
from ingest.files.limits import LARGEST_XML
from ingest.files.prose import read_prose
from ingest.files.streams import Text, read_whole, unpacked
from ingest.files.tables import no_abstract_column
from ingest.files.tagged import RIS, WEB_OF_SCIENCE, read_tagged
from kg.errors import InputError
from kg.records import Paper, Skipped

_STRUCTURED = frozenset({".bib", ".bibtex", ".ris", ".ciw", ".json", ".jsonl", ".ndjson", ".xml", ".xlsx"})
_TABLES = frozenset({".csv", ".tsv", ".tab"})
LIBRARY_SUFFIXES = _STRUCTURED | _TABLES | {".txt"}

_EXPORT = "Export the library as BibTeX, RIS, CSL-JSON, CSV or xlsx, with abstracts."
_OTHER_FILES = {
    b"%PDF": "a PDF",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    b"SQLite format": "a database",
    b"{\\rtf": "an RTF document",
    b"\xfd7zXZ": "packed with xz",
    b"BZh9": "packed with bzip2",
    b"PMID- ": "in PubMed's own format",
    b"%0 ": "in EndNote's own format",
}
_JSON_START = re.compile(r"\s*(?:\{|\[\s*[\[{\]\"n])")
_XML_START = re.compile(r"\s*<(?:\?xml|!--|!DOCTYPE|collection\b|html\b)", re.IGNORECASE)


def suffix_of(name: str) -> str:
    return PurePath(name.lower().removesuffix(".gz")).suffix


def _read_text(text: Text) -> Iterator[Paper | Skipped]:
    head, suffix = text.head, suffix_of(text.name)
    if _JSON_START.match(head):
        return read_json_lines(text) if is_json_lines(head) else read_json(text)
    header = find_header(head)
    if header and len(header.cells) > 1 and (header.line == 1 or suffix in _TABLES):
        return read_delimited(text, header)  # first, since its cells may hold whole BibTeX entries
    if RIS.opens(head):
        return read_tagged(text, RIS)
    if WEB_OF_SCIENCE.opens(head):
        return read_tagged(text, WEB_OF_SCIENCE)
    if ENTRY_START.search(head):
        return read_bibtex(text)
    if is_json_lines(head):
        return read_json_lines(text)
    if header and (len(header.cells) > 1 or suffix in _TABLES):
        return read_delimited(text, header)
    if (columns := other_columns(head)) or (suffix in _TABLES and head.strip()):
        raise no_abstract_column(text.name, columns or [head.strip().partition("\n")[0]])
    if suffix in _STRUCTURED and head.strip():
        start = head.lstrip().partition("\n")[0][:60]
        raise InputError(
            f"{text.name} holds no records of the kind that {suffix} files have: it starts with {start!r}.",
            "Remove any lines above the first record, or export the library again.",
        )
    return read_prose(text)


def read_stream(stream: IO[bytes], name: str) -> Iterator[Paper | Skipped]:
    content = unpacked(stream, name)
    start = content.peek()[:512]
    if start.startswith(b"PK\x03\x04"):
        from ingest.files.workbook import read_workbook  # openpyxl is slow to import

        yield from read_workbook(content, name)
        return
    if start[257:262] == b"ustar":
        raise InputError(f"{name} is a tar archive.", "Unpack it, and name the folder.")
    if kind := next((kind for magic, kind in _OTHER_FILES.items() if start.startswith(magic)), None):
        raise InputError(f"{name} is {kind}, which kgctl can't read.", _EXPORT)
    text = Text(content, name)
    if _XML_START.match(text.head):
        from ingest.anthology.parse import read_collection  # its package imports the HTTP client

        yield from read_collection(read_whole(content, name, LARGEST_XML), name)
    else:
        yield from _read_text(text)
