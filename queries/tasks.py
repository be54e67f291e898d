"""Tasks: finding them by name, the papers that belong to them, and their tree."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from rapidfuzz import fuzz, process

from kg.hierarchy import load_hierarchy
from kg.hierarchy.names import name_key
from queries.answers import TaskNode
from queries.embedding import embed_query
from queries.index import Index
from queries.index.columns import Mask, Weights
from queries.index.table import IN_TITLE, MAIN_TASK, OFTEN
from queries.phrases import phrase_levels
from queries.terms import stems

# In a question these name what is being improved. Papers about them are filed under any task.
_SUBJECTS = {"Large Language Model"}
_GENERIC_HEADS = set(stems("analysis classification detection extraction recognition resolution tagging"))
_SURE, _LIKELY, _NEAR = 0.8, 0.7, 0.5  # cosines between a phrase and a task's name
_OTHER_TASK = 0.93
_NAMED_ONLY = 0.85  # the classifier missed the task, but the paper names it


def with_subtasks(names: Iterable[str]) -> tuple[str, ...]:
    hierarchy = load_hierarchy()
    return tuple(dict.fromkeys(each for name in names for each in (name, *hierarchy.descendants(name))))


class TaskNames:
    """The tasks of one revision of the index."""

    def __init__(self, index: Index) -> None:
        self._index, self._table = index, index.table
        self._hierarchy = load_hierarchy()
        self._own = set(self._table.named("task"))
        self._own_by_key = {name_key(name): name for name in sorted(self._own)}
        self._inhabited = self._own.union(*map(self._hierarchy.ancestors, self._own))

    @cached_property
    def _stems(self) -> dict[str, list[str]]:
        return {name: stems(name) for name in sorted(self._inhabited)}

    def has_papers(self, name: str) -> bool:
        return name in self._inhabited

    def exactly(self, text: str, *, any_task: bool = False) -> str | None:
        """The task of this name or alias. Unless `any_task`, not one that is likelier a plain word."""
        name = self._own_by_key.get(name_key(text)) or self._hierarchy.resolve(text)
        if name is None or any_task:
            return name
        return None if name in _SUBJECTS or (" " not in name and not self.has_papers(name)) else name

    def like(self, text: str, *, sure: bool = True) -> tuple[str, ...]:
        """The tasks that a phrase stands for: "parsing", "sentiment", "summarising documents"."""
        words = stems(text)
        if not words or self._hierarchy.resolve(text) in _SUBJECTS or words[-1] == "model":
            return ()
        if same := [name for name, own in self._stems.items() if own == words]:
            return tuple(same)
        is_an_activity = text.lower().endswith(("ing", "ion")) and words != ["learn"] and words != ["train"]
        named = [
            name
            for name, own in self._stems.items()
            if (is_an_activity and own[-len(words) :] == words)
            or (own[:-1] == words and own[-1] in _GENERIC_HEADS)
        ]
        if named:
            return tuple(named)
        found = self._index.tasks.nearest(embed_query(text), _SURE if sure else _LIKELY, 3)
        return tuple(name for name, cosine in found if cosine >= found[0][1] - 0.03)

    def near(self, text: str, count: int = 3) -> list[str]:
        """Tasks with papers that someone who typed this may have meant."""
        spelt = process.extract(
            text.lower(), list(self._stems), scorer=fuzz.ratio, processor=str.lower, limit=1
        )
        meant = self._index.tasks.nearest(embed_query(text), _NEAR, count)
        names = [*(name for name, score, _ in spelt if score >= 75), *(name for name, _ in meant)]
        return list(dict.fromkeys(names))[:count]

    def _levels(self, names: Iterable[str]) -> np.typing.NDArray[np.uint8]:
        levels = np.zeros(len(self._table.paper_ids), np.uint8)
        for name in self._own.intersection(names):
            rows, found = self._table.labels.find(f"task {name}")
            levels[rows] = np.maximum(levels[rows], found)
        return levels

    def filed_under(self, name: str) -> Mask:
        return self._levels(with_subtasks([name])) > 0

    def _naming(self, name: str, searched: tuple[str, ...]) -> Mask:
        """Papers with the task in their title, or all through an abstract that is filed one level up."""
        names = [name, *(each for each in self._hierarchy.aliases(name) if " " in each or each.isupper())]
        levels = phrase_levels(self._table.words, len(self._table.paper_ids), map(stems, names))
        # "Visual Question Answering" in a title does not name Question Answering.
        inner = f" {' '.join(stems(name))} "
        longer = {other for other, own in self._stems.items() if inner in f" {' '.join(own)} "} - {*searched}
        named: Mask = levels == IN_TITLE
        for parent in self._hierarchy.parents(name):
            own = [word for word in stems(name) if word not in stems(parent)]  # "nested", under NER
            narrowing = phrase_levels(self._table.words, len(levels), [own])
            named |= (self._levels([parent]) > 0) & (np.maximum(levels, narrowing) >= OFTEN)
        return named & (self._levels(longer) == 0)

    def weights(self, names: tuple[str, ...]) -> Weights:
        """How surely each paper is about one of these tasks or their subtasks."""
        searched = with_subtasks(names)
        by_level = np.full(MAIN_TASK + 1, _OTHER_TASK, np.float32)
        by_level[[0, MAIN_TASK]] = 0, 1
        weights = by_level.take(self._levels(searched))
        if len(names) == 1:
            weights[self._naming(names[0], searched) & (weights == 0)] = _NAMED_ONLY
        return weights

    @cached_property
    def counts(self) -> dict[str, tuple[int, int]]:
        """The papers and mechanisms of each task that has any, subtasks included."""
        claims = np.bincount(self._table.papers, minlength=len(self._table.paper_ids))
        counts = {}
        for name in self._inhabited:
            found = [
                self._table.labels.find(f"task {each}")[0] for each in self._own & {*with_subtasks([name])}
            ]
            rows = np.unique(np.concatenate(found))
            counts[name] = len(rows), int(claims[rows].sum())
        return counts

    def tree(self, under: Iterable[str] | None, depth: int | None) -> tuple[TaskNode, ...]:
        """Some tasks, or all that have no parent, with `depth` levels in all. The largest come first."""

        def nodes(names: Iterable[str], levels: int | None) -> tuple[TaskNode, ...]:
            if levels == 0:
                return ()
            found = []
            for name in names:
                papers, mechanisms = self.counts.get(name, (0, 0))
                children = filter(self.has_papers, self._hierarchy.children(name))
                below = nodes(children, levels and levels - 1)
                found.append(TaskNode(name=name, papers=papers, mechanisms=mechanisms, children=below))
            return tuple(sorted(found, key=lambda node: (-node.papers, node.name)))

        roots = (name for name in self._inhabited if not self._hierarchy.parents(name))
        return nodes(under or roots, depth)
