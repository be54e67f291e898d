"""BibTeX and BibLaTeX, an entry at a time."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from bibtexparser import model
from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import split_multiple_persons_names

from ingest.files.cleaning.markup import clean_text
from ingest.files.formats.blocks import gather
from ingest.files.limits import LONGEST_RECORD
from ingest.files.records.fields import named_fields
from ingest.files.records.papers import broken, to_paper, too_long
from ingest.text import tex_to_text
from kg.files.reading import Text
from kg.records import Paper, Skipped

ENTRY_START = re.compile(r"^[ \t]*@[ \t]*[A-Za-z]+[ \t]*[{(]", re.MULTILINE)

_MARK = re.compile(r'(?<!\\)[{}"#]')
_FIELD = re.compile(r'^\s*,?\s*\w+\s*=\s*[{"]', re.MULTILINE)
# Scopus makes keys of authors' names, with any commas and spaces in them.
_ODD_KEY = re.compile(r"\A(\s*@\w+\s*\{)([^=\n{}]+,[^=\n{},]+?)(?=,\s*\w+\s*=)")
_INHERITED = ("year", "date", "booktitle", "journal", "journaltitle")
_LETTER_MACRO = re.compile(r"\\[cvukrHdb] [a-zA-Z]|\\[oOlLij](?![a-zA-Z])(?:\{\}| )?")
_MENDELEY_ESCAPE = re.compile(r"\{\\([$_^])(?:\{\})?\}")
# Zotero escapes the TeX and HTML in an abstract, so they show only once the escapes are gone.
_ESCAPED_MARKUP = re.compile(r"\\(?:textless|\$)|\uf8f2")
# Escaped braces and backslashes are text, and wait as private-use characters while the TeX is converted.
_OPEN, _CLOSE, _BACKSLASH = "\uf8f0", "\uf8f1", "\uf8f2"
_UNGROUP = str.maketrans({"{": None, "}": None, _OPEN: "{", _CLOSE: "}", _BACKSLASH: "\\"})
_TYPOGRAPHY = (("---", "—"), ("--", "–"), ("``", "“"), ("''", "”"), ("\\ ", " "), ("\\,", " "))

# The parser also logs each broken entry, which would reach stderr without its file and line.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())


def _prose(tex: str) -> str:
    """Abstracts in .bib files are never typeset, so they mix TeX with a bare %, $ or ~."""
    tex = re.sub(r"\{\\textbackslash\}|\\textbackslash\b(?:\{\}| )?", _BACKSLASH, tex)
    tex = _MENDELEY_ESCAPE.sub(r"\1", tex).replace("$\\backslash$", "\\")
    tex = tex.replace("\\backslash{\\%}", "\\%").replace("\\backslash", "\\")
    tex = re.sub(r"\\\{|\\textbraceleft\b", _OPEN, re.sub(r"\\\}|\\textbraceright\b", _CLOSE, tex))
    tex = re.sub(r"(?<=[\w.])~(?=[\w\\(])", " ", tex)
    text = clean_text(_LETTER_MACRO.sub(lambda letter: tex_to_text(letter[0]), tex))
    for typed, meant in _TYPOGRAPHY:
        text = text.replace(typed, meant)
    text = " ".join(text.translate(_UNGROUP).split())
    return clean_text(text) if _ESCAPED_MARKUP.search(tex) else text


def _pieces(raw: str) -> Iterator[str]:
    """Split a field's value at BibTeX's concatenation operator, #."""
    depth, start, quoted = 0, 0, False
    for mark in _MARK.finditer(raw):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        if depth == 0 and mark[0] == '"':
            quoted = not quoted
        if depth == 0 and not quoted:
            yield raw[start : mark.end()].strip().removesuffix("#").strip()
            start = mark.end()
    yield raw[start:].strip()


def _value(raw: str, strings: Mapping[str, str]) -> str:
    value = ""
    for piece in filter(None, _pieces(raw)):
        if piece[0] + piece[-1] in ("{}", '""'):
            value += piece[1:-1]
        elif re.search(r'[={}"]', piece):
            raise ValueError(f"a comma, brace or quote is missing near {' '.join(piece.split())[:40]!r}")
        else:
            value += strings.get(piece.lower(), piece)
        if len(value) > LONGEST_RECORD:
            raise ValueError(f"its @string abbreviations add up to over {LONGEST_RECORD:,} characters")
    return value


