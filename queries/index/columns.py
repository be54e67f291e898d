"""Dictionary-encoded strings and an inverted index. Both can drop rows and append more."""

from array import array
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Rows = NDArray[np.int64]
Weights = NDArray[np.float32]

_LEVEL_BITS, _COUNT_BITS = 2, 4
_ROW_SHIFT = _LEVEL_BITS + _COUNT_BITS
_ROW_MASK = (1 << (32 - _ROW_SHIFT)) - 1
_HIGHEST_COUNT = (1 << _COUNT_BITS) - 1


def checksum(text: str) -> int:
    return crc32(text.encode(errors="replace"))


@dataclass(frozen=True)
class Names:
    """A dictionary-encoded column of strings."""

    names: list[str]
    codes: NDArray[np.int32]

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        code_of: dict[str, int] = {}
        codes = np.array([code_of.setdefault(text, len(code_of)) for text in texts], np.int32)
        return cls(list(code_of), codes)

    @cached_property
    def code_of(self) -> dict[str, int]:
        return {name: code for code, name in enumerate(self.names)}

    def at(self, rows: Rows) -> list[str]:
        return [self.names[code] for code in self.codes[rows].tolist()]

    def weights(self, by_name: Mapping[str, float]) -> Weights:
        """Each row's weight, which is 0 where its name has none."""
        weights = np.zeros(len(self.names), np.float32)
        for name, weight in by_name.items():
            if name in self.code_of:
                weights[self.code_of[name]] = weight
        return weights.take(self.codes)

    def updated(self, keep: Mask, added: "Names") -> "Names":
        codes = self.codes[keep]
        used = np.bincount(codes, minlength=len(self.names)) > 0
        names = kept(self.names, used)
        # Only the added names are looked up, which spares a dictionary of all the others.
        is_added = np.fromiter(map(added.code_of.__contains__, names), bool, len(names))
        code_of = {names[code]: code for code in np.flatnonzero(is_added).tolist()}
        new = [name for name in added.names if name not in code_of]
        code_of |= {name: code for code, name in enumerate(new, len(names))}
        recoded = np.array([code_of[name] for name in added.names], np.int32).take(added.codes)
        return Names(names + new, np.concatenate([(np.cumsum(used, dtype=np.int32) - 1)[codes], recoded]))


@dataclass(frozen=True)
class Postings:
    """An inverted index in one sorted array. An entry packs a term's checksum, a row, a count and a level.

    The level, from 1 to 3, says how prominent the term is in the row: see the constants in `table.py`.
    """

    entries: NDArray[np.uint64]

    def _entries_of(self, term: str) -> NDArray[np.int64]:
        first = checksum(term) << 32
        start, end = self.entries.searchsorted(np.array([first, first | 0xFFFFFFFF], np.uint64))
        return self.entries[start:end].view(np.int64)

    def find(self, term: str) -> tuple[Rows, NDArray[np.uint8]]:
        """The rows that have a term, and its level in each, from 1 to 3."""
        entries = self._entries_of(term)
        return (entries >> _ROW_SHIFT) & _ROW_MASK, (entries & 3).astype(np.uint8)

    def frequencies(self, term: str) -> tuple[Rows, NDArray[np.int64]]:
        """The rows that have a term, and how often."""
        entries = self._entries_of(term)
        return (entries >> _ROW_SHIFT) & _ROW_MASK, (entries >> _LEVEL_BITS) & _HIGHEST_COUNT

    def having(self, terms: Iterable[str], size: int) -> Mask:
        """The rows that have any of the terms."""
        found = np.zeros(size, bool)
        for term in terms:
            found[self.find(term)[0]] = True
        return found

    def levels(self, term: str, size: int) -> NDArray[np.uint8]:
        rows, found = self.find(term)
        levels = np.zeros(size, np.uint8)
        levels[rows] = found
        return levels

    def updated(self, keep: Mask, added: "Postings") -> "Postings":
        entries = self.entries
        if not keep.all():
            rows = (entries.view(np.int64) >> _ROW_SHIFT) & _ROW_MASK
            dropped_before = np.cumsum(~keep).astype(np.uint64) << np.uint64(_ROW_SHIFT)
            entries = (entries - dropped_before[rows])[keep[rows]]
        appended = added.entries + np.uint64(int(keep.sum()) << _ROW_SHIFT)
        return Postings(np.insert(entries, entries.searchsorted(appended), appended))


class PostingsBuilder:
    def __init__(self) -> None:
        self._entries = array("Q")

    def add(self, row: int, levels: Mapping[str, int], counts: Mapping[str, int] | None = None) -> None:
        place, counts = row << _ROW_SHIFT, counts or {}
        if max(counts.values(), default=0) > _HIGHEST_COUNT:  # rare, and min() for every term is slow
            counts = {term: min(count, _HIGHEST_COUNT) for term, count in counts.items()}
        self._entries.fromlist(
            [
                checksum(term) << 32 | place | counts.get(term, 0) << _LEVEL_BITS | level
                for term, level in levels.items()
            ]
        )

    def build(self) -> Postings:
        return Postings(np.sort(np.array(self._entries, np.uint64)))


def kept(texts: list[str], keep: Mask) -> list[str]:
    return list(compress(texts, keep.tolist()))
