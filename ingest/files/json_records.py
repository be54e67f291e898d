"""One JSON record as a paper: our own form, CSL-JSON, arXiv's snapshot or Semantic Scholar's."""

import re
from collections.abc import Iterator
from typing import Any

from ingest.files.fields import named_fields
from ingest.files.papers import broken, storable, to_paper
from kg.attribution import SEMANTIC_SCHOLAR
from kg.records import Paper, Skipped
from kg.serialise import Json

_WRAPPERS = ("data", "papers", "items", "records", "results", "references")
_CSL_KEYS = frozenset({"issued", "container-title", "citation-key", "accessed"})


def _within(value: Any, *path: str | int) -> Any:
    """The value at a path, or None where the record has another shape."""
    try:
        for step in path:
            value = value[step]
    except (KeyError, IndexError, TypeError):
        return None
    return value


def _name(author: Any) -> Any:
    if isinstance(author, list):  # arXiv: last, first, suffix
        return ", ".join(part for part in author[:2] if part and isinstance(part, str))
    if not isinstance(author, dict):
        return author
    parts = {key: part for key, part in author.items() if isinstance(part, str)}
    last = f"{parts.get('non-dropping-particle', '')} {parts.get('family') or parts.get('last', '')}".strip()
    whole = parts.get("name") or parts.get("literal")
    return whole or _name([last, parts.get("given") or parts.get("first")])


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


def _csl_fields(record: Json) -> Json:
    issued, key = record.get("issued"), record.get("id")
    is_key = isinstance(key, str) and re.fullmatch(r"[^\W\d][^\s/]*", key)  # Zotero's own ids are links
    return {
        "year": _within(issued, "date-parts", 0, 0) or _within(issued, "raw") or _within(issued, "literal"),
        "citation_key": record.get("citation-key") or (key if is_key else None),
        "arxiv_id": record.get("number") if record.get("publisher") == "arXiv" else None,
    }


def _is_csl(record: Json) -> bool:
    return not _CSL_KEYS.isdisjoint(record) or ("type" in record and isinstance(record.get("author"), list))


def _paper(record: Any, where: str) -> Paper | Skipped:
    if not isinstance(record, dict):
        return broken(where, "it is not a JSON object")
    if "authors_parsed" in record or "submitter" in record:
        source, special = "arxiv", _arxiv_fields(record)
    elif "corpusid" in record or "corpusId" in record or "paperId" in record:
        source, special = SEMANTIC_SCHOLAR, _semantic_scholar_fields(record)
    elif _is_csl(record):
        source, special = "csl-json", _csl_fields(record)
    else:
        source, special = "file", {}
    fields = named_fields(record, record.values())
    if "abstract" not in fields and "title" not in fields and source == "file" and "abstract" not in record:
        return broken(where, f"it has no key 'abstract', only {storable(', '.join(record))[:200] or 'none'}")
    fields.update((name, value) for name, value in special.items() if value)
    if isinstance(authors := fields.get("authors"), list):
        fields["authors"] = [_name(author) for author in authors]
    if isinstance(titles := fields.get("title"), list):
        fields["title"] = titles[0]
    if source != "file":
        return to_paper(fields, where, source)
    if record.get("source") == SEMANTIC_SCHOLAR:  # its licence asks for credit, which must survive an export
        source = SEMANTIC_SCHOLAR
    return to_paper(fields, where, source, clean=storable)  # users' offsets refer to the text as given


def json_papers(value: Any, where: str) -> Iterator[Paper | Skipped]:
    """The paper in a record, or the papers in a list or in a reply that wraps one."""
    if isinstance(value, dict) and "abstract" not in value:
        lists = (value[key] for key in _WRAPPERS if isinstance(value.get(key), list))
        wrapped = next(lists, None)
        is_paper = "title" in value and "references" in value
        if wrapped is not None and not is_paper and all(isinstance(each, dict | None) for each in wrapped):
            value = wrapped
    if isinstance(value, list):
        for number, record in enumerate(value, 1):
            yield _paper(record, f"{where}, record {number}")
    else:
        yield _paper(value, where)
