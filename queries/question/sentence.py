"""A question's words, and which of them the steps have taken so far."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby

from kg.entities.methods import method_lexicon
from kg.metrics.cues import Cue, cue_of
from kg.metrics.naming import find_metrics
from queries.question.words import FILLERS, FULL_STOP, QuestionWord, as_typed

TAKEN = "_"
DETERMINERS = frozenset({"the", "a", "an", "my", "our", "its", "their", "your", "any"})
_MEANS = {"with", "using", "via", "by", "through", "use", "apply", "applying"}
_NO_MEANS = re.compile(
    r"help|deal|cop|work|play|problem|issue|trouble|struggl|wrong|built|happen|stuck|correlat"
)
_PREPOSITIONS = _MEANS | {"for", "in", "of", "on", "to", "from", "at", "when", "and", ",", "."}
# "Language models" are a subject, though "models" alone is filler.
_TERMS_WITH_FILLER = re.compile(
    r"(?:language|small|smaller|large|larger|bigger|reward|multilingual|multimodal) models?"
    r"|(?:several|multiple|many|unseen|new|downstream) tasks|word problems?|evaluation metrics?"
)


@cache
def _whole_words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{pattern})(?!\S)")


class Found:
    """A match, with its groups as ranges of words."""

    def __init__(self, match: re.Match[str]) -> None:
        self._match = match

    def __getitem__(self, group: str | int) -> str:
        return self._match[group] or ""

    def span(self, group: str | int = 0) -> range:
        start = self._match.string.count(" ", 0, self._match.start(group))
        return range(start, start + len(self[group].split()))


class Sentence:
    """A question's tokens, padded with a full stop at each end so that every word has two neighbours."""

    def __init__(self, words: list[QuestionWord]) -> None:
        stop = QuestionWord(FULL_STOP, FULL_STOP)
        self.words = [stop, *words, stop]
        self.plain = [word.plain for word in self.words]
        self.free = [*self.plain]  # with TAKEN for each word that a step has taken
        self.methods = dict(self._find_methods())
        self.ignored: list[str] = []
        self._bound = {at for span in self.methods if len(span) > 1 for at in span}
        for at, word in enumerate(self.words):
            if word.hyphenated or _TERMS_WITH_FILLER.fullmatch(f"{self.plain[at - 1]} {word.plain}"):
                self._bound |= {at - 1, at}
        self._bound -= {at for at, word in enumerate(self.words) if word.is_punctuation}
        self._searched: dict[int, QuestionWord | None] = {}  # what stands for a taken word in the search text

    def _find_methods(self) -> Iterator[tuple[range, str]]:
        text = " ".join(word.typed for word in self.words).replace(FULL_STOP + " ", "; ")
        for name, start, end in method_lexicon().find(text):
            yield range(text.count(" ", 0, start), text.count(" ", 0, end) + 1), name

    def find_all(self, pattern: str) -> list[Found]:
        """Matches of whole words. The pattern sees plain words and punctuation with a space between each."""
        return [Found(match) for match in _whole_words(pattern).finditer(" ".join(self.free))]

    def find(self, pattern: str) -> Found | None:
        return next(iter(self.find_all(pattern)), None)

    def text(self, span: range) -> str:
        return " ".join(self.plain[span.start : span.stop])

    def typed(self, span: range) -> str:
        return as_typed(self.words[span.start : span.stop])

    def is_free(self, span: range) -> bool:
        return TAKEN not in self.free[span.start : span.stop]

    def take(self, span: range) -> str:
        """Consume words, keep them in the search text, and return them as typed."""
        for at in span:
            self.free[at], self._searched[at] = TAKEN, self.words[at]
        return self.typed(span)

    def drop(self, places: Iterable[int], instead: str | None = None) -> None:
        """Consume words, and remove them from the search text or replace them with `instead`."""
        for at in places:
            if not self.words[at].is_punctuation:
                self.free[at], self._searched[at] = TAKEN, QuestionWord(instead, instead) if instead else None
                instead = None

    def ignore(self, span: range) -> None:
        """Drop a condition that can't be applied, and list it as ignored."""
        self.ignored.append(self.typed(span))
        self.drop(span)

    def bind(self, at: int) -> None:
        """Make a word part of the phrase beside it, even if it is filler or a cue."""
        self._bound.add(at)

    def is_bound(self, at: int) -> bool:
        """Whether a word is part of a longer name, such as "out-of-domain" or "mixture of experts"."""
        return at in self._bound

    def cue_at(self, at: int) -> Cue | None:
        return None if self.is_bound(at) else cue_of(self.free[at])

    def is_content(self, at: int) -> bool:
        word = self.free[at]
        if word == TAKEN or self.words[at].is_punctuation:
            return False
        return self.is_bound(at) or (word not in FILLERS and not cue_of(word))

    def phrase_from(self, at: int) -> range:
        """The run of content words that starts here, after any determiner."""
        while self.free[at] in DETERMINERS:
            at += 1
        stop = at
        while self.is_content(stop):
            stop += 1
        return range(at, stop)

    def phrase_before(self, stop: int) -> range:
        start = stop
        while self.is_content(start - 1):
            start -= 1
        return range(start, stop)

    def phrases(self) -> list[range]:
        """The runs of content words that no step has taken."""
        runs = (
            list(run) for is_content, run in groupby(range(len(self.free)), self.is_content) if is_content
        )
        spans = (range(run[0], run[-1] + 1) for run in runs)
        return list(spans)

    def methods_in(self, span: range) -> list[str]:
        return [name for own, name in self.methods.items() if own.start in span]

    def is_a_metric(self, span: range) -> bool:
        found = find_metrics(self.plain[span.start : span.stop])
        return bool(found) and found[-1].end == len(span) and not self.methods_in(span)

    def preposition_before(self, at: int) -> int:
        return next(
            place
            for place in reversed(range(at))
            if self.plain[place] in _PREPOSITIONS and not self.is_bound(place)
        )

    def is_a_means(self, at: int) -> bool:
        """True in "improve NER with distillation", but not in "what helps (BERT) with NER"."""
        place = self.preposition_before(at)
        verb = self.plain[self.phrase_before(place).start - 1]
        if self.plain[place] == "with" and verb.startswith("help") and not self.methods_in(range(at, at + 1)):
            return False
        return self.free[place] in _MEANS and not _NO_MEANS.match(self.plain[place - 1])

    def search_text(self) -> str:
        """Content words, taken words that were not dropped, and verbs that ask for less of something."""
        in_phrases = {at for phrase in self.phrases() for at in phrase}
        words: list[QuestionWord] = []
        previous = 0
        for at, own in enumerate(self.words):
            is_kept = at in in_phrases or self.cue_at(at) in (Cue.DOWN, Cue.RELIEF, Cue.BAD)
            if word := self._searched.get(at, own if is_kept else None):
                words.append(QuestionWord(word.plain, word.typed, word.hyphenated and previous == at - 1))
                previous = at
        return as_typed(words)
