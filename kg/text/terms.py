"""The terms by which texts are matched: stems and stem bigrams."""

import re
import threading
from functools import lru_cache
from itertools import pairwise

import Stemmer

from kg.text.spelling import american_words, folded

STOP_WORDS = frozenset(
    """
    a about across after all also am an and any are as at be been being between both but by can could did do
    does doing during each for from had has have how i if in into is it its may me might much my of on onto
    or our over should so some such than that the their them then there these they this those through to too
    under up us using very via was we were what when where whether which while who why will with within
    would you your
    """.split()  # noqa: SIM905
)
# "WMT14", "WMT'14" and "WMT 2014" are one name.
_NUMBERED = re.compile(r"([a-z]{3,})([0-9]+)")
_YEAR = re.compile(r"20([0-9]{2})")
# Overrides: the stemmer would conflate "adapter" with "adaptation", and split "summary" from "summarize".
_OWN_STEMS = {
    "adapter": "adapter",
    "classifi": "classif",
    "generaliz": "generaliz",
    "parser": "pars",
    "summar": "summar",
    "tagger": "tag",
    "transformer": "transformer",
}

_stemmer = Stemmer.Stemmer("english")
_stemming = threading.Lock()


@lru_cache(maxsize=500_000)
def _stems_of_word(word: str) -> tuple[str, ...]:
    if word in STOP_WORDS:
        return ()
    if numbered := _NUMBERED.fullmatch(word):
        return (*_stems_of_word(numbered[1]), *_stems_of_word(numbered[2]))
    if year := _YEAR.fullmatch(word):
        return (year[1],)
    if special := next((own for start, own in _OWN_STEMS.items() if word.startswith(start)), None):
        return (special,)
    return (stem(word),)


def stem(word: str) -> str:
    """The Snowball stem of a plain word, be it a stop word or not."""
    with _stemming:
        stemmed: str = _stemmer.stemWord(word)
    # The stemmer leaves the plurals of abbreviations, such as "llms".
    return stemmed[:-1] if len(stemmed) > 3 and re.fullmatch(r"[^aeiouy]+s", stemmed) else stemmed


@lru_cache(maxsize=100_000)
def _stems_of_token(token: str) -> tuple[str, ...]:
    return tuple(each for word in american_words(token) for each in _stems_of_word(word))


def stems(text: str) -> list[str]:
    # No word spans a space, so the pattern for words need only see each distinct token once.
    return [each for token in folded(text).split() for each in _stems_of_token(token)]


def spaced_stems(text: str) -> str:
    """Stems between spaces, so that `in` finds one phrase inside another by whole words."""
    return f" {' '.join(stems(text))} "


def pairs(words: list[str]) -> list[str]:
    return [f"{first} {second}" for first, second in pairwise(words)]


def terms(text: str) -> list[str]:
    words = stems(text)
    return words + pairs(words)
