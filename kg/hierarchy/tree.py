"""The hierarchy as the other packages see it, and its file."""

import json
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from functools import cache, cached_property
from pathlib import Path

from kg.hierarchy.names import name_key
from kg.records import text_hash

SHIPPED = Path(__file__).with_name("tasks.jsonl")


@dataclass(frozen=True, slots=True)
class Task:
    name: str
    aliases: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()


def reachable(start: str, step: Callable[[str], Iterable[str]]) -> tuple[str, ...]:
    """The nodes reachable from `start`, in breadth-first order, without `start` itself."""
    found, seen = [start], {start}
    for name in found:
        for other in step(name):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return tuple(found[1:])


class Hierarchy:
    """Tasks by canonical name. A task may have several parents; an unknown name has no relatives."""

    def __init__(self, tasks: Iterable[Task]) -> None:
        self._tasks = {task.name: task for task in tasks}
        self.names = tuple(self._tasks)
        self._children: dict[str, list[str]] = {}
        for task in self._tasks.values():
            for parent in task.parents:
                self._children.setdefault(parent, []).append(task.name)

    @cached_property
    def _by_key(self) -> dict[str, str]:
        return {name_key(text): name for name in self.names for text in (name, *self.aliases(name))}

    @cached_property
    def version(self) -> str:
        """A hash that changes with any name, alias or link."""
        return text_hash(*map(repr, self._tasks.values()))

    def resolve(self, name_or_alias: str) -> str | None:
        """The canonical name, whatever the case, punctuation or number."""
        return name_or_alias if name_or_alias in self._tasks else self._by_key.get(name_key(name_or_alias))

    def aliases(self, name: str) -> tuple[str, ...]:
        return self._tasks[name].aliases if name in self._tasks else ()

    def parents(self, name: str) -> tuple[str, ...]:
        return self._tasks[name].parents if name in self._tasks else ()

    def children(self, name: str) -> tuple[str, ...]:
        return tuple(self._children.get(name, ()))

    def ancestors(self, name: str) -> tuple[str, ...]:
        return reachable(name, self.parents)

    def descendants(self, name: str) -> tuple[str, ...]:
        return reachable(name, self.children)

    def to_jsonl(self) -> str:
        records = (
            {key: value for key, value in asdict(task).items() if value} for task in self._tasks.values()
        )
        return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)

    @classmethod
    def from_jsonl(cls, text: str) -> "Hierarchy":
        records = (json.loads(line) for line in text.split("\n") if line)
        return cls(
            Task(each["name"], tuple(each.get("aliases", ())), tuple(each.get("parents", ())))
            for each in records
        )


@cache
def load_hierarchy() -> Hierarchy:
    """The hierarchy that ships with kgctl."""
    return Hierarchy.from_jsonl(SHIPPED.read_text(encoding="utf-8"))
