"""Taking a question apart: each step claims some words, and what is left qualifies the rest."""

from dataclasses import dataclass
from itertools import groupby

from kg.metrics import Aspect, Metric, name_metric
from kg.metrics.cues import Cue, cue_of
from kg.metrics.naming import Mention, find_metrics
from kg.text.terms import STOP_WORDS
from queries.matching.tasks import TaskNames
from queries.question.words import FILLERS, Word, as_typed

_MEANS = {"with", "using", "via", "by", "through", "without"}
_PURPOSE = {"for", "in", "of", "on"}
_LONGEST_TASK = 8  # words
# Conditions under which any task is done. Few papers are filed under "Few-Shot NER", and many are about it.
_SETTINGS = {"low resource", "few shot", "zero shot", "cross lingual", "cross domain", "multilingual"}
_BARE_TASKS = {"Classification", "Clustering", "Regression", "Retrieval", "Reconstruction"}
# Adjectives that name a metric and, by themselves, the wrong way to move it.
_HARMFUL = {"slower", "slowdown"}


@dataclass(frozen=True, slots=True)
class Phrase:
    """A run of words that nothing has claimed."""

    text: str
    start: int
    end: int


class Sentence:
    def __init__(self, words: list[Word]) -> None:
        self._words = words
        self._plain = [word.plain for word in words]
        self._free = [True] * len(words)
        self._effect_at: int | None = None
        self._task_at: int | None = None
        self._task: str | None = None
        self._task_is_widened = False

    def _claim(self, start: int, end: int) -> None:
        self._free[start:end] = [False] * (end - start)

    def _text(self, start: int, end: int) -> str:
        return " ".join(self._plain[start:end])

    def _is_content(self, at: int) -> bool:
        inside = 0 <= at < len(self._plain)
        return inside and self._free[at] and self._plain[at] not in FILLERS and not self._cue_at(at)

    def _cue_at(self, at: int) -> Cue | None:
        joined = any(word.hyphenated for word in self._words[at : at + 2])  # "retrieval-enhanced"
        return None if joined else cue_of(self._plain[at])

    def _preposition_before(self, at: int) -> str:
        return next((word for word in reversed(self._plain[:at]) if word in _MEANS | _PURPOSE), "")

    def _is_a_means(self, at: int) -> bool:
        """In "improve NER with distillation", but not in "what helps with NER"."""
        before = self._plain[:at]
        last = max((n for n, word in enumerate(before) if word in _MEANS | _PURPOSE | {"to"}), default=None)
        if last is None or before[last] not in _MEANS:
            return False
        return last == 0 or before[last - 1] not in ("help", "helps", "deal")

    def _task_mentions(self, tasks: TaskNames) -> list[tuple[int, int, str]]:
        mentions, start = [], 0
        while start < len(self._plain):
            for end in range(min(start + _LONGEST_TASK, len(self._plain)), start, -1):
                name = self._task_named(tasks, start, end)
                if name:
                    mentions.append((start, end, name))
                    start = end - 1
                    break
            start += 1
        return mentions

    def _task_named(self, tasks: TaskNames, start: int, end: int) -> str | None:
        if not all(self._free[start:end]) or all(word in FILLERS for word in self._plain[start:end]):
            return None
        name = tasks.exactly(self._text(start, end))
        if name is None or (self._cue_at(start) and end - start == 1):
            return None
        if self._words[start].hyphenated and self._plain[start - 1] in STOP_WORDS:
            return None  # "out-of-domain generalization"
        for mention in find_metrics(self._plain[start:end]):
            is_a_quality = mention.metric.aspect is Aspect.PROPERTY and not mention.entry.keeps_modifiers
            ends_it = mention.end == end - start
            # "Hallucination" and "robust speech recognition" are tasks too, but people mean the effect.
            if ends_it and (is_a_quality or not mention.start):
                return None
            if is_a_quality and not mention.start and tasks.exactly(self._text(start + mention.end, end)):
                return None
        for split in (start + 1, start + 2):
            if (
                split < end
                and self._text(start, split) in _SETTINGS
                and tasks.exactly(self._text(split, end))
            ):
                return None
        return name

    def take_task(self, tasks: TaskNames) -> str | None:
        """The task that the question is for. Other tasks in it are techniques or settings."""
        mentions = [each for each in self._task_mentions(tasks) if not self._is_a_means(each[0])]
        if not mentions:
            return None

        def preference(mention: tuple[int, int, str]) -> tuple[bool, bool, bool, int]:
            start, end, name = mention
            is_last_of_its_phrase = not any(other[0] == end for other in mentions)
            is_purpose = self._preposition_before(start) in _PURPOSE
            return tasks.has_papers(name), is_last_of_its_phrase, is_purpose, -start

        start, end, name = max(mentions, key=preference)
        if not tasks.has_papers(name):
            # No paper is filed under "word translation", so look among translation papers for the word.
            tails = ((at, tasks.exactly(self._text(at, end))) for at in range(start + 1, end))
            if tail := next(((at, wider) for at, wider in tails if wider and tasks.has_papers(wider)), None):
                (start, name), self._task_is_widened = tail, True
        self._claim(start, end)
        self._task_at, self._task = start, name
        return name

    def take_task_modifier(self) -> str | None:
        """The words before a task that is too broad without them: "protein" in "protein classification"."""
        if self._task not in _BARE_TASKS and not self._task_is_widened:
            return None
        phrase = next((each for each in self.phrases() if each.end == self._task_at), None)
        return self.take(phrase) if phrase else None

    def _is_effect(self, mention: Mention) -> bool:
        if not all(self._free[mention.start : mention.end]) or self._is_a_means(mention.start):
            return False
        is_moved = any(map(self._cue_at, range(mention.end))) or self._moves_itself(mention.start)
        return is_moved or not self._is_content(mention.end)  # else a name: "memory networks"

    def take_metric(self) -> Metric | None:
        words = [word if free else "_" for word, free in zip(self._plain, self._free, strict=True)]
        mentions = list(filter(self._is_effect, find_metrics(words)))
        if not mentions:
            return None
        mention = next((each for each in mentions if each.metric.aspect is not Aspect.GENERIC), mentions[0])
        start = mention.start
        while mention.entry.keeps_modifiers and self._is_content(start - 1):
            start -= 1
        for other in mentions:
            if other.metric.aspect is Aspect.GENERIC or other.metric.name == mention.metric.name:
                self._claim(other.start, other.end)
        self._claim(start, mention.end)
        self._effect_at = start
        return name_metric(self._text(start, mention.end)) if start < mention.start else mention.metric

    def cue(self) -> Cue | None:
        """Which way the question wants things to go: by the word nearest before its effect."""
        at = self._effect_at
        if at is not None and (self._plain[at] in _HARMFUL or self._text(at, at + 2) == "slow down"):
            return Cue.BAD
        places = [n for n, free in enumerate(self._free) if free and not self._is_a_means(n)]
        if at is not None:
            places.sort(key=lambda place: (place > at, abs(place - at)))
        else:
            places.sort(key=lambda place: self._plain[place] == "best")
        cue = next(filter(None, map(self._cue_at, places)), None)
        if cue in (Cue.BAD, Cue.UP, Cue.DOWN) and any(
            cue_of(word) is Cue.RELIEF for word in self._plain[:at]
        ):
            return Cue.GOOD  # "avoid hurting BLEU"
        asks_how = {"how", "way", "ways", "make", "methods", "techniques", "too"} & {*self._plain}
        return cue or (Cue.GOOD if asks_how or (at is not None and self._moves_itself(at)) else None)

    def _moves_itself(self, at: int) -> bool:
        """Whether the word for a metric asks for a change too: "faster", "speed it up"."""
        return (
            bool(cue_of(self._plain[at]))
            or self._plain[at] == "compress"
            or (self._plain[at].startswith("speed") and "up" in self._plain[at:])
        )

    def phrases(self) -> list[Phrase]:
        phrases = []
        for is_content, run in groupby(range(len(self._plain)), self._belongs_to_a_phrase):
            places = list(run)
            start, end = places[0], places[-1] + 1
            if is_content and any(map(self._is_content, places)) and self._text(start, end) != "down":
                phrases.append(Phrase(as_typed(self._words[start:end]), start, end))
        return phrases

    def _belongs_to_a_phrase(self, at: int) -> bool:
        """Fillers do inside "out-of-domain" and at the end of "language models"."""
        joined = any(word.hyphenated for word in self._words[at : at + 2])
        completes = self._plain[at] in ("model", "models") and self._plain[at - 1] == "language"
        return self._is_content(at) or (self._free[at] and (joined or completes))

    def verb_object(self) -> Phrase | None:
        """What is to be improved: the phrase after the verb, unless it only describes the task."""
        verb = next((n for n, free in enumerate(self._free) if free and self._cue_at(n)), None)
        if verb is None:
            return None
        for phrase in self.phrases():
            between = self._plain[verb + 1 : phrase.start]
            if phrase.start > verb and all(
                word in ("the", "my", "our", "a", "an", "its") for word in between
            ):
                return None if phrase.end == self._task_at else phrase
        return None

    def take(self, phrase: Phrase) -> str:
        self._claim(phrase.start, phrase.end)
        return phrase.text
