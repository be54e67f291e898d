"""Normalising task names for comparison."""

import re
import unicodedata
from functools import lru_cache

_WORD = re.compile(r"[^\W_]+")
_TRAILING_ACRONYM = re.compile(r"(.+?)\s*\(([A-Za-z]{2,8})\)")
_SPELLINGS = {"modelling": "modeling", "labelling": "labeling", "dialog": "dialogue"}


@lru_cache(maxsize=200_000)
def _plain(word: str) -> str:
    if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "is", "us", "news")):
        word = word[:-1]
    return _SPELLINGS.get(word, word.replace("isation", "ization"))


def plain_words(text: str) -> list[str]:
    """Lower-case, singular words in American spelling."""
    return [_plain(word) for word in _WORD.findall(unicodedata.normalize("NFKC", text).casefold())]


def without_acronym(name: str) -> str:
    """`Named Entity Recognition` for `Named Entity Recognition (NER)`. Other brackets stay."""
    match = _TRAILING_ACRONYM.fullmatch(name)
    if match and sum(map(str.isupper, match[2])) > 1:
        letters = iter(match[1].casefold())
        if all(letter in letters for letter in match[2].casefold()):
            return match[1]
    return name


def name_key(name: str) -> str:
    """Equal for names that differ only in case, punctuation, number, spelling or a trailing acronym."""
    return "".join(plain_words(without_acronym(name.strip())))
