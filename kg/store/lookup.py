"""Finding what a user names: a paper, a mechanism or a collection."""

from kg.errors import InputError
from kg.records import Mechanism, Paper
from kg.store.database import Store
from kg.store.extractions import mechanism_from_row
from kg.store.papers import get_paper, paper_from_row


def _searchable(name: str) -> str:
    return name.encode(errors="replace").decode()  # SQLite takes no lone surrogates


def find_paper(store: Store, name: str) -> Paper:
    """By its id, or else by its Anthology id, DOI, arXiv id or citation key."""
    name = _searchable(name)
    if paper := get_paper(store, name):
        return paper
    rows = store.db.execute(
        "SELECT * FROM papers WHERE ?1 IN (acl_id, arxiv_id, citation_key) OR doi = lower(?1) ORDER BY id",
        (name,),
    ).fetchall()
    if len(rows) > 1:
        ids = ", ".join(row["id"] for row in rows[:10])
        raise InputError(f"{name!r} names {len(rows)} papers.", f"Give one of their ids: {ids}.")
    if not rows:
        raise InputError(
            f"There is no paper {name!r} in {store.home}.", "Give its id, DOI, arXiv id or citation key."
        )
    return paper_from_row(rows[0])


def find_mechanism(store: Store, mechanism_id: str) -> tuple[Paper, Mechanism]:
    row = store.db.execute("SELECT * FROM mechanisms WHERE id = ?", (_searchable(mechanism_id),)).fetchone()
    if row is None:
        raise InputError(
            f"There is no mechanism {mechanism_id!r} in {store.home}.",
            "`kgctl correct show PAPER` lists a paper's mechanisms with their ids.",
        )
    return find_paper(store, row["paper_id"]), mechanism_from_row(row)


def papers_in(store: Store, collection: str) -> list[str]:
    query = "SELECT paper_id FROM paper_collections WHERE collection = ? ORDER BY paper_id"
    if ids := [row[0] for row in store.db.execute(query, (_searchable(collection),))]:
        return ids
    raise InputError(f"There is no collection {collection!r} in {store.home}.")


def collections_of(store: Store, paper_id: str) -> tuple[str, ...]:
    query = "SELECT collection FROM paper_collections WHERE paper_id = ? ORDER BY collection"
    return tuple(row[0] for row in store.db.execute(query, (paper_id,)))
