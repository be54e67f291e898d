"""Counts of what the store holds."""

from dataclasses import dataclass

from kg.store.database import Store


@dataclass(frozen=True, slots=True)
class Stats:
    papers: int
    papers_with_mechanisms: int
    mechanisms: int
    relations: int  # mechanism x task
    papers_awaiting_extraction: int


def read_stats(store: Store) -> Stats:
    counts = store.db.execute("""
        SELECT (SELECT count(*) FROM papers),
               (SELECT count(DISTINCT paper_id) FROM mechanisms),
               (SELECT count(*) FROM mechanisms),
               (SELECT count(*) FROM mechanisms JOIN paper_tasks USING (paper_id)),
               (SELECT count(*) FROM papers) - (SELECT count(*) FROM extractions)
    """).fetchone()
    return Stats(*counts)


def unread_ids(store: Store) -> list[str]:
    """The papers that await extraction."""
    return [
        row[0] for row in store.db.execute("SELECT id FROM papers EXCEPT SELECT paper_id FROM extractions")
    ]


def papers_by_models(store: Store) -> dict[str, int]:
    """How many papers each version of the models has read."""
    return dict(store.db.execute("SELECT models, count(*) FROM extractions GROUP BY models").fetchall())


def is_intact(store: Store) -> bool:
    verdict: str = store.db.execute("PRAGMA quick_check(1)").fetchone()[0]
    return verdict == "ok"
