"""One spelling for text that is compared: lower case, American, without accents or punctuation."""

import re
import unicodedata
from functools import lru_cache

_WORD = re.compile(r"(?:[^\W_]+|@|(?<=[0-9])\.(?=[0-9]))+\+*")
_POSSESSIVE = re.compile(r"\s?['’]s\b")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_BRITISH = [
    (re.compile(r"(?<=[a-z]{3})is(?=(?:ations?|ability|able|ers?)$)"), "iz"),
    (re.compile(r"(?<=[a-z]{2})(al|ar|or|im|en|gn|at|it|an|ic)is(?=(?:e[sd]?|ing)$)"), r"\1iz"),
    (re.compile(r"(?<=[a-z]{3})our(?=(?:s|ed|ing|al|hoods?)?$)"), "or"),
    (re.compile(r"(model|label)l(?=(?:ing|ed|ers?)$)"), r"\1"),
    (re.compile(r"(?<=anal)ys(?=(?:ed?|ing|ers?)$)"), "yz"),
    (re.compile(r"^dialog(?=s?$)"), "dialogue"),
    (re.compile(r"^judgement"), "judgment"),
    (re.compile(r"^defence"), "defense"),
]


@lru_cache(maxsize=200_000)
def _american(word: str) -> str:
    for pattern, replacement in _BRITISH:
        word = pattern.sub(replacement, word)
    return word


def _unaccented(found: re.Match[str]) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", found[0]) if not unicodedata.combining(c))


def folded(text: str) -> str:
    """Lower case, without accents or possessives."""
    if not text.isascii():
        text = _NOT_ASCII.sub(_unaccented, text)
    text = text.casefold()
    if "'s" in text or "’s" in text:  # far quicker than the pattern
        text = _POSSESSIVE.sub("", text)
    return text


def american_words(folded_text: str) -> list[str]:
    return [_american(word) for word in _WORD.findall(folded_text)]


def plain_words(text: str) -> list[str]:
    return american_words(folded(text))


def singular(word: str) -> str:
    if len(word) < 5 or word.endswith(("ss", "us", "is", "ics", "bias", "series")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(("sses", "ches", "shes", "xes", "biases")):
        return word[:-2]
    return word.removesuffix("s")