@dataclass(frozen=True, slots=True)
class _BibEntry:
    key: str
    values: dict[str, str]
    where: str

    @property
    def parent(self) -> str:
        return self.values.get("crossref", "").strip().lower()

    def bequest(self) -> dict[str, str]:
        """What the entries that name this one in `crossref` inherit. Its DOI is not theirs."""
        inherited = {name: self.values[name] for name in _INHERITED if self.values.get(name)}
        return {"booktitle": self.values.get("title", "")} | inherited


def _paper(entry: _BibEntry, inherited: Mapping[str, str]) -> Paper | Skipped:
    values = dict(inherited) | {name: value for name, value in entry.values.items() if value}
    if (values.get("archiveprefix") or values.get("eprinttype") or "arxiv").lower() != "arxiv":
        values.pop("eprint", None)
    fields = named_fields(values, values.values())
    for name in {"doi", "url", "arxiv_id"}.intersection(fields):
        fields[name] = re.sub(r"\\url|[\\{}]", "", str(fields[name]))
    names = split_multiple_persons_names(" ".join(values.get("author", "").split()))
    fields |= {"id": entry.key, "citation_key": entry.key, "authors": [n for n in names if n != "others"]}
    return to_paper(fields, entry.where, "bibtex", clean=_prose)


def _without_comments(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    after_number = False
    for number, line in lines:
        # A leading % after a line that ends in a digit is a per cent sign, not a comment.
        is_comment = line.lstrip().startswith("%") and not after_number
        if not is_comment:
            yield number, line
        after_number = not is_comment and line.rstrip()[-1:].isdigit()


def _read_block(source: str, strings: dict[str, str], where: str) -> Iterator[_BibEntry | Skipped]:
    source = _ODD_KEY.sub(lambda start: start[1] + re.sub(r"[,\s]", "", start[2]), source)
    blocks = parse_string(source, parse_stack=[]).blocks
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if isinstance(block, model.DuplicateBlockKeyBlock | model.DuplicateFieldKeyBlock):
            block = block.ignore_error_block or block
        try:
            if isinstance(block, model.String):
                strings[block.key.lower()] = _value(block.value, strings)
            elif isinstance(block, model.ParsingFailedBlock):
                cause = getattr(block.error, "abort_reason", str(block.error))
                is_open = cause.startswith("Unexpected")
                raise ValueError("a brace or quote is never closed" if is_open else cause.rstrip(". "))
            elif isinstance(block, model.Entry):
                if isinstance(following, model.ImplicitComment) and _FIELD.search(following.comment):
                    raise ValueError("a stray } ends the entry before its last fields")
                values = {field.key.lower(): _value(field.value, strings) for field in reversed(block.fields)}
                yield _BibEntry(block.key, values, where)
        except ValueError as error:
            yield broken(where, str(error))


def _entries(text: Text) -> Iterator[_BibEntry | Skipped]:
    strings: dict[str, str] = {}
    for block in gather(_without_comments(text.lines()), lambda _, line: re.match(r"\s*@\w+\s*[{(]", line)):
        where = text.where(block.first_line)
        if block.is_too_long:
            yield too_long(where)
        else:
            yield from _read_block("".join(block.lines), strings, where)


def read_bibtex(text: Text) -> Iterator[Paper | Skipped]:
    """An entry with a `crossref` waits for its parent, which BibTeX wants further down the file."""
    parents: dict[str, dict[str, str]] = {}
    waiting: dict[str, list[_BibEntry]] = {}
    for entry in _entries(text):
        if isinstance(entry, Skipped):
            yield entry
            continue
        key = entry.key.lower()
        if entry.parent and entry.parent not in parents:
            waiting.setdefault(entry.parent, []).append(entry)
            continue
        yield _paper(entry, parents.get(entry.parent, {}))
        if key in waiting or "editor" in entry.values or "author" not in entry.values:
            parents[key] = entry.bequest()
        yield from (_paper(child, parents[key]) for child in waiting.pop(key, ()))
    yield from (_paper(orphan, {}) for orphans in waiting.values() for orphan in orphans)
