"""Formats that put a short tag before each field: RIS, Web of Science, MEDLINE, EndNote and RefWorks."""

import html
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ingest.files.formats.blocks import Block, gather
from ingest.files.records.identifiers import is_doi
from ingest.files.records.papers import PUBMED, broken, to_paper, too_long
from kg.files.reading import Text
from kg.records import Paper, Skipped

_LINES_TO_LOOK_AT = 200
_FILE_TAGS = frozenset({"FN", "VR", "EF"})  # Web of Science's header and footer


@dataclass(frozen=True)
class Dialect:
    source: str
    tagged_line: re.Pattern[str]
    first_tag: str
    # Each field's tags, best first. Tags joined by + are read together, in the file's order.
    tags: Mapping[str, str]
    last_tag: str | None = None

    def tag_of(self, line: str) -> str | None:
        tagged = self.tagged_line.match(line)
        return tagged[1] if tagged else None

    def opens(self, head: str) -> bool:
        tags = set(map(self.tag_of, head.split("\n", _LINES_TO_LOOK_AT)[:_LINES_TO_LOOK_AT]))
        known = set(re.split("[ +]", " ".join(self.tags.values()))) | {self.first_tag}
        return self.first_tag in tags and len(tags & known) > 1 and len(tags - {None}) > 2


RIS = Dialect(
    "ris",
    # Web pages and editors swap the spaces and dashes.
    re.compile(r"\s*([A-Z][A-Z0-9])(?:\s{1,3}[-–](?:\s|$)|(?<=ER)\s*-?\s*$)"),
    "TY",
    {
        "abstract": "AB N2",
        "title": "TI T1 CT",
        "id": "ID AN",
        "citation_key": "ID",
        "year": "PY Y1 DA",
        "url": "UR L2",
        "authors": "AU+A1",
        "published_in": "T2 JF JO BT JA",
        "doi": "DO DI L3 M3 N1",
        "kind": "M3+PT",
    },
    last_tag="ER",
)
WEB_OF_SCIENCE = Dialect(
    "web-of-science",
    re.compile(r"([A-Z][A-Z0-9])(?:[ \u00a0]|$)"),
    "PT",
    {
        "abstract": "AB",
        "title": "TI",
        "id": "UT",
        "year": "PY EA",
        "authors": "AF AU",
        "published_in": "SO",
        "doi": "DI",
        "kind": "DT",
    },
    last_tag="ER",
)
MEDLINE = Dialect(
    PUBMED,
    re.compile(r"([A-Z]{2,4})(?:(?<=[A-Z]{4})|\s{1,2})[-–](?:\s|$)"),
    "PMID",
    {
        "abstract": "AB OAB",
        "title": "TI BTI",
        "id": "PMID",
        "year": "DP DEP",
        "authors": "FAU AU CN",
        "published_in": "JT TA BTI",
        "doi": "LID AID",
        "retracted": "RIN",
        "kind": "PT",
    },
)
ENDNOTE = Dialect(
    "endnote",
    re.compile(r"(%[A-Z0-9!#$&()*+?@\[\]^~<>=])(?:[ \t\u00a0]|$)"),
    "%0",
    {
        "abstract": "%X",
        "title": "%T",
        "id": "%F %M",
        "citation_key": "%F",
        "year": "%D %8",
        "url": "%U",
        "authors": "%A",
        "published_in": "%J %B",
        "doi": "%R %1 %M",
        "kind": "%9",
    },
)
REFWORKS = Dialect(
    "refworks",
    re.compile(r"([A-Z][A-Z0-9])(?:[ \u00a0]|$)"),
    "RT",
    {
        "abstract": "AB",
        "title": "T1",
        "year": "YR FD",
        "url": "UL LK",
        "authors": "A1",
        "published_in": "JF T2 JO",
        "doi": "DO",
    },
)
# The stricter patterns come first: a MEDLINE record's "PT  - " line would pass for Web of Science's.
DIALECTS = (RIS, MEDLINE, ENDNOTE, REFWORKS, WEB_OF_SCIENCE)


def _tagged_values(block: Block, dialect: Dialect) -> list[tuple[str, str]]:
    """A line without a tag continues the value above it."""
    values: list[tuple[str, list[str]]] = []
    for line in block.lines:
        if tagged := dialect.tagged_line.match(line):
            values.append((tagged[1], [line[tagged.end() :].strip()]))
        elif values:
            values[-1][1].append(line.strip())
    return [(tag, "\n".join(lines).strip()) for tag, lines in values]


def _names(values: list[str], dialect: Dialect) -> list[str]:
    separator = ";" if dialect is MEDLINE else "[;\n]"
    names = [name.strip() for value in values for name in re.split(separator, html.unescape(value))]
    return [name for name in names if name]


def _paper(tagged: list[tuple[str, str]], dialect: Dialect, where: str) -> Paper | Skipped:
    fields: dict[str, object] = {}
    for field, choices in dialect.tags.items():
        for choice in choices.split():
            wanted = choice.split("+")
            found = [(tag, value) for tag, value in tagged if tag in wanted and value]
            values = [value for _, value in found if field != "doi" or is_doi(value)]
            if not values:
                continue
            if field == "authors":
                # Some exports list everyone under both tags.
                is_mixed = len({tag for tag, _ in found}) > 1
                fields[field] = _names(list(dict.fromkeys(values)) if is_mixed else values, dialect)
            elif field == "retracted":  # the value cites the notice
                fields[field] = True
            elif field in ("abstract", "title", "published_in", "kind"):
                fields[field] = "\n".join(dict.fromkeys(values))
            else:
                fields[field] = values[0].partition("\n")[0]
            break
    if str(fields.get("citation_key")).isdigit():  # a row number
        del fields["citation_key"]
    return to_paper(fields, where, dialect.source)


def read_tagged(text: Text, dialect: Dialect) -> Iterator[Paper | Skipped]:
    has_ended = has_first_tag = False

    def starts(_: str, line: str) -> bool:
        """Where records have a closing tag, their fields may come in any order."""
        nonlocal has_ended, has_first_tag
        tag = dialect.tag_of(line)
        is_first = tag == dialect.first_tag
        is_start = has_ended or (is_first and (has_first_tag or not dialect.last_tag))
        has_first_tag = is_first or (has_first_tag and not is_start)
        has_ended = tag is not None and tag == dialect.last_tag
        return is_start

    for block in gather(text.lines(), starts):
        where = text.where(block.first_line)
        tagged = _tagged_values(block, dialect)
        tags = {tag for tag, _ in tagged} - _FILE_TAGS
        if block.is_too_long:
            yield too_long(where)
        elif (dialect.last_tag or dialect.first_tag) in tags and len(tags) > 1:
            yield _paper(tagged, dialect, where)
        elif dialect.last_tag and (dialect.first_tag in tags or "AB" in tags):
            yield broken(where, "the record has no closing ER line, so it may be cut short")
        elif tags - {dialect.last_tag} and not dialect.last_tag:
            yield broken(where, "the record is cut short")
