"""A question's words, with typos mended."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from rapidfuzz import process
from rapidfuzz.distance import OSA

from kg.hierarchy import load_hierarchy
from kg.metrics.catalogue import catalogue
from kg.metrics.cues import cue_of
from kg.metrics.naming import find_metrics
from kg.text.spelling import plain_words
from kg.text.terms import STOP_WORDS, stems
from queries.index.embedding import is_common_word
from queries.index.table import Table

# Words that frame a question and say nothing of its subject.
FILLERS = STOP_WORDS | frozenset(
    """
    achieve anyone anything approach approaches available boosting cause causes deal effect effects impact
    find get getting give go good handle idea ideas just know known like list literature looking make makes
    making me method methods metric model models most need nlp no not obtain one paper papers people please
    point points possible problem problems really recent research result results score scores show something
    strategies strategy stuff suggest system systems t task tasks technique techniques tell thing things tip
    tips trick tricks try trying use used useful want way ways well without work works keep keeps keeping
    losing lose setting settings scenario scenarios
    """.split()  # noqa: SIM905
)
_ASKING_WORDS = (
    "improve increase reduce decrease lower better faster smaller mitigate enhance boost what does"
)
_CHUNK = re.compile(r"(-?)([^\s,;:?!()/\"-]+)")
_SHORTEST_TYPO, _LONG_WORD = 4, 9
_OFTEN = 3  # papers; a rarer word may be a typo of theirs too


@dataclass(frozen=True, slots=True)
class Word:
    plain: str
    typed: str
    hyphenated: bool = False  # joined to the word before


def split_words(text: str) -> list[Word]:
    words = []
    for hyphen, chunk in _CHUNK.findall(text):
        plain = plain_words(chunk)
        typed = [chunk.strip(".'’“”")] if len(plain) == 1 else plain
        words += [Word(each, as_typed, bool(hyphen)) for each, as_typed in zip(plain, typed, strict=True)]
    return words


def as_typed(words: list[Word]) -> str:
    return "".join(("-" if word.hyphenated else " ") + word.typed for word in words)[1:]


class Speller:
    """Mends words that neither English nor the graph knows, towards tasks, metrics and titles."""

    def __init__(self, table: Table) -> None:
        self._table = table

    @cached_property
    def _vocabulary(self) -> list[str]:
        """Likeliest first, which settles ties."""
        in_titles = Counter(re.findall(r"[a-z]{4,}", " ".join(self._table.titles).lower()))
        names = [*(entry.metric.name for entry in catalogue()), *self._table.named("task")]
        first = plain_words(" ".join([_ASKING_WORDS, *names]))
        last = plain_words(" ".join(load_hierarchy().names))
        common = [word for word, count in in_titles.most_common() if count > 1]
        return list(dict.fromkeys([*sorted(first, key=lambda word: -in_titles[word]), *common, *last]))

    def warm_up(self) -> None:
        self.mended(split_words("imrpove"))

    def _is_known(self, word: str) -> bool:
        if len(word) < _SHORTEST_TYPO or not word.isalpha() or word in FILLERS or cue_of(word):
            return True
        if find_metrics([word]) or load_hierarchy().resolve(word):
            return True
        return all(len(self._table.words.find(stem)[0]) >= _OFTEN for stem in stems(word)) or is_common_word(
            word
        )

    def _mend(self, word: Word) -> Word:
        is_a_name = word.typed[1:] != word.typed[1:].lower() and not word.typed.isupper()
        if is_a_name or self._is_known(word.plain):
            return word
        is_used = any(len(self._table.words.find(stem)[0]) for stem in stems(word.plain))
        edits = 2 if len(word.plain) >= _LONG_WORD and not is_used else 1
        found = process.extractOne(word.plain, self._vocabulary, scorer=OSA.distance, score_cutoff=edits)
        if not found or (stems(found[0]) == stems(word.plain) and len(found[0]) < len(word.plain)):
            return word
        is_a_slot = find_metrics([found[0]]) or load_hierarchy().resolve(found[0]) or cue_of(found[0])
        return Word(found[0], found[0], word.hyphenated) if is_a_slot or not is_used else word

    def mended(self, words: list[Word]) -> list[Word]:
        return [self._mend(word) for word in words]
