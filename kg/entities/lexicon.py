"""Longest-match lookup of a catalogue's wordings in running text."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

# Letters and digits are separate tokens, so that "GPT4", "GPT-4" and "GPT 4" have one key.
_TOKEN = re.compile(r"[^\W\d_]+|\d+(?:\.\d+)?|\+\+|(?<=\w)\+(?!\s?\w)")
_SHORT = 3  # letters; shorter acronyms always match by letter case


class Occurrence(NamedTuple):
    name: str
    start: int
    end: int


@lru_cache(maxsize=100_000)
def _folded(text: str) -> str:
    """Lower case, with British and American spellings made equal. The result is only a lookup key."""
    return text.lower().replace("is", "iz").replace("our", "or").replace("elli", "eli").replace("elle", "ele")


def key_of(text: str) -> str:
    """The same for all spacings, hyphenations and letter cases of a name."""
    return "".join(map(_folded, _TOKEN.findall(text)))


class Lexicon:
    """Maps wordings (surface forms) to canonical names.

    A wording that starts with `=` matches running text only in its own letter case or in capitals, and one
    that starts with `^` matches only a whole phrase. Wordings of the empty name hide shorter ones in them.
    """

    def __init__(self, wordings: Iterable[tuple[str, str]]) -> None:
        self._names: dict[str, tuple[str, str]] = {}
        for wording, name in wordings:
            key = key_of(wording)
            if len(key) <= _SHORT and wording[0] not in "=^" and not wording.islower() and key.isalpha():
                wording = "=" + wording
            self._names.setdefault(key, (name, wording))
            if wording.endswith("s") and " " in wording:
                self._names.setdefault(key_of(wording[:-1]), (name, wording[:-1]))
        # Every prefix of a key or of its plural, whose "s" is folded to "z" after an "i".
        self._prefixes = {each for key in self._names for each in (*accumulate(key), key + "s", key + "z")}

    @classmethod
    def read(cls, file: Path) -> "Lexicon":
        """From a file whose lines are `NAME[: wording, wording]`."""
        lines = (line.partition(": ") for line in file.read_text(encoding="utf-8").splitlines())
        return cls(
            (wording, name.lstrip("=^"))
            for name, _, aliases in lines
            if not name.startswith("#")
            for wording in (name, *aliases.split(", "))
            if wording
        )

    def named(self, phrase: str) -> str | None:
        """The name that the whole phrase is a wording of, in any letter case."""
        found = self._names.get(key_of(phrase)) or self._names.get(key_of(phrase.removesuffix("s")))
        return found[0] or None if found else None

    def _name_at(self, key: str, written: str) -> str | None:
        found = self._names.get(key)
        if not found and written.endswith("s"):
            written = written[:-1]
            found = self._names.get(key[:-1])
        if not found:
            return None
        name, wording = found
        if wording[0] == "^":
            return None
        if wording[0] == "=":
            letters = "".join(_TOKEN.findall(wording))
            return name if "".join(_TOKEN.findall(written)) in (letters, letters.upper()) else None
        return name

    def find(self, text: str) -> Iterator[Occurrence]:
        """The longest wordings that don't overlap, from left to right."""
        tokens = list(_TOKEN.finditer(text))
        words = [_folded(token[0]) for token in tokens]
        covered = 0
        for first, word in enumerate(words):
            if word not in self._prefixes:
                continue
            start = tokens[first].start()
            if start < covered or text[start - 1 : start].isalnum():
                continue
            key, longest, end = "", None, start
            for last in range(first, len(words)):
                key += words[last]
                if key not in self._prefixes or text[end : tokens[last].start()].strip() in (",", ";"):
                    break
                end = tokens[last].end()
                name = self._name_at(key, text[start:end])
                if name is not None and not text[end : end + 1].isalpha():
                    longest = Occurrence(name, start, end)
            if longest:
                covered = longest.end
                if longest.name:
                    yield longest
