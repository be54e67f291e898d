"""Papers by their ACL, DOI, arXiv, corpus or Semantic Scholar ids."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from ingest.semantic_scholar.client import LARGEST_BATCH, Client, Unserved
from ingest.semantic_scholar.papers import read_record
from kg.records import Paper, Skipped

NOT_AN_ID = "not an ACL, DOI, arXiv or corpus id"
UNKNOWN = "unknown to Semantic Scholar"
UNSERVED = "makes Semantic Scholar fail"

_FORMS = {
    kind: re.compile(form, re.IGNORECASE)
    for kind, form in {
        "ACL": r"(?:acl:|https?://aclanthology\.org/)?([a-z]\d\d-\d{4}|\d{4}\.[a-z0-9]+-[a-z0-9_]+\.\d+)(?:/|\.pdf)?",
        "DOI": r"(?:doi:|https?://(?:dx\.)?doi\.org/)?(10\.\d+/\S+)",
        "ArXiv": r"(?:arxiv:|https?://arxiv\.org/(?:abs|pdf)/)?(\d{4}\.\d{4,5}|[a-z.-]+/\d{7})(?:v\d+)?(?:\.pdf)?",
        "CorpusId": r"(?:corpus_?id:)?(\d{1,12})",
        "": r"(?:https?://(?:www\.)?semanticscholar\.org/paper/(?:[^/]+/)?)?([0-9a-f]{40})",
    }.items()
}
_PREFIXES = {"ACL": "ACL:", "DOI": "DOI:", "ArXiv": "ARXIV:", "CorpusId": "CorpusId:", "": ""}


def _kind_and_value(text: str) -> tuple[str, str] | None:
    compact = re.sub(r":\s+", ":", text.strip())
    for kind, form in _FORMS.items():
        if found := form.fullmatch(compact):
            return kind, found[1].capitalize() if kind == "ACL" else found[1]
    return None


def look_up(client: Client, ids: Iterable[str]) -> Iterator[Paper | Skipped]:
    """One result for each id, in order. An id may be bare, prefixed as in `DOI:10.1/x`, or a link."""
    remaining = iter(ids)
    while texts := list(islice(remaining, LARGEST_BATCH)):
        parsed = [_kind_and_value(text) for text in texts]
        slots = client.batch([_PREFIXES[kind] + value for kind, value in filter(None, parsed)])
        for text, asked in zip(texts, parsed, strict=True):
            if asked is None:
                yield Skipped(NOT_AN_ID, text)
            elif (slot := next(slots)) is None:
                yield Skipped(UNKNOWN, text)
            elif isinstance(slot, Unserved):
                yield Skipped(UNSERVED, text)
            else:
                yield read_record(slot, text, dict([asked]) if asked[0] != "CorpusId" else None)
