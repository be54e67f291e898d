"""From a record's fields, whatever its format, to a paper or the reason for skipping it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ingest.files.authors import last_first, split_authors
from ingest.files.cleaning.hyphens import rejoin_words
from ingest.files.cleaning.markup import clean_text
from ingest.files.cleaning.notices import without_notices
from ingest.files.cleaning.translations import english_part
from ingest.files.limits import LONGEST_ABSTRACT, LONGEST_RECORD, LONGEST_TITLE
from ingest.files.records.identifiers import find_acl_id, find_arxiv_id, find_doi
from ingest.files.records.retractions import is_retracted
from ingest.screening import RETRACTED, SNIPPET, is_english, is_snippet, screen
from ingest.venues import LONGEST_VENUE, short_venues
from kg.records import Paper, Skipped, text_hash

PUBMED = "pubmed"

BROKEN = "unreadable record"
TOO_LONG = "over a size limit"

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_EMPTY_CELLS = frozenset(
    {"NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "-", "[No abstract available]"}
)
_YEAR = re.compile(r"(?<![0-9])([12])[,.' \u00a0\u202f’]?((?<=1)[5-9][0-9]{2}|[01][0-9]{2})(?![0-9])")
_FOUR_DIGIT_YEAR = re.compile(r"(?<![0-9])(1[5-9][0-9]{2}|2[01][0-9]{2})(?:[01][0-9][0-3][0-9])?(?![0-9])")


@dataclass(frozen=True, slots=True)
class Remark:
    """A warning about a whole file, whose records still load."""

    message: str


def broken(where: str, cause: str) -> Skipped:
    return Skipped(BROKEN, f"{where}: {cause}")


def too_long(where: str, what: str = "record", limit: int = LONGEST_RECORD) -> Skipped:
    return Skipped(TOO_LONG, f"{where}: the {what} has over {limit:,} characters")


def storable(text: str) -> str:
    """The text with NUL and lone surrogates replaced by U+FFFD, which keeps all offsets."""
    return _UNSTORABLE.sub("\ufffd", text)


def _scalar(value: object) -> str:
    if isinstance(value, str):
        return "" if value.strip() in _EMPTY_CELLS else value.strip()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None or isinstance(value, list | dict | bool) else str(value)


def _year(text: str) -> int | None:
    if found := _FOUR_DIGIT_YEAR.search(text):
        return int(found[1])
    grouped = _YEAR.match(text)  # "2,021": a spreadsheet took the year for an amount
    return int(grouped[1] + grouped[2]) if grouped else None


def _authors(given: object, clean: Callable[[str], str]) -> tuple[str, ...]:
    if isinstance(given, list):
        names = [clean(_scalar(name)) for name in given]
    else:
        names = split_authors(clean(_scalar(given))) if given else []
    return tuple(filter(None, map(last_first, names)))


def _texts(given: object) -> list[str]:
    return [storable(_scalar(each)) for each in (given if isinstance(given, list) else [given])]


def _without_translation(abstract: str) -> str:
    """Cut a trailing translation if the abstract would be skipped as not English. Offsets stay valid."""
    english = abstract if is_english(abstract) else english_part(abstract)
    return english if abstract.startswith(english) else abstract


def to_paper(
    fields: Mapping[str, object],
    where: str,
    source: str,
    clean: Callable[[str], str] = clean_text,
    *,
    verbatim: bool = False,
) -> Paper | Skipped:
    """`fields` has the keys of `fields.py`. `clean` removes the format's markup; `verbatim` stops there."""

    def text(name: str) -> str:
        return storable(_scalar(fields[name])) if name in fields else ""

    title, abstract = _scalar(fields.get("title")), fields.get("abstract", "")
    if not isinstance(abstract, str):
        return broken(where, "the abstract is not a text")
    if len(abstract) > LONGEST_ABSTRACT:
        return too_long(where, "abstract", LONGEST_ABSTRACT)
    if len(title) > LONGEST_TITLE:
        return too_long(where, "title", LONGEST_TITLE)
    abstract = "" if abstract in _EMPTY_CELLS else abstract
    if verbatim:
        title, abstract = clean(title), _without_translation(clean(abstract))
    else:
        title = clean(rejoin_words(title))
        if source == PUBMED:  # it ends every title with a full stop
            title = re.sub(r"(?<!\.\w)(?<!\.)\.$", "", title)
            title = re.sub(r"^\[([^\[\]]+)\]$", r"\1", title)  # and brackets those that it translated
        abstract = english_part(without_notices(clean(rejoin_words(abstract))))
    url, venue = text("url"), text("venues")
    published_in = text("published_in") or (venue if len(venue) > LONGEST_VENUE else "")
    doi = find_doi(text("doi"), url, text("notes"))
    links = f"{url}\n{doi or ''}"
    acl_id = find_acl_id(text("acl_id"), links)
    arxiv_id = find_arxiv_id(text("arxiv_id"), f"{links}\n{published_in}", text("notes"))
    paper = Paper(
        id=text("id") or text("citation_key") or acl_id or doi or arxiv_id or text_hash(title, abstract),
        title=title,
        abstract=abstract,
        year=_year(text("year")),
        url=url or None,
        authors=_authors(fields.get("authors"), clean),
        venues=short_venues(_texts(fields.get("venues")), acl_id),
        published_in=clean(published_in[:LONGEST_TITLE]) or None,
        acl_id=acl_id,
        doi=doi,
        arxiv_id=arxiv_id,
        citation_key=text("citation_key") or None,
        source=source,
    )
    if is_retracted(title, abstract, text("kind"), fields.get("retracted")):
        return Skipped(RETRACTED, where, paper)
    if is_snippet(abstract):
        return Skipped(SNIPPET, where, paper)
    return screen(paper, where)
