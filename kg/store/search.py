"""What the search index reads from the store."""

from collections.abc import Iterable, Iterator

from kg.store.database import Store


def mechanism_ids(store: Store) -> set[str]:
    return {row[0] for row in store.db.execute("SELECT id FROM mechanisms")}


def all_paper_ids(store: Store) -> list[str]:
    return [row[0] for row in store.db.execute("SELECT id FROM papers ORDER BY id")]


def stored_vectors(store: Store, paper_ids: Iterable[str]) -> Iterator[tuple[str, str, bytes | None]]:
    """The id, text hash and search vector of each of these papers that exists."""
    query = """
        SELECT id, papers.text_hash, vector FROM papers LEFT JOIN extractions ON paper_id = id WHERE id = ?"""
    for paper_id in paper_ids:
        if row := store.db.execute(query, (paper_id,)).fetchone():
            yield row[0], row[1], row[2]


def papers_with_corrected_tasks(store: Store) -> set[str]:
    query = "SELECT paper_id FROM corrections WHERE json_extract(change, '$.tasks') IS NOT NULL"
    return {row[0] for row in store.db.execute(query)}


def collection_names(store: Store) -> list[str]:
    return [
        row[0] for row in store.db.execute("SELECT DISTINCT collection FROM paper_collections ORDER BY 1")
    ]


def collection_members(store: Store, collection: str) -> list[str]:
    query = "SELECT paper_id FROM paper_collections WHERE collection = ?"
    return [row[0] for row in store.db.execute(query, (collection,))]
