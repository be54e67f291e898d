"""Papers in the store."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import fields

from kg.records import Paper, text_hash
from kg.store.database import Store

_FIELDS = [field.name for field in fields(Paper)]
_COLUMNS = [*_FIELDS, "text_hash"]
_UPSERT = f"""
    INSERT INTO papers ({", ".join(_COLUMNS)}) VALUES ({", ".join(f":{name}" for name in _COLUMNS)})
    ON CONFLICT (id) DO UPDATE SET {", ".join(f"{name} = :{name}" for name in _COLUMNS[1:])}
    WHERE {" OR ".join(f"{name} IS NOT :{name}" for name in _COLUMNS[1:])}
"""


def paper_from_row(row: sqlite3.Row) -> Paper:
    values = {name: row[name] for name in _FIELDS}
    for name in ("authors", "venues"):
        values[name] = tuple(json.loads(row[name]))
    return Paper(**values)


def paper_values(paper: Paper) -> dict[str, object]:
    return {name: getattr(paper, name) for name in _FIELDS}


def get_paper(store: Store, paper_id: str) -> Paper | None:
    row = store.db.execute("SELECT * FROM papers WHERE id = ?", (paper_id,)).fetchone()
    return paper_from_row(row) if row else None


def save_papers(store: Store, papers: Iterable[Paper]) -> None:
    """Add or update papers by id, with no merging. An unchanged paper leaves the revision as it is."""
    with store.transaction() as db:
        for paper in papers:
            row = paper_values(paper) | {
                "authors": json.dumps(paper.authors),
                "venues": json.dumps(paper.venues),
                "text_hash": text_hash(paper.title, paper.abstract),
            }
            db.execute(_UPSERT, row)


def remove_papers(store: Store, paper_ids: Iterable[str]) -> int:
    """Remove papers and their dependent rows, and return how many were removed."""
    with store.transaction() as db:
        return sum(db.execute("DELETE FROM papers WHERE id = ?", (key,)).rowcount for key in paper_ids)
