"""What the search index reads from the store."""

from kg.store.database import Store


def mechanism_ids(store: Store) -> set[str]:
    return {row[0] for row in store.db.execute("SELECT id FROM mechanisms")}


def papers_with_mechanisms(store: Store) -> list[str]:
    return [row[0] for row in store.db.execute("SELECT DISTINCT paper_id FROM mechanisms ORDER BY paper_id")]


def has_papers(store: Store) -> bool:
    return store.db.execute("SELECT 1 FROM papers LIMIT 1").fetchone() is not None


def collection_names(store: Store) -> list[str]:
    return [
        row[0] for row in store.db.execute("SELECT DISTINCT collection FROM paper_collections ORDER BY 1")
    ]


def collection_members(store: Store, collection: str) -> list[str]:
    query = "SELECT paper_id FROM paper_collections WHERE collection = ?"
    return [row[0] for row in store.db.execute(query, (collection,))]
