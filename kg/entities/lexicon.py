"""Longest-match lookup of a catalogue's wordings in running text."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

# Letters and digits are separate tokens, so that "GPT4", "GPT-4" and "GPT 4" have one key.
_TOKEN = re.compile(r"[^\W\d_]+|\d+(?:\.\d+)?|\+\+|(?<=\w)\+(?!\s?\w)")
_SHORT = 3  # letters; shorter acronyms always match by letter case


class Occurrence(NamedTuple):
    name: str
    start: int
    end: int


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
        self._keys = sorted(self._names)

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

    def _begins_a_key(self, prefix: str) -> bool:
        place = bisect_left(self._keys, prefix)
        return place < len(self._keys) and self._keys[place].startswith(prefix)

    def find(self, text: str) -> Iterator[Occurrence]:
        """The longest wordings that don't overlap, from left to right."""
        tokens = [(_folded(token[0]), *token.span()) for token in _TOKEN.finditer(text)]
        covered = 0
        for first, (_, start, _) in enumerate(tokens):
            if start < covered or text[start - 1 : start].isalnum():
                continue
            key, longest, previous = "", None, start
            for word, begin, end in tokens[first:]:
                if text[previous:begin].strip() in (",", ";"):
                    break
                key, previous = key + word, end
                name = self._name_at(key, text[start:end])
                if name is not None and not text[end : end + 1].isalpha():
                    longest = Occurrence(name, start, end)
                if not self._begins_a_key(key):
                    break
            if longest:
                covered = longest.end
                if longest.name:
                    yield longest
