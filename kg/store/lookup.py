"""Finding what a user names: a paper, a mechanism or a collection."""

import re
import sqlite3
from urllib.parse import unquote

from kg.errors import InputError
from kg.records import Mechanism, Paper
from kg.store.database import Store
from kg.store.extractions import mechanism_from_row
from kg.store.papers import get_paper, paper_from_row
from kg.text.controls import encodable

_BY_IDENTIFIER = """
    SELECT * FROM papers WHERE rowid IN (
        SELECT rowid FROM papers WHERE acl_id = :name COLLATE NOCASE
        UNION SELECT rowid FROM papers WHERE doi = :name COLLATE NOCASE
        UNION SELECT rowid FROM papers WHERE arxiv_id = :name COLLATE NOCASE
        UNION SELECT rowid FROM papers WHERE citation_key = :name
    )
"""
# An identifier inside a link or after a prefix. The Anthology's and arXiv's DOIs hold their own ids.
_WRAPPED_IDENTIFIERS = (
    r"(?:^|doi:\s*|doi\.org/)(10\.[0-9]{4,9}/[^\s?#]+?)/?(?:[?#]|$)",
    r"(?:^|arxiv[:.]\s*|arxiv\.org/(?:abs|pdf)/)([0-9]{4}\.[0-9]{4,5}|[a-z.-]{2,16}/[0-9]{7})(?:v[0-9]+)?\b",
    r"(?:aclanthology\.org|aclweb\.org/anthology|10\.(?:18653|3115)/v1)/([\w.-]+?)(?:\.pdf|/)?(?:[?#]|$)",
)


def _spellings(name: str) -> list[str]:
    plain = unquote(name.strip())
    found = (re.search(pattern, plain, re.IGNORECASE) for pattern in _WRAPPED_IDENTIFIERS)
    return [name, plain, *(match[1] for match in found if match)]


def find_paper(store: Store, name: str) -> Paper:
    """Find a paper by id, or else by Anthology id, DOI, arXiv id (bare or in a link) or citation key."""
    name = encodable(name)
    if paper := get_paper(store, name):
        return paper
    matches = (store.db.execute(_BY_IDENTIFIER, {"name": each}).fetchall() for each in _spellings(name))
    rows: list[sqlite3.Row] = next(filter(None, matches), [])
    if len(rows) > 1:
        ids = ", ".join(sorted(row["id"] for row in rows)[:10])
        raise InputError(f"{name!r} names {len(rows)} papers.", f"Give one of their ids: {ids}.")
    if not rows:
        raise InputError(
            f"There is no paper {name!r} in {store.home}.", "Give its id, DOI, arXiv id or citation key."
        )
    return paper_from_row(rows[0])


def find_mechanism(store: Store, mechanism_id: str) -> tuple[Paper, Mechanism]:
    row = store.db.execute("SELECT * FROM mechanisms WHERE id = ?", (encodable(mechanism_id),)).fetchone()
    if row is None:
        raise InputError(
            f"There is no mechanism {mechanism_id!r}.",
            "An edit of its operation or effect gives a mechanism a new id: look at its paper again.",
        )
    return find_paper(store, row["paper_id"]), mechanism_from_row(row)


def papers_in(store: Store, collection: str) -> list[str]:
    query = "SELECT paper_id FROM paper_collections WHERE collection = ? ORDER BY paper_id"
    if ids := [row[0] for row in store.db.execute(query, (encodable(collection),))]:
        return ids
    raise InputError(f"There is no collection {collection!r} in {store.home}.")


def collections_of(store: Store, paper_id: str) -> tuple[str, ...]:
    query = "SELECT collection FROM paper_collections WHERE paper_id = ? ORDER BY collection"
    return tuple(row[0] for row in store.db.execute(query, (paper_id,)))
