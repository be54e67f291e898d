"""Correcting typos, and leaving alone the words of English and of the stored papers."""

import re
from collections import Counter
from functools import cache, cached_property

from rapidfuzz import process
from rapidfuzz.distance import OSA

from kg.entities import dataset_named, method_named, method_names
from kg.hierarchy import load_hierarchy
from kg.metrics.catalogue import catalogue
from kg.metrics.cues import cue_of
from kg.metrics.naming import find_metrics
from kg.text.spelling import plain_words
from kg.text.terms import pairs, stems
from queries.index.embedding import is_common_word
from queries.index.table import Table
from queries.question.steps.descriptions import lay_vocabulary
from queries.question.words import FILLERS, QuestionWord, split_words

_ASKING_WORDS = (
    "improve increase reduce decrease lower higher better faster cheaper smaller mitigate enhance boost "
    "what does without losing while versus"
)
# English words that stand for a metric where a score is meant.
_HOMOPHONES = {"blue": "BLEU", "rogue": "ROUGE"}
_AFTER_A_SCORE = ("score", "scores", "point", "points", "metric")
_INFLECTION = re.compile(r"(?:e?s|e?d|ing|ly|er|y|ness)$")
_SHORTEST_TYPO = 4
_UNLIKE_A_NAME = 7  # letters; a shorter word is one edit from too many others
_TWO_EDITS = 9  # letters
_OFTEN = 3  # papers; a rarer word may be a typo in the papers too


@cache
def _key_words() -> list[str]:
    return plain_words(" ".join([_ASKING_WORDS, *(entry.metric.name for entry in catalogue())]))


def _fills_a_slot(word: str) -> bool:
    return bool(cue_of(word) or load_hierarchy().resolve(word) or method_named(word) or find_metrics([word]))


def _is_english(word: str) -> bool:
    base = _INFLECTION.sub("", word)
    forms = [word, base, base + "e"] if base != word and len(base) >= _SHORTEST_TYPO else [word]
    return any(form in lay_vocabulary() or is_common_word(form) for form in forms)


def _nearest(word: str, vocabulary: list[str], edits: int) -> str | None:
    """The closest word by edit distance. It must keep the first letter, or be a transposition."""
    found = process.extract(word, vocabulary, scorer=OSA.distance, score_cutoff=edits, limit=None)
    return next((each for each, _, _ in found if each[0] == word[0] or sorted(each) == sorted(word)), None)


def _means_a_score(words: list[QuestionWord], at: int) -> bool:
    before = words[at - 1].plain if at else ""
    after = words[at + 1] if at + 1 < len(words) else None
    if after and after.plain in _AFTER_A_SCORE:
        return True
    ends_its_phrase = after is None or after.is_punctuation or after.plain in FILLERS
    is_scored = any(word.plain.startswith(("translat", "summar", "nmt")) for word in words)
    return ends_its_phrase and bool(is_scored or cue_of(before) or before == "losing")


class Speller:
    """Corrects towards metrics, tasks, methods and the words of titles."""

    def __init__(self, table: Table) -> None:
        self._table = table

    @cached_property
    def _in_titles(self) -> Counter[str]:
        return Counter(re.findall(r"[a-z]{4,}", " ".join(self._table.titles).lower()))

    @cached_property
    def _vocabulary(self) -> list[str]:
        """The candidate corrections, likeliest first to break ties."""
        first = [*_key_words(), *plain_words(" ".join(self._table.named("task")))]
        common = [word for word, count in self._in_titles.most_common() if count > 1]
        last = plain_words(" ".join([*method_names(), *load_hierarchy().names]))
        return list(dict.fromkeys([*sorted(first, key=lambda word: -self._in_titles[word]), *common, *last]))

    def warm_up(self) -> None:
        self.mended(split_words("tranlsation"))

    def _papers_with(self, word: str) -> int:
        """How many papers have the word in some form."""
        return min((len(self._table.words.find(stem)[0]) for stem in stems(word)), default=0)

    def _meant(self, word: str) -> str | None:
        if len(word) < _SHORTEST_TYPO or not (word.isascii() and word.isalpha()) or word in FILLERS:
            return None
        if _is_english(word) or _fills_a_slot(word) or dataset_named(word):
            return None
        papers = self._papers_with(word)
        key_word = _nearest(word, _key_words(), 1)
        # A word that was cut short, such as "faste", has a well-known stem.
        is_cut = key_word is not None and key_word[:-1] == word
        if papers and not is_cut and (papers >= _OFTEN or len(word) < _UNLIKE_A_NAME):
            return None
        if papers and word in self._in_titles:
            return None
        if is_cut:
            return key_word
        meant = _nearest(word, self._vocabulary, 1)
        if meant is None and len(word) >= _TWO_EDITS and not papers:
            # Two typos mostly include a dropped letter, unlike "entrainment" beside "entailment".
            meant = _nearest(word, self._vocabulary, 2)
            meant = meant if meant and len(meant) > len(word) else None
        if meant is None or (stems(meant) == stems(word) and len(meant) < len(word)):
            return None
        if meant in _key_words() or _fills_a_slot(meant):
            return meant
        is_a_swap = sorted(meant) == sorted(word)
        return meant if not papers and (is_a_swap or len(word) >= _UNLIKE_A_NAME) else None

    def _mend(self, words: list[QuestionWord], at: int) -> QuestionWord:
        word = words[at]
        if (metric := _HOMOPHONES.get(word.plain)) and _means_a_score(words, at):
            return QuestionWord(metric.lower(), metric, word.hyphenated)
        if word.typed[1:] != word.typed[1:].lower() and not word.typed.isupper():
            return word  # a name such as "BioGPT"
        meant = self._meant(word.plain)
        may_be_a_name = not word.typed.islower() and len(word.plain) < _UNLIKE_A_NAME
        if meant is None or meant == word.plain or (may_be_a_name and meant not in _key_words()):
            return word
        return QuestionWord(meant, meant, word.hyphenated)

    def _mend_in_context(self, words: list[QuestionWord], at: int) -> QuestionWord:
        """A word that no paper has is corrected if that makes a usual pair: "dependency parsng"."""
        word = words[at].plain
        is_plain = words[at].typed.islower() and word.isascii() and word.isalpha()
        if not is_plain or len(word) < _SHORTEST_TYPO or word in FILLERS or self._papers_with(word):
            return words[at]
        if _is_english(word) or _fills_a_slot(word) or dataset_named(word):
            return words[at]
        before = stems(words[at - 1].plain)[-1:] if at else []
        after = stems(words[at + 1].plain)[:1] if at + 1 < len(words) else []

        def papers(meant: str) -> int:
            usual = pairs([*before, *stems(meant), *after]) if stems(meant) else []
            return max((len(self._table.words.find(pair)[0]) for pair in usual), default=0)

        near = process.extract(word, self._vocabulary, scorer=OSA.distance, score_cutoff=1, limit=None)
        meant = max((each for each, _, _ in near), key=papers, default="")
        return QuestionWord(meant, meant, words[at].hyphenated) if papers(meant) >= _OFTEN else words[at]

    def mended(self, words: list[QuestionWord]) -> list[QuestionWord]:
        alone = [self._mend(words, at) for at in range(len(words))]
        return [self._mend_in_context(alone, at) for at in range(len(alone))]
