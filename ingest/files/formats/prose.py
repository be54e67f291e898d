"""Plain text: an abstract a paragraph, each with an optional title line above it."""

import re
from collections.abc import Iterator

from ingest.files.formats.blocks import gather
from ingest.files.records.papers import to_paper, too_long
from kg.files.reading import Text
from kg.records import Paper, Skipped

_WIDEST_WRAPPED_LINE = 200
_MOST_WORDS_IN_A_TITLE = 25
_TITLE_LABEL = re.compile(r"\s*(?:#+ |title\s*:)\s*", re.IGNORECASE)
_ABSTRACT_LABEL = re.compile(r"\s*(?:#+ )?abstract\s*(?:[:.—]\s*|$)", re.IGNORECASE)


def _starts_paragraph(previous: str, line: str) -> bool:
    is_unwrapped_abstract = len(previous) > _WIDEST_WRAPPED_LINE and previous.rstrip().endswith(".")
    return previous.isspace() or is_unwrapped_abstract


def _opens_with_title(lines: list[str]) -> bool:
    first = lines[0].strip()
    if _TITLE_LABEL.match(first):
        return True
    if (
        first.endswith((".", ","))
        or len(first.split()) > _MOST_WORDS_IN_A_TITLE
        or _ABSTRACT_LABEL.match(first)
    ):
        return False
    if len(lines) == 1 or _ABSTRACT_LABEL.match(lines[1]):
        return True
    # A wrapped line would have had room for the next word.
    has_room = len(first) + len(lines[1].split()[0]) < 0.8 * max(map(len, lines[1:]))
    return has_room and not lines[1].lstrip()[0].islower()


def read_prose(text: Text) -> Iterator[Paper | Skipped]:
    title = where = ""
    for block in gather(text.lines(), _starts_paragraph):
        lines = block.lines
        if block.is_too_long:
            title = ""
            yield too_long(text.where(block.first_line))
            continue
        if _opens_with_title(lines):
            if title:
                yield to_paper({"title": title}, where, "text")
            title, lines, where = _TITLE_LABEL.sub("", lines[0], 1), lines[1:], text.where(block.first_line)
        elif not title:
            where = text.where(block.first_line)
        if lines and (label := _ABSTRACT_LABEL.match(lines[0])):
            lines = [lines[0][label.end() :], *lines[1:]]
        if abstract := "".join(lines).strip():
            yield to_paper({"title": title, "abstract": abstract}, where, "text")
            title = ""
    if title:
        yield to_paper({"title": title}, where, "text")
