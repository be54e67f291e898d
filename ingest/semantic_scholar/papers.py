"""The service's records as papers. Any field may be null or absent."""

from collections.abc import Mapping

from ingest.files import clean_text
from ingest.files.authors import last_first
from ingest.screening import screen
from ingest.venues import short_venues
from kg.attribution import SEMANTIC_SCHOLAR
from kg.records import Paper, Skipped

UNREADABLE = "unreadable record from Semantic Scholar"


def _text(value: object) -> str:
    return clean_text(value) if isinstance(value, str) else ""


def _identifier(value: object) -> str | None:
    text = str(value).strip() if isinstance(value, str | int) else ""
    return text if text and text.isprintable() else None


def _venue_names(record: Mapping[str, object]) -> tuple[str, list[str]]:
    """The venue's full name, and its acronyms: "NeurIPS" and "ACM MM", but not "J Mach Learn Res"."""
    details = record.get("publicationVenue")
    details = details if isinstance(details, dict) else {}
    alternates = details.get("alternate_names")
    names = map(_text, [details.get("name"), *(alternates if isinstance(alternates, list) else ())])
    acronyms = [name for name in names if " " not in name or name.isupper()]
    return _text(record.get("venue")) or _text(details.get("name")), acronyms


def read_record(record: object, where: str, asked_ids: Mapping[str, str] | None = None) -> Paper | Skipped:
    """A record as a paper. `asked_ids`, the ids that were looked up, override its own possible aliases."""
    if not isinstance(record, dict):
        return Skipped(UNREADABLE, where)
    external = record.get("externalIds")
    ids = {**(external if isinstance(external, dict) else {}), **(asked_ids or {})}
    acl_id, doi = _identifier(ids.get("ACL")), _identifier(ids.get("DOI"))
    corpus_id = _identifier(ids.get("CorpusId") or record.get("corpusId"))
    own_hash = _identifier(record.get("paperId"))
    paper_id = acl_id or (corpus_id and f"CorpusId:{corpus_id}") or own_hash
    if not paper_id:
        return Skipped(UNREADABLE, where)
    authors, year = record.get("authors"), record.get("year")
    venue, acronyms = _venue_names(record)
    names = (
        [_text(each.get("name")) for each in authors if isinstance(each, dict)]
        if isinstance(authors, list)
        else []
    )
    # The service's name may be short and yet not the Anthology's, as "NAACL-HLT" is.
    venues = (*short_venues((), acl_id), *short_venues((venue, *acronyms), acl_id))
    paper = Paper(
        id=paper_id,
        abstract=_text(record.get("abstract")),
        title=_text(record.get("title")),
        year=year if isinstance(year, int) and 1000 <= year <= 9999 else None,
        url=_identifier(record.get("url"))
        or (own_hash and f"https://www.semanticscholar.org/paper/{own_hash}"),
        authors=tuple(filter(None, map(last_first, names))),
        venues=tuple(dict.fromkeys(venues)),
        published_in=venue or None,
        acl_id=acl_id,
        doi=doi and doi.lower(),
        arxiv_id=_identifier(ids.get("ArXiv")),
        source=SEMANTIC_SCHOLAR,
    )
    return screen(paper, paper_id)
