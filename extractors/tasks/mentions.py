"""Where a text names tasks."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from kg.hierarchy import Hierarchy
from kg.hierarchy.names import plain_words, without_acronym

_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True, slots=True)
class TaskNameMatch:
    task: str
    start: int  # in words
    end: int
    nested: bool  # inside the mention of another task, as "question answering" in "visual question answering"


class MentionFinder:
    """Finds names and aliases whatever their spelling and hyphens. Acronyms must be in capitals."""

    def __init__(self, aliases: Mapping[str, Iterable[str]]) -> None:
        self._phrases: dict[str, str] = {}
        self._acronyms: dict[str, str] = {}
        self._beginnings: set[str] = set()
        for task, others in aliases.items():
            for text in map(without_acronym, (task, *others)):
                key = "".join(plain_words(text))
                (self._acronyms if text.isupper() and text.isalnum() else self._phrases).setdefault(key, task)
                self._beginnings.update(key[:end] for end in range(1, len(key) + 1))

    @classmethod
    def of(cls, hierarchy: Hierarchy) -> "MentionFinder":
        return cls({name: hierarchy.aliases(name) for name in hierarchy.names})

    def find(self, text: str) -> list[TaskNameMatch]:
        words = plain_words(text)
        capitals = {"".join(plain_words(word)) for word in _WORD.findall(text) if word.rstrip("s").isupper()}
        found = []
        for start, word in enumerate(words):
            if word in capitals and word in self._acronyms:
                found.append((self._acronyms[word], start, start + 1))
            key, end = word, start + 1
            while key in self._beginnings:
                if key in self._phrases:
                    found.append((self._phrases[key], start, end))
                if end == len(words):
                    break
                key, end = key + words[end], end + 1
        covering = defaultdict(list)
        for _, start, end in found:
            for position in range(start, end):
                covering[position].append((start, end))
        return [
            TaskNameMatch(
                task,
                start,
                end,
                any(last >= end and last - first > end - start for first, last in covering[start]),
            )
            for task, start, end in found
        ]
