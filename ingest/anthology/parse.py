"""Papers from one collection file of the Anthology, in either of its schemas."""

import re
from collections.abc import Callable, Iterator
from typing import IO

from lxml import etree

from ingest.screening import FRONT_MATTER, REMOVED, RETRACTED, screen
from ingest.text import plain_text, tex_to_text
from kg.attribution import ANTHOLOGY
from kg.errors import InputError
from kg.records import Paper, Skipped

SOURCE = ANTHOLOGY

VolumeFilter = Callable[[int | None, tuple[str, ...]], bool]


def anthology_id(collection: str, volume: str, paper: str) -> str:
    """`2021.acl-long.79` for new collections, `P18-1007` or `W05-0104` for old ones."""
    if collection[:1].isdigit():
        return f"{collection}-{volume}.{paper}"
    two_digit_volume = (
        collection.startswith("W") or collection == "C69" or (collection == "D19" and int(volume) >= 5)
    )
    if two_digit_volume:
        return f"{collection}-{int(volume):02d}{int(paper):02d}"
    return f"{collection}-{int(volume)}{int(paper):03d}"


def _flatten(element: etree._Element) -> str:
    if not isinstance(element.tag, str):  # a comment, or an entity that is left unexpanded
        return ""
    if element.tag == "tex-math":
        return tex_to_text(f"${element.text or ''}$")
    inner = (element.text or "") + "".join(_flatten(child) + (child.tail or "") for child in element)
    return f" {inner} " if element.tag == "par" else inner


def _text(parent: etree._Element, path: str) -> str:
    element = parent.find(path)
    text = "" if element is None else _flatten(element)
    return text if text.isascii() and text.isalnum() else plain_text(text)  # most are authors' plain names


def _read_volume(collection: str, volume: etree._Element, wanted: VolumeFilter) -> Iterator[Paper | Skipped]:
    digits = _text(volume, "meta/year")
    year = int(digits) if re.fullmatch(r"[0-9]{4}", digits) else None
    venues = tuple(venue.text.strip().lower() for venue in volume.iterfind("meta/venue") if venue.text)
    if not wanted(year, venues):
        return
    published_in = _text(volume, "meta/journal-title") or _text(volume, "meta/booktitle")
    for entry in volume.iterchildren("frontmatter", "paper"):
        acl_id = anthology_id(collection, volume.get("id", ""), entry.get("id", "0"))
        paper = Paper(
            id=acl_id,
            title=_text(entry, "title"),
            abstract=_text(entry, "abstract"),
            year=year,
            url=f"https://aclanthology.org/{acl_id}",
            authors=tuple(
                ", ".join(filter(None, (_text(author, "last"), _text(author, "first"))))
                for author in entry.iterfind("author")
            ),
            venues=venues,
            published_in=published_in or None,
            acl_id=acl_id,
            doi=_text(entry, "doi").lower() or None,
            citation_key=_text(entry, "bibkey") or None,
            source=SOURCE,
        )
        if entry.tag == "frontmatter" or entry.get("type") in ("frontmatter", "backmatter"):
            yield Skipped(FRONT_MATTER, acl_id, paper)
        elif entry.find("removed") is not None:
            yield Skipped(REMOVED, acl_id, paper)
        elif entry.find("retracted") is not None:
            yield Skipped(RETRACTED, acl_id, paper)
        else:
            yield screen(paper, acl_id)


def read_collection(
    stream: IO[bytes], name: str, wanted: VolumeFilter = lambda year, venues: True
) -> Iterator[Paper | Skipped]:
    """Every entry of a file's wanted volumes, as a paper or with the reason for skipping it."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False)
    try:
        root = etree.parse(stream, parser).getroot()
    except etree.XMLSyntaxError as error:
        raise InputError(f"{name} is not well-formed XML: {error.msg}.") from error
    collection = root.get("id")
    if root.tag != "collection" or not collection:
        raise InputError(f"{name} is not an Anthology file: its root is not a <collection> with an id.")
    for volume in root.iterfind("volume"):
        try:
            yield from _read_volume(collection, volume, wanted)
        except ValueError as error:
            raise InputError(f"{name} has a volume or paper whose id is not a number: {error}.") from error
