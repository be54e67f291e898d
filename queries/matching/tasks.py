"""Tasks: finding them by name, the papers that belong to them, and their tree."""

from collections.abc import Iterable, Iterator

import numpy as np
from rapidfuzz import fuzz, process

from kg.entities import method_named
from kg.hierarchy import load_hierarchy
from kg.text.spelling import plain_words
from kg.text.terms import spaced_stems, stems
from queries.index import Index
from queries.index.columns import Mask, Rows, Weights
from queries.index.embedding import embed_query
from queries.index.table import IN_TITLE, MAIN_TASK, OFTEN, OTHER_TASK
from queries.matching.phrases import phrase_rows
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
        self.inhabited = set(self._stored).union(*map(self._hierarchy.ancestors, self._stored))
        self._stems = {name: spaced_stems(name) for name in sorted(self.inhabited)}
        self._by_stems = {own: name for name, own in self._stems.items()}
        self._counts: dict[str, tuple[int, int]] = {}

    def has_papers(self, name: str) -> bool:
        return name in self.inhabited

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
        if sure and method_named(text):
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

    def _filed(self, names: Iterable[str], least: int = OTHER_TASK) -> Mask:
        """The papers that the classifier, or the user, filed under any of these very tasks."""
        papers = np.zeros(len(self._table.paper_ids), bool)
        for name in (stored for each in names for stored in self._stored.get(each, ())):
            rows, levels = self._table.labels.find(f"task {name}")
            papers[rows[levels >= least]] = True
        return papers

    def _naming(self, name: str, searched: tuple[str, ...]) -> Rows:
        """Papers that name the task in the title, or repeatedly in an abstract labelled with its parent."""
        words = self._table.words
        names = [name, *(each for each in self._hierarchy.aliases(name) if " " in each or each.isupper())]
        phrases = list(map(stems, names))
        found = [phrase_rows(words, phrase, IN_TITLE) for phrase in phrases]
        for parent in self._hierarchy.parents(name):
            narrowing = [word for word in stems(name) if word not in stems(parent)]  # "nested", under NER
            often = np.concatenate([phrase_rows(words, phrase, OFTEN) for phrase in (*phrases, narrowing)])
            found.append(often[self._filed([parent])[often]])
        rows = np.concatenate(found)
        # "Visual Question Answering" in a title does not name Question Answering.
        inner = spaced_stems(name)
        longer = {other for other, own in self._stems.items() if inner in own} - {*searched}
        return rows[~self._filed(longer)[rows] & ~self._table.has_corrected_tasks[rows]]

    def weights(self, names: tuple[str, ...]) -> Weights:
        """How surely each paper is about one of these tasks or their subtasks. A user's tasks are final."""
        searched = with_subtasks(names)
        weights = np.zeros(len(self._table.paper_ids), np.float32)
        if len(names) == 1:
            weights[self._naming(names[0], searched)] = _NAMED_ONLY
        weights[self._filed(searched)] = _OTHER_TASK
        weights[self._filed(searched, MAIN_TASK)] = 1
        return weights

    def count(self, name: str) -> tuple[int, int]:
        """The papers that a search for just this task finds, and their claims."""
        if name not in self._counts:
            claims = self._table.shown_claims[self.weights((name,)) > 0]
            self._counts[name] = int(np.count_nonzero(claims)), int(claims.sum())
        return self._counts[name]

    def tree(self, under: Iterable[str] | None, depth: int | None) -> tuple[TaskNode, ...]:
        """Some tasks, or all that have no parent, with `depth` levels in all. The largest come first."""

        def with_claims(names: Iterable[str]) -> Iterator[str]:
            return (name for name in names if self.has_papers(name) and self.count(name)[0])

        def nodes(names: Iterable[str], levels: int | None) -> tuple[TaskNode, ...]:
            if levels == 0:
                return ()
            found = []
            for name in names:
                papers, mechanisms = self.count(name)
                below = nodes(with_claims(self._hierarchy.children(name)), levels and levels - 1)
                found.append(TaskNode(name=name, papers=papers, mechanisms=mechanisms, children=below))
            return tuple(sorted(found, key=lambda node: (-node.papers, node.name)))

        roots = (name for name in self.inhabited if not self._hierarchy.parents(name))
        return nodes(under or with_claims(roots), depth)
