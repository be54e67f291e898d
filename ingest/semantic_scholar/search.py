"""Bulk search, a thousand records a page. The pages of an unfinished search are kept, so that it resumes."""

import json
import shutil
import time
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from pathlib import Path

from ingest.semantic_scholar.client import Client, SearchPage
from ingest.semantic_scholar.papers import read_record
from kg.files.cache import cache_folder
from kg.files.writing import replacing
from kg.progress import SILENT, Progress
from kg.records import Paper, Skipped, text_hash

_SECONDS_KEPT = 24 * 3600


def _page(client: Client, params: Mapping[str, str], spool: Path) -> SearchPage:
    path = spool / f"{text_hash(params.get('token', ''))}.json"
    try:
        return SearchPage(*json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        page = client.page(params)
    spool.mkdir(parents=True, exist_ok=True)
    with replacing(path) as partial:
        partial.write_text(json.dumps([page.records, page.token]), encoding="utf-8")
    return page


def _drop_old_spools(folder: Path) -> None:
    for spool in folder.glob("*"):
        if any(time.time() - page.stat().st_mtime > _SECONDS_KEPT for page in spool.glob("*.json")):
            shutil.rmtree(spool, ignore_errors=True)


def search(
    client: Client,
    query: str,
    *,
    years: range | None = None,
    venues: Sequence[str] = (),
    limit: int | None = None,
    progress: Progress = SILENT,
) -> Iterator[Paper | Skipped]:
    """Every match, or as many as hold `limit` usable abstracts. The reported total is only an estimate."""
    params = {"query": query}
    if years:
        params["year"] = str(years[0]) if len(years) == 1 else f"{years[0]}-{years[-1]}"
    if venues:
        params["venue"] = ",".join(venues)
    if limit:
        params["sort"] = "citationCount:desc"  # there is no order by relevance, and the default is by hash
    spool = cache_folder("semantic-scholar") / text_hash(client.address, json.dumps(params))
    _drop_old_spools(spool.parent)
    tokens: set[str] = set()
    usable = 0
    for number in count(1):
        page = _page(client, params, spool)
        for record in page.records:
            entry = read_record(record, f"page {number} of the search")
            usable += isinstance(entry, Paper)
            if usable == limit:
                shutil.rmtree(spool, ignore_errors=True)
                yield entry
                return
            yield entry
        if page.token in tokens:
            progress.warn(
                f"Semantic Scholar went round in a circle after page {number}; some matches may be missing."
            )
        if page.token is None or page.token in tokens:
            break
        tokens.add(page.token)
        params["token"] = page.token
    shutil.rmtree(spool, ignore_errors=True)
