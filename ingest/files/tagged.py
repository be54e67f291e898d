"""RIS and Web of Science's plain text, which both put a two-letter tag before each field."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rispy import RisParser, WokParser

from ingest.files.blocks import Block, gather
from ingest.files.papers import broken, to_paper, too_long
from ingest.files.streams import Text
from kg.records import Paper, Skipped


@dataclass(frozen=True)
class Dialect:
    source: str
    parser: type[RisParser]
    separator: str  # between a tag and its value
    tagged_line: re.Pattern[str]
    tags: dict[str, str]  # each field's tags, best first

    def tag_of(self, line: str) -> str | None:
        tagged = self.tagged_line.match(line)
        return tagged[1] if tagged else None

    def opens(self, head: str) -> bool:
        tags = [self.tag_of(line) for line in head.split("\n", 200)[:200]]
        return self.parser.START_TAG in tags and len(set(tags) - {None}) > 2


RIS = Dialect(
    "ris",
    RisParser,
    "  - ",
    re.compile(r"\s*([A-Z][A-Z0-9])\s{1,2}[-–](?:\s|$)"),  # web pages and editors swap spaces and dashes
    {
        "abstract": "AB N2",
        "title": "TI T1 CT",
        "id": "ID AN",
        "citation_key": "ID",
        "year": "PY Y1 DA",
        "url": "UR L2",
        "authors": "AU A1",
        "published_in": "T2 JF JO BT JA",
        "doi": "DO DI",
        "kind": "M3",
    },
)
WEB_OF_SCIENCE = Dialect(
    "web-of-science",
    WokParser,
    " ",
    re.compile(r"([A-Z][A-Z0-9])(?:[ \u00a0]|$)"),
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
)


def _standard_lines(block: Block, dialect: Dialect) -> Iterator[str]:
    """As the parser wants them: it knows one spacing, and drops a record that lacks its first or last tag."""
    yield f"{dialect.parser.START_TAG}{dialect.separator}"
    for line in block.lines:
        tagged = dialect.tagged_line.match(line)
        yield f"{tagged[1]}{dialect.separator}{line[tagged.end() :]}" if tagged else f"      {line}"
    yield f"ER{dialect.separator}"


def _paper(block: Block, dialect: Dialect, where: str) -> Paper | Skipped:
    tags = [dialect.parser.START_TAG, *" ".join(dialect.tags.values()).split()]
    parser = dialect.parser(
        mapping={tag: tag for tag in tags},
        list_tags=tags[1:],
        delimiter_tags_mapping={},
        skip_unknown_tags=True,
    )
    record = parser.parse_lines(_standard_lines(block, dialect))[0]
    fields: dict[str, object] = {}
    for field, names in dialect.tags.items():
        if values := next((record[tag] for tag in names.split() if any(record.get(tag, ()))), None):
            is_prose = field in ("abstract", "title", "published_in")
            fields[field] = values if field == "authors" else " ".join(values) if is_prose else values[0]
    if str(fields.get("citation_key")).isdigit():  # a row number
        del fields["citation_key"]
    return to_paper(fields, where, dialect.source)


def read_tagged(text: Text, dialect: Dialect) -> Iterator[Paper | Skipped]:
    ended = False

    def starts(_: str, line: str) -> bool:
        nonlocal ended
        tag = dialect.tag_of(line)
        is_start, ended = ended or tag == dialect.parser.START_TAG, tag == "ER"
        return is_start

    for block in gather(text.lines(), starts):
        where = text.where(block.first_line)
        tags = {dialect.tag_of(line) for line in block.lines} - {None, "FN", "VR", "EF"}
        if block.is_too_long:
            yield too_long(where)
        elif "ER" in tags and len(tags) > 1:
            yield _paper(block, dialect, where)
        elif dialect.parser.START_TAG in tags or "AB" in tags:
            yield broken(where, "the record has no closing ER line, so it may be cut short")
