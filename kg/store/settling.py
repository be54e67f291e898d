"""Recomputing papers from their records. A paper's extraction and corrections follow it through a merge."""

import uuid
from collections import defaultdict
from collections.abc import Iterable, Mapping

from kg.records import Paper
from kg.store.database import Store
from kg.store.extractions import derive
from kg.store.merging.papers import Merged, merge
from kg.store.merging.records import Record
from kg.store.papers import get_paper, remove_papers, save_papers
from kg.store.records import StoredRecord, linked_records

# These are rebuilt. Any other table that refers to papers holds the user's own work.
_REBUILT_TABLES = ("records", "paper_collections", "extractions", "mechanisms", "paper_tasks")


def _move_users_work(store: Store, old_id: str, new_id: str) -> None:
    references = store.db.execute(
        'SELECT tables.name, keys."from" FROM sqlite_master AS tables,'
        " pragma_foreign_key_list(tables.name) AS keys"
        " WHERE tables.type = 'table' AND keys.\"table\" = 'papers'"
    ).fetchall()
    for table, column in references:
        if table not in _REBUILT_TABLES:
            store.db.execute(
                f'UPDATE OR IGNORE "{table}" SET "{column}" = ? WHERE "{column}" = ?', (new_id, old_id)
            )


def _rename(store: Store, new_ids: Mapping[str, str]) -> None:
    """Renames go through temporary ids, since one paper may take the id that another gives up."""
    db = store.db
    db.execute("PRAGMA defer_foreign_keys = ON")
    spare = {old: uuid.uuid4().hex for old in new_ids}
    for old, new in [*spare.items(), *((spare[old], new) for old, new in new_ids.items())]:
        db.execute("DELETE FROM mechanisms WHERE paper_id = ?", (old,))
        db.execute("DELETE FROM paper_tasks WHERE paper_id = ?", (old,))
        db.execute("UPDATE papers SET id = ? WHERE id = ?", (new, old))
        db.execute("UPDATE extractions SET paper_id = ? WHERE paper_id = ?", (new, old))
    for old in new_ids:
        db.execute("DELETE FROM changes WHERE paper_id = ?", (spare[old],))
        store.mark_changed(old)


def _survivor(store: Store, paper: Paper, old_ids: list[str]) -> str:
    """Of the rows that merge, keep the one with the merged paper's text, so its extraction stays valid."""
    olds = filter(None, (get_paper(store, old_id) for old_id in old_ids))
    return min(
        olds, key=lambda old: ((old.title, old.abstract) != (paper.title, paper.abstract), old.id != paper.id)
    ).id


def _set_collections(store: Store, paper_id: str, names: tuple[str, ...]) -> None:
    query = "SELECT collection FROM paper_collections WHERE paper_id = ?"
    if {row[0] for row in store.db.execute(query, (paper_id,))} != set(names):
        store.db.execute("DELETE FROM paper_collections WHERE paper_id = ?", (paper_id,))
        store.db.executemany(
            "INSERT INTO paper_collections VALUES (?, ?)", ((paper_id, name) for name in names)
        )
        store.mark_changed(paper_id)


def _inheritance(works: list[Merged], records: Mapping[int, StoredRecord]) -> dict[int, list[str]]:
    """The stored papers that each work replaces, by its position. A paper that splits goes to the first."""
    heirs: dict[str, int] = {}
    for position, work in sorted(enumerate(works), key=lambda each: each[1].paper is None):
        for number in work.numbers:
            if old_id := records[number].paper_id:
                heirs.setdefault(old_id, position)
    inherited = defaultdict(list)
    for old_id, position in heirs.items():
        inherited[position].append(old_id)
    return inherited


def settle(store: Store, keys: Iterable[int], at_hand: Mapping[int, Record]) -> list[tuple[Merged, bool]]:
    """Re-merge the records linked to these keys. Returns each work, and whether it had a paper before."""
    with store.transaction() as db:
        records = linked_records(store, keys, at_hand)
        works = list(merge({number: stored.record for number, stored in records.items()}))
        inherited = _inheritance(works, records)
        leaving: list[str] = []
        new_ids = {}
        for position, old_ids in inherited.items():
            paper = works[position].paper
            survivor = paper and _survivor(store, paper, old_ids)
            for old_id in old_ids:
                if old_id != survivor:
                    leaving.append(old_id)
                    if survivor:
                        _move_users_work(store, old_id, survivor)
            if paper and survivor and survivor != paper.id:
                new_ids[survivor] = paper.id
        # Records outlive their paper here, unlike where the user removes it.
        db.executemany("UPDATE records SET paper_id = NULL WHERE paper_id = ?", ((key,) for key in leaving))
        remove_papers(store, leaving)
        if new_ids:
            _rename(store, new_ids)
        save_papers(store, [work.paper for work in works if work.paper])
        renamed = set(new_ids.values())
        for position, work in enumerate(works):
            paper_id = work.paper and work.paper.id
            db.executemany(
                "UPDATE records SET paper_id = ?1 WHERE number = ?2 AND paper_id IS NOT ?1",
                ((paper_id, number) for number in work.numbers),
            )
            if work.paper:
                _set_collections(store, work.paper.id, work.collections)
                if paper_id in renamed or len(inherited.get(position, ())) > 1:
                    derive(store, work.paper)
        return [(work, position in inherited) for position, work in enumerate(works)]
