"""Tasks as Papers With Code lists them: its nested evaluation tables, or a flat union of snapshots."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kg.files.json_records import stream_records


@dataclass(frozen=True, slots=True)
class ListedTask:
    """One mention of a task, before cleaning. Snapshots are years; a single dump names none."""

    name: str
    aliases: tuple[str, ...] = ()
    parents: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # with the snapshots that link them
    snapshots: tuple[str, ...] = ()


def _tidy(name: str) -> str:
    return " ".join(name.split())


def _nested(record: Any, parent: str | None) -> Iterator[ListedTask]:
    name = _tidy(record["task"])
    yield ListedTask(name, tuple(map(_tidy, record.get("synonyms") or ())), {parent: ()} if parent else {})
    for subtask in record.get("subtasks") or ():
        yield from _nested(subtask, name)


def _listed(record: Any) -> list[ListedTask]:
    if "name" not in record:
        return list(_nested(record, None))
    snapshots = record.get("parent_snapshots") or {}
    parents = {_tidy(parent): tuple(snapshots.get(parent, ())) for parent in record.get("parents") or ()}
    aliases = tuple(map(_tidy, record.get("aliases") or ()))
    return [ListedTask(_tidy(record["name"]), aliases, parents, tuple(record.get("seen_in") or ()))]


def read_listed_tasks(path: Path) -> list[ListedTask]:
    return [task for tasks in stream_records(path, _listed) for task in tasks]
