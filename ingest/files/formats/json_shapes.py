"""The shapes in which scholarly services and citation managers give a paper as JSON."""

import re
from datetime import UTC, datetime
from typing import Any

from ingest.files.records.fields import named_fields
from kg.attribution import SEMANTIC_SCHOLAR
from kg.serialise import Json

_CSL_KEYS = frozenset({"issued", "container-title", "citation-key", "accessed"})
_FIRST_TIMESTAMP, _LAST_TIMESTAMP = 1e11, 7e12  # milliseconds, in 1973 and 2191


def _within(value: Any, *path: str | int) -> Any:
    """The value at a path, or None where the record has another shape."""
    try:
        for step in path:
            value = value[step]
    except (KeyError, IndexError, TypeError):
        return None
    return value


def author_name(author: Any) -> Any:
    if isinstance(author, list):  # arXiv: last, first, suffix
        return ", ".join(part for part in author[:2] if part and isinstance(part, str))
    if not isinstance(author, dict):
        return author
    parts = {key: part for key, part in author.items() if isinstance(part, str)}
    last = f"{parts.get('non-dropping-particle', '')} {parts.get('family') or parts.get('last', '')}".strip()
    whole = parts.get("name") or parts.get("literal")
    return whole or author_name([last, parts.get("given") or parts.get("first")])


def _arxiv_fields(record: Json) -> Json:
    return {
        "arxiv_id": record.get("id"),
        "url": f"https://arxiv.org/abs/{record.get('id')}",
        "authors": record.get("authors_parsed"),
        "year": _within(record, "versions", 0, "created"),
        "published_in": record.get("journal-ref"),
    }


def _semantic_scholar_fields(record: Json) -> Json:
    ids = (
        record.get("externalIds")
        or record.get("externalids")
        or _within(record, "openaccessinfo", "externalids")
    )
    corpus_id = record.get("corpusid") or record.get("corpusId") or _within(ids, "CorpusId")
    return {
        "id": corpus_id and f"CorpusId:{corpus_id}",
        "url": record.get("url") or (corpus_id and f"https://api.semanticscholar.org/CorpusId:{corpus_id}"),
        "doi": _within(ids, "DOI"),
        "acl_id": _within(ids, "ACL"),
        "arxiv_id": _within(ids, "ArXiv"),
        "published_in": _within(record, "journal", "name"),
    }


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _number(value: Any) -> float:
    """A whole number, which a data frame may have made a float or a text; 0 if it is none."""
    return float(value) if re.fullmatch(r"[0-9]{1,15}(?:\.0)?", str(value)) else 0


def _csl_fields(record: Json) -> Json:
    """Crossref's works are CSL-JSON with a few more keys."""
    issued, key = record.get("issued"), record.get("id")
    dates = (issued, *map(record.get, ("published", "published-print", "published-online", "created")))
    is_key = isinstance(key, str) and re.fullmatch(r"[^\W\d][^\s/]*", key)  # Zotero's own ids are links
    updates = _listed(record.get("updated-by")) + _listed(record.get("update-to"))
    title, subtitle = _within(_listed(record.get("title")), 0), _within(_listed(record.get("subtitle")), 0)
    return {
        "title": title and subtitle and f"{title}: {subtitle}",
        "year": next(filter(None, (_within(date, "date-parts", 0, 0) for date in dates)), None)
        or _within(issued, "raw")
        or _within(issued, "literal"),
        "citation_key": record.get("citation-key") or (key if is_key else None),
        "arxiv_id": record.get("number") if record.get("publisher") == "arXiv" else None,
        "retracted": any(_within(update, "type") in ("retraction", "withdrawal") for update in updates),
    }


def from_inverted_index(index: Any) -> str:
    """OpenAlex gives each word of an abstract with the positions at which it stands."""
    words = index.items() if isinstance(index, dict) else ()
    placed = [(_number(at), word) for word, places in words for at in _listed(places)]
    return " ".join(word for _, word in sorted(placed))


def _openalex_fields(record: Json) -> Json:
    location = record.get("primary_location")
    return {
        "abstract": from_inverted_index(record.get("abstract_inverted_index")),
        "authors": [
            _within(each, "author", "display_name") or _within(each, "raw_author_name")
            for each in _listed(record.get("authorships"))
        ],
        "published_in": _within(location, "source", "display_name")
        or _within(record, "host_venue", "display_name"),
        "url": _within(location, "landing_page_url"),
    }


def _openreview_fields(record: Json) -> Json:
    """The fields of an OpenReview note. API version 2 wraps each value, and version 1 doesn't."""
    content = {
        key: _within(value, "value") if isinstance(value, dict) else value
        for key, value in record["content"].items()
    }
    fields = named_fields(content, content.values())
    if "abstract" not in content:  # a review's summary is not an abstract
        fields.pop("abstract", None)
    venue, forum = str(content.get("venue") or ""), record.get("forum") or record.get("id")
    accepted_at = re.match(r"(?!Submitted|.*(?:Withdrawn|Rejected|Submi))(\w+) (20\d\d)", venue)
    times = (_number(record.get(key)) for key in ("pdate", "cdate", "tcdate"))
    time = next((time for time in times if _FIRST_TIMESTAMP < time < _LAST_TIMESTAMP), None)
    in_venue = re.search(r"\b20\d\d\b", f"{venue} {content.get('venueid')} {record.get('invitation')}")
    return fields | {
        "year": in_venue[0] if in_venue else time and datetime.fromtimestamp(time / 1000, UTC).year,
        "url": forum and f"https://openreview.net/forum?id={forum}",
        "venues": accepted_at and accepted_at[1],
        "published_in": accepted_at and venue,
    }


def _zotero_fields(item: Json) -> Json:
    authors = [each for each in _listed(item["creators"]) if _within(each, "creatorType") == "author"]
    return named_fields(item, item.values()) | {
        "authors": [each.get("name") or [each.get("lastName"), each.get("firstName")] for each in authors]
    }


def _is_csl(record: Json) -> bool:
    if "DOI" in record and isinstance(record.get("title"), list):  # Crossref, with few fields selected
        return True
    return not _CSL_KEYS.isdisjoint(record) or ("type" in record and isinstance(record.get("author"), list))


def source_and_fields(record: Json) -> tuple[str, Json]:
    """The service that a record comes from, and the fields that can't be found by their names alone."""
    if "authors_parsed" in record or "submitter" in record:
        return "arxiv", _arxiv_fields(record)
    if "corpusid" in record or "corpusId" in record or "paperId" in record:
        return SEMANTIC_SCHOLAR, _semantic_scholar_fields(record)
    if "abstract_inverted_index" in record or "authorships" in record:
        return "openalex", _openalex_fields(record)
    if isinstance(record.get("content"), dict) and "abstract" not in record:
        return "openreview", _openreview_fields(record)
    item = record.get("data", record)  # Zotero's API wraps each item
    if isinstance(item, dict) and "itemType" in item and "creators" in item:
        return "zotero", _zotero_fields(item)
    if _is_csl(record):
        return "csl-json", _csl_fields(record)
    return "file", {}
