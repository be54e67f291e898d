"""Rejoining words that typesetting broke at line ends, while compounds keep their hyphens."""

import re
from collections.abc import Container
from functools import cache
from itertools import pairwise
from pathlib import Path

WORDS_FILE = Path(__file__).with_name("words.txt")

_LETTERS = r"[^\W\d_]"
_BREAK = re.compile(r"(?<![^\W_])([^\W_]{1,40})([-‐\u00ad])([ \t]*\n\s*| )(?=([^\W_]{1,40}))")
_WORD = re.compile(rf"{_LETTERS}+(?:-{_LETTERS}+)*")
_AFTER_SUSPENDED_HYPHEN = frozenset({"and", "or", "nor", "to", "vs", "versus", "as", "but", "than"})
_AFTER_DASH = frozenset(
    {"a", "an", "the", "such", "namely", "which", "that", "is", "are", "it", "we", "in", "for"}
)
_PLURAL = re.compile(r"[^s]s$")


@cache
def _common_words() -> frozenset[str]:
    lines = WORDS_FILE.read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


def is_one_word(left: str, right: str, nearby: Container[str] = ()) -> bool:
    """Whether a hyphen at a line's end splits one word. The spelling in `nearby` overrides the word list."""
    joined, compound = f"{left}{right}".lower(), f"{left}-{right}".lower()
    if (joined in nearby) != (compound in nearby):
        return joined in nearby
    if not joined.isalpha() or left[-1].isupper() != right[0].isupper():
        return False
    words = _common_words()
    return joined in words or not (left.lower() in words and right.lower() in words)


def rejoin_words(text: str, context: str = "") -> str:
    """`context` is more text by the same author, such as the rest of the page."""
    if not _BREAK.search(text):
        return text
    nearby: set[str] = set()
    for word in _WORD.findall(f"{text} {context}".lower()):
        parts = word.split("-")
        nearby.update(parts, map("-".join, pairwise(parts)))

    def mended(found: re.Match[str]) -> str:
        left, hyphen, gap, right = found.groups()
        joined = f"{left}{right}".lower()
        is_known = len(left) > 1 and (joined in nearby or joined in _common_words())
        if hyphen == "\u00ad":
            return left
        if right in _AFTER_SUSPENDED_HYPHEN and not (is_known and right in ("or", "nor", "to")):
            return found[0]  # "pre- and post-editing"
        if "\n" not in gap and not is_known:
            # Pasting turns line ends into spaces, but this may also be a dash, as in "two tools- both".
            is_compound = len(left) > 1 and not _PLURAL.search(left) and right in _common_words()
            return f"{left}-" if is_compound and right not in _AFTER_DASH else found[0]
        return left if is_one_word(left, right, nearby) else f"{left}-"

    return _BREAK.sub(mended, text)
