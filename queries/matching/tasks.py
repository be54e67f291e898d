"""Tasks: finding them by name, the papers that belong to them, and their tree."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from kg.hierarchy import load_hierarchy
from kg.text.spelling import plain_words
from kg.text.terms import spaced_stems, stems
from queries.analysis.techniques import is_technique
from queries.index import Index
from queries.index.columns import Mask, Weights
from queries.index.embedding import embed_query
from queries.index.table import IN_TITLE, MAIN_TASK, OFTEN
from queries.matching.phrases import phrase_levels
from queries.records import TaskNode

# In a question these name what is being improved. Papers about them are filed under any task.
_SUBJECTS = {"Large Language Model"}
# "Language models" are sped up on any task, while "language modelling" is one.
_LANGUAGE_MODELS = ("language model", "language models")
_GENERIC_HEADS = stems("analysis classification detection extraction recognition resolution tagging")
_VAGUE_ACTIVITIES = {spaced_stems(word) for word in ("learning", "training", "decoding", "evaluation")}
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
        self._stored: dict[str, list[str]] = {}  # a stored name may since have become an alias
        for name in self._table.named("task"):
            self._stored.setdefault(self._hierarchy.resolve(name) or name, []).append(name)
        self._inhabited = set(self._stored).union(*map(self._hierarchy.ancestors, self._stored))
        self._stems = {name: spaced_stems(name) for name in sorted(self._inhabited)}
        self._by_stems = {own: name for name, own in self._stems.items()}

    def has_papers(self, name: str) -> bool:
        return name in self._inhabited

    def exactly(self, text: str, *, any_task: bool = False) -> str | None:
        """The task of this name or alias. Unless `any_task`, not one that is likelier a plain word."""
        name = self._hierarchy.resolve(text)
        if name is None and (alike := self._by_stems.get(spaced_stems(text))):
            is_word_for_word = len(plain_words(alike)) == len(plain_words(text))
            name = alike if is_word_for_word and (any_task or " " in alike) else None
        if name is None or any_task:
            return name
        if name in _SUBJECTS or text.lower().endswith(_LANGUAGE_MODELS):
            return None
        return None if (" " not in name and not self.has_papers(name)) else name

    def like(self, text: str, *, sure: bool = True) -> tuple[str, ...]:
        """The tasks that a phrase stands for: "parsing", "sentiment", "summarising documents"."""
        spaced = spaced_stems(text)
        if spaced.isspace() or self._hierarchy.resolve(text) in _SUBJECTS or spaced.endswith(" model "):
            return ()
        if sure and is_technique(text):
            return ()
        if spaced in self._by_stems:
            return (self._by_stems[spaced],)
        named = [name for head in _GENERIC_HEADS if (name := self._by_stems.get(f"{spaced}{head} "))]
        if text.lower().endswith(("ing", "ion")) and spaced not in _VAGUE_ACTIVITIES:
            named += [name for name, own in self._stems.items() if own.endswith(spaced)]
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

    def _levels(self, names: Iterable[str]) -> NDArray[np.uint8]:
        levels = np.zeros(len(self._table.paper_ids), np.uint8)
        for name in (stored for each in names for stored in self._stored.get(each, ())):
            rows, found = self._table.labels.find(f"task {name}")
            levels[rows] = np.maximum(levels[rows], found)
        return levels

    def _naming(self, name: str, searched: tuple[str, ...]) -> Mask:
        """Papers with the task in their title, or all through an abstract that is filed one level up."""
        names = [name, *(each for each in self._hierarchy.aliases(name) if " " in each or each.isupper())]
        levels = phrase_levels(self._table.words, len(self._table.paper_ids), map(stems, names))
        # "Visual Question Answering" in a title does not name Question Answering.
        inner = spaced_stems(name)
        longer = {other for other, own in self._stems.items() if inner in own} - {*searched}
        named: Mask = levels == IN_TITLE
        for parent in self._hierarchy.parents(name):
            own = [word for word in stems(name) if word not in stems(parent)]  # "nested", under NER
            narrowing = phrase_levels(self._table.words, len(levels), [own])
            named |= (self._levels([parent]) > 0) & (np.maximum(levels, narrowing) >= OFTEN)
        named &= self._levels(longer) == 0
        return named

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
            stored = (each for task in with_subtasks([name]) for each in self._stored.get(task, ()))
            rows = np.unique(np.concatenate([self._table.labels.find(f"task {each}")[0] for each in stored]))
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
