"""Choosing a file's reader: by its suffix where the content fits that, and otherwise by the content."""

import io
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import PurePath

from ingest.files.formats import tagged
from ingest.files.formats.bibtex import ENTRY_START, read_bibtex
from ingest.files.formats.delimited import find_header, other_columns, read_delimited
from ingest.files.formats.json_records import read_json
from ingest.files.formats.pdf import read_pdf
from ingest.files.formats.prose import read_prose
from ingest.files.formats.refusals import EXPORT_AGAIN, refuse_unless_prose
from ingest.files.formats.tables import no_abstract_column
from ingest.files.formats.xml_records import read_xml
from ingest.files.limits import LARGEST_XML, read_whole
from ingest.files.records.papers import Remark
from kg.errors import InputError
from kg.files.json_records import is_json_lines
from kg.files.reading import Text
from kg.records import Paper, Skipped

Entries = Iterator[Paper | Skipped | Remark]
# A reader's entries, or None where the text is not in its format.
Attempt = Callable[[Text], Entries | None]

_PACKED = re.compile(r"\.(?:gz|bz2|xz|zst)$")
_OTHER_FILES = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    b"SQLite format": "a database",
    b"{\\rtf": "an RTF document",
}
_JSON_START = re.compile(r"\s*(?:\{(?![\w ]+\}:)|\[\s*[\[{\]\"n])")
_XML_START = re.compile(
    r"\s*<(?:\?xml|!--|!DOCTYPE|(?:collection|html|feed|xml|records|PubmedArticle(?:Set)?)\b)", re.IGNORECASE
)
_XML_ROOT = re.compile(r"<!--.*?-->|<([A-Za-z][\w:.-]*)", re.DOTALL)


def _json(text: Text) -> Entries | None:
    return read_json(text) if _JSON_START.match(text.head) else None


def _json_after_other_lines(text: Text) -> Entries | None:
    return read_json(text) if is_json_lines(text.head) else None


def _bibtex(text: Text) -> Entries | None:
    return read_bibtex(text) if ENTRY_START.search(text.head) else None


def _tagged(text: Text) -> Entries | None:
    dialect = next((dialect for dialect in tagged.DIALECTS if dialect.opens(text.head)), None)
    return tagged.read_tagged(text, dialect) if dialect else None


def _table(text: Text, *, fewest_columns: int = 2, on_first_line: bool = False) -> Entries | None:
    header = find_header(text.head)
    if header and len(header.cells) >= fewest_columns and (header.line == 1 or not on_first_line):
        return read_delimited(text, header)
    return None


_TABLES = (".csv", ".tsv", ".tab")
_BY_SUFFIX: dict[str, Attempt] = {
    **dict.fromkeys((".bib", ".bibtex"), _bibtex),
    **dict.fromkeys((".ris", ".ciw", ".nbib", ".medline", ".enw"), _tagged),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), _json),
    **dict.fromkeys(_TABLES, partial(_table, fewest_columns=1)),
}
# A table that starts with its header comes early, since its cells may hold whole BibTeX entries.
_BY_CONTENT: tuple[Attempt, ...] = (
    _json,
    partial(_table, on_first_line=True),
    _tagged,
    _bibtex,
    _json_after_other_lines,
    _table,
)
_STRUCTURED = frozenset({*_BY_SUFFIX, ".xml", ".xlsx", ".pdf"})


def _suffix(name: str) -> str:
    return PurePath(_PACKED.sub("", name.lower())).suffix


def is_library_file(name: str) -> bool:
    return _suffix(name) in _STRUCTURED or _suffix(name) == ".txt" or name.endswith(".gz")


def _read_text(text: Text) -> Entries:
    head, suffix = text.head, _suffix(text.name)
    if not head.strip():
        return read_prose(text)
    by_suffix = [_BY_SUFFIX[suffix]] if suffix in _BY_SUFFIX and not _JSON_START.match(head) else []
    for attempt in (*by_suffix, *_BY_CONTENT):
        if entries := attempt(text):
            return entries
    if suffix in _TABLES:
        raise no_abstract_column(text.name, other_columns(head) or [head.strip().partition("\n")[0]])
    refuse_unless_prose(head, text.name)
    if columns := other_columns(head):
        raise no_abstract_column(text.name, columns)
    if suffix in _STRUCTURED:
        start = head.lstrip().partition("\n")[0][:60]
        raise InputError(
            f"{text.name} holds no records of the kind that {suffix} files have: it starts with {start!r}.",
            "Remove any lines above the first record, or export the library again.",
        )
    return read_prose(text)


def _read_markup(content: io.BufferedReader, text: Text) -> Entries:
    root = next((tag[1] for tag in _XML_ROOT.finditer(text.head) if tag[1]), "")
    if root == "collection":
        from ingest.anthology.parse import read_collection  # its package imports the HTTP client

        return read_collection(read_whole(content, text.name, LARGEST_XML), text.name)
    if root.startswith("Pubmed") or (root in ("xml", "records") and "<records" in text.head):
        return read_xml(text)
    kind = "a web page" if root.lower() == "html" else f"XML with the root <{root}>"
    raise InputError(f"{text.name} is {kind}, not PubMed's, EndNote's or the Anthology's XML.", EXPORT_AGAIN)


def read_content(content: io.BufferedReader, name: str) -> Entries:
    """The records in a file's unpacked bytes."""
    start = content.peek()[:1024]
    if start.startswith(b"%PDF") or (_suffix(name) == ".pdf" and (b"%PDF" in start or not start)):
        yield read_pdf(content, name)
    elif start.startswith(b"PK\x03\x04"):
        from ingest.files.formats.workbook import read_workbook  # openpyxl is slow to import

        yield from read_workbook(content, name)
    elif start[257:262] == b"ustar":
        raise InputError(f"{name} is a tar archive.", "Unpack it, and name the folder.")
    elif kind := next((kind for magic, kind in _OTHER_FILES.items() if start.startswith(magic)), None):
        raise InputError(f"{name} is {kind}, which kgctl can't read.", EXPORT_AGAIN)
    else:
        # A stray byte must not cost the rest of a library.
        text = Text(content, name, errors="replace", legacy=True)
        yield from _read_markup(content, text) if _XML_START.match(text.head) else _read_text(text)
