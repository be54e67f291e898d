"""From Papers With Code's task list to a hierarchy: drop junk, merge variants, keep sound links."""

import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from kg.hierarchy.names import name_key, plain_words, without_acronym
from kg.hierarchy.pwc import ListedTask
from kg.hierarchy.tree import Hierarchy, Task, reachable

_TIDIEST_SNAPSHOT = "2021"

Link = tuple[str, str]  # parent and child


@dataclass(frozen=True, slots=True)
class HierarchyReport:
    """What a build kept and what it left out."""

    tasks: int
    aliases: int
    links: int
    junk: int
    merged: int
    wrong_links: int
    cycle_links: int


class _Curation:
    """The rules and exceptions in curation.toml."""

    def __init__(self) -> None:
        rules = tomllib.loads(Path(__file__).with_name("curation.toml").read_text(encoding="utf-8"))
        self._junk_patterns = [re.compile(pattern) for pattern in rules["junk"]["patterns"]]
        self._junk = {name_key(name) for names in rules["junk"]["names"].values() for name in names}
        self.synonyms: dict[str, list[str]] = rules["synonyms"]
        self._merged = {
            name_key(each): name_key(name) for name, group in self.synonyms.items() for each in group
        }
        self.childless = set(map(self.key, rules["childless"]))
        self.wrong, self.missing = (
            {
                (self.key(parent), self.key(child))
                for parent, children in rules[table].items()
                for child in children
            }
            for table in ("wrong-links", "missing-links")
        )

    def key(self, name: str) -> str:
        key = name_key(name)
        return self._merged.get(key, key)

    def is_junk(self, name: str) -> bool:
        key = name_key(name)
        if key in self._merged:
            return False
        return not key or key in self._junk or any(pattern.search(name) for pattern in self._junk_patterns)


def _longest_lived(group: Sequence[ListedTask]) -> str:
    """The spelling that is in the most snapshots, which is the one that leaderboards use."""
    return min(
        group, key=lambda task: (-len(task.snapshots), task.name.islower(), len(task.name), task.name)
    ).name


def _listed_links(listed: Sequence[ListedTask], curation: _Curation) -> list[Link]:
    """The parent links in Papers With Code, most trusted first, so that a cycle loses its weakest link."""
    snapshots: dict[Link, set[str]] = defaultdict(set)
    for task in listed:
        for parent, years in task.parents.items():
            snapshots[curation.key(parent), curation.key(task.name)].update(years)
    # A link that was gone by the tidiest snapshot was withdrawn on purpose.
    current = (link for link, years in snapshots.items() if max(years, default="9999") >= _TIDIEST_SNAPSHOT)
    return sorted(
        current, key=lambda link: (_TIDIEST_SNAPSHOT not in snapshots[link], -len(snapshots[link]), link)
    )


def _links_by_name(names: Mapping[str, str], curation: _Curation) -> Iterator[Link]:
    """Links that names imply: "Zero-Shot Machine Translation" is under the longest task that ends it."""
    for key, name in names.items():
        words = plain_words(without_acronym(name))
        if {"and", "for", "from", "in", "of", "on", "to", "with", "via"}.isdisjoint(words):
            endings = (curation.key(" ".join(words[start:])) for start in range(1, len(words) - 1))
            if parent := next((ending for ending in endings if ending in names), None):
                yield parent, key


def build_hierarchy(listed: Sequence[ListedTask]) -> tuple[Hierarchy, HierarchyReport]:
    curation = _Curation()
    junk = {task.name for task in listed if curation.is_junk(task.name)}
    groups: dict[str, list[ListedTask]] = defaultdict(list)
    for task in listed:
        if task.name not in junk:
            groups[curation.key(task.name)].append(task)
    curated = {curation.key(name): name for name in curation.synonyms}
    names = {key: curated.get(key) or _longest_lived(group) for key, group in groups.items()}

    parents: dict[str, list[str]] = {key: [] for key in names}
    refused: Counter[str] = Counter()

    def link(parent: str, child: str) -> None:
        if parent == child or parent not in names or child not in names or parent in parents[child]:
            return
        if (parent, child) in curation.wrong or parent in curation.childless:
            refused["wrong"] += 1
        elif child in reachable(parent, parents.__getitem__):
            refused["cycle"] += 1
        else:
            parents[child].append(parent)

    for parent, child in (*sorted(curation.missing), *_listed_links(listed, curation)):
        link(parent, child)
    for parent, child in sorted(_links_by_name(names, curation)):
        if not parents[child]:
            link(parent, child)

    tasks = []
    taken = {key: key for key in names}  # an alias that two tasks claim stays with the first
    for key, name in sorted(names.items(), key=lambda item: item[1]):
        spellings = {text for task in groups[key] for text in (task.name, *task.aliases) if name_key(text)}
        spellings = {text for text in spellings if taken.setdefault(curation.key(text), key) == key}
        aliases = sorted(spellings.union(curation.synonyms.get(name, ())) - {name})
        tasks.append(Task(name, tuple(aliases), tuple(sorted(names[parent] for parent in parents[key]))))
    return Hierarchy(tasks), HierarchyReport(
        tasks=len(tasks),
        aliases=sum(len(task.aliases) for task in tasks),
        links=sum(len(task.parents) for task in tasks),
        junk=len(junk),
        merged=len({task.name for task in listed}) - len(junk) - len(tasks),
        wrong_links=refused["wrong"],
        cycle_links=refused["cycle"],
    )
