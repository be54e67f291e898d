"""Counts over the whole store, for the overview."""

from dataclasses import dataclass

from kg.store.database import Store


@dataclass(frozen=True, slots=True)
class YearShare:
    year: int | None
    papers: int
    papers_with_mechanisms: int


@dataclass(frozen=True, slots=True)
class Tally:
    """The mechanisms under one name, counted by direction and by outcome."""

    name: str
    papers: int
    positive: int
    negative: int
    other: int
    better: int
    worse: int
    unknown: int
    preserved: int = 0

    @property
    def mechanisms(self) -> int:
        return self.positive + self.negative + self.other


def year_shares(store: Store) -> tuple[YearShare, ...]:
    """Each year's papers, and how many have a mechanism. Papers that await extraction are left out."""
    rows = store.db.execute("""
        SELECT year, count(*), sum(EXISTS (SELECT 1 FROM mechanisms WHERE paper_id = papers.id))
        FROM papers WHERE id IN (SELECT paper_id FROM extractions)
        GROUP BY year ORDER BY year NULLS LAST
    """)
    return tuple(YearShare(*row) for row in rows)


def total_tally(store: Store) -> Tally:
    query = """
        SELECT count(DISTINCT paper_id),
            count(*) FILTER (WHERE direction = 'positive'),
            count(*) FILTER (WHERE direction = 'negative'),
            count(*) FILTER (WHERE direction = 'other'),
            count(*) FILTER (WHERE outcome = 'better'),
            count(*) FILTER (WHERE outcome = 'worse'),
            count(*) FILTER (WHERE outcome = 'unknown'),
            count(*) FILTER (WHERE outcome = 'preserved')
        FROM mechanisms
    """
    return Tally("All", *store.db.execute(query).fetchone())


def has_source(store: Store, source: str) -> bool:
    return store.db.execute("SELECT 1 FROM papers WHERE source = ?", (source,)).fetchone() is not None
