"""PubMed's and EndNote's XML, a record at a time. Entities are never expanded or fetched."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from ingest.files.records.papers import PUBMED, broken, to_paper
from kg.errors import InputError
from kg.files.reading import Text
from kg.records import Paper, Skipped

_PUBMED_RECORDS = ("PubmedArticle", "PubmedBookArticle")
_BLOCK = 65_536
_DECLARATION = re.compile(r"\A\s*(?:<\?xml[^<>]*>)?")  # the encoding that it states is often stale
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")  # EndNote writes them, though XML forbids them


def _flatten(element: etree._Element) -> str:
    """Its text, with MathML left as markup for the cleaning that every format shares."""
    if not isinstance(element.tag, str):  # a comment, or an unexpanded entity
        return ""
    if etree.QName(element).localname in ("math", "sup"):
        return etree.tostring(element, encoding="unicode", with_tail=False)
    return (element.text or "") + "".join(_flatten(child) + (child.tail or "") for child in element)


def _all(record: etree._Element, path: str) -> list[str]:
    return [text for element in record.iterfind(path) if (text := _flatten(element).strip())]


def _first(record: etree._Element, *paths: str) -> str:
    return next((text for path in paths for text in _all(record, path)), "")


def _section(element: etree._Element) -> str:
    label = element.get("Label", "")
    return _flatten(element) if label in ("", "UNLABELLED") else f"{label}: {_flatten(element)}"


def _pubmed_author(author: etree._Element) -> str:
    last, first = _first(author, "LastName"), _first(author, "ForeName", "Initials")
    return f"{last}, {first}" if first else last or _first(author, "CollectiveName")


def _pubmed_fields(record: etree._Element) -> dict[str, object]:
    # Paths are exact, since the references and comments below a record have ids of their own.
    article = "MedlineCitation/Article" if record.tag == "PubmedArticle" else "BookDocument"
    sections = record.findall(f"{article}/Abstract/AbstractText") or record.findall(
        "*/OtherAbstract/AbstractText"
    )
    return {
        "id": _first(record, "*/PMID"),
        "title": _first(record, f"{article}/ArticleTitle", "*/Book/BookTitle"),
        "abstract": " ".join(map(_section, sections)),
        "year": _first(record, ".//PubDate/Year", ".//PubDate/MedlineDate", ".//ArticleDate/Year"),
        "authors": [_pubmed_author(author) for author in record.iterfind(f"{article}/AuthorList/Author")],
        "published_in": _first(record, f"{article}/Journal/Title", "*/Book/BookTitle"),
        "doi": _first(
            record, "*/ArticleIdList/ArticleId[@IdType='doi']", f"{article}/ELocationID[@EIdType='doi']"
        ),
        "kind": " ".join(_all(record, ".//PublicationType")),
        "retracted": record.find(".//CommentsCorrections[@RefType='RetractionIn']") is not None,
    }


def _endnote_fields(record: etree._Element) -> dict[str, object]:
    return {
        "title": _first(record, "titles/title"),
        "abstract": _first(record, "abstract").replace("\r", "\n"),
        "year": _first(record, "dates/year", "dates/pub-dates/date"),
        "authors": _all(record, "contributors/authors/author"),
        "published_in": _first(record, "titles/secondary-title", "periodical/full-title"),
        "doi": _first(record, "electronic-resource-num"),
        "url": _first(record, "urls/related-urls/url", "urls/web-urls/url"),
        "notes": _first(record, "notes"),
        "kind": _first(record, "work-type"),
    }


def _records(text: Text) -> Iterator[etree._Element]:
    parser: Any = etree.XMLPullParser(
        tag=(*_PUBMED_RECORDS, "record"), resolve_entities=False, no_network=True, load_dtd=False
    )
    block = _DECLARATION.sub("", text.read(_BLOCK))
    while block:
        try:
            parser.feed(_CONTROLS.sub(" ", block))
        finally:  # the records before a fault still count
            for _, record in parser.read_events():
                yield record
                record.clear()
                while record.getprevious() is not None:  # or memory would grow with the file
                    del record.getparent()[0]
        block = text.read(_BLOCK)
    parser.close()


def read_xml(text: Text) -> Iterator[Paper | Skipped]:
    name, number = text.name, 0
    try:
        for number, record in enumerate(_records(text), 1):
            where = f"{name}, record {number}"
            if record.tag in _PUBMED_RECORDS:
                yield to_paper(_pubmed_fields(record), where, PUBMED)
            else:
                yield to_paper(_endnote_fields(record), where, "endnote")
    except etree.XMLSyntaxError as error:
        if not number:
            raise InputError(f"{name} is not well-formed XML: {error.msg}.", "Export it again.") from error
        cause = f"the XML is not well-formed ({error.msg}); nothing after it could be read"
        yield broken(f"{name}, record {number + 1}", cause)
