"""Counts and samples over the whole store, for the overview."""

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


TALLY_COLUMNS = """
    count(DISTINCT paper_id) AS papers,
    count(*) FILTER (WHERE direction = 'positive'),
    count(*) FILTER (WHERE direction = 'negative'),
    count(*) FILTER (WHERE direction = 'other'),
    count(*) FILTER (WHERE outcome = 'better'),
    count(*) FILTER (WHERE outcome = 'worse'),
    count(*) FILTER (WHERE outcome = 'unknown'),
    count(*) FILTER (WHERE outcome = 'preserved')
"""


@dataclass(frozen=True, slots=True)
class Mention:
    """An operation as one paper words it."""

    operation: str
    paper_id: str
    title: str = ""


def year_shares(store: Store) -> tuple[YearShare, ...]:
    """Papers that await extraction are left out, since they would lower the share."""
    rows = store.db.execute("""
        SELECT year, count(*), sum(EXISTS (SELECT 1 FROM mechanisms WHERE paper_id = papers.id))
        FROM papers WHERE id IN (SELECT paper_id FROM extractions)
        GROUP BY year ORDER BY year NULLS LAST
    """)
    return tuple(YearShare(*row) for row in rows)


def total_tally(store: Store) -> Tally:
    return Tally(*store.db.execute(f"SELECT 'All', {TALLY_COLUMNS} FROM mechanisms").fetchone())


def top_metrics(store: Store, limit: int) -> tuple[Tally, ...]:
    query = f"SELECT metric, {TALLY_COLUMNS} FROM mechanisms GROUP BY 1 ORDER BY papers DESC, 1 LIMIT ?"
    return tuple(Tally(*row) for row in store.db.execute(query, (limit,)))


def top_tasks(store: Store, limit: int) -> tuple[Tally, ...]:
    """By the papers' own tasks, without their ancestors."""
    query = f"""
        SELECT task, {TALLY_COLUMNS} FROM paper_tasks JOIN mechanisms USING (paper_id)
        GROUP BY 1 ORDER BY papers DESC, 1 LIMIT ?
    """
    return tuple(Tally(*row) for row in store.db.execute(query, (limit,)))


def sample_mentions(store: Store, limit: int) -> tuple[Mention, ...]:
    """Ids are hashes, so the first few are a fair sample, and the same one each time."""
    query = """
        SELECT operation, paper_id, (SELECT title FROM papers WHERE id = paper_id)
        FROM mechanisms ORDER BY id LIMIT ?
    """
    rows = store.db.execute(query, (limit,))
    return tuple(dict.fromkeys(Mention(*row) for row in rows))


def has_source(store: Store, source: str) -> bool:
    return store.db.execute("SELECT 1 FROM papers WHERE source = ?", (source,)).fetchone() is not None
