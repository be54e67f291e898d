"""Reading a query: its question and its slots become one thing to search for."""

from dataclasses import dataclass, replace
from enum import StrEnum

from kg.metrics import Metric, name_metric
from kg.metrics.cues import Cue
from kg.records import Direction, Outcome
from kg.text.spelling import plain_words
from queries.matching.effects import EffectNames
from queries.matching.tasks import TaskNames
from queries.question.frames import find_frame
from queries.question.sentence import Sentence
from queries.question.words import Speller, Word, as_typed, split_words
from queries.records import Query


class Intent(StrEnum):
    """The kind of answer that a question asks for."""

    FIND = "find"
    HARMS = "harms"  # "does X ever hurt?"
    COMPARE = "compare"  # "A vs B", "what beats B"
    SURVEY = "survey"  # "what changed in X"


@dataclass(frozen=True, slots=True, kw_only=True)
class Reading:
    query: Query  # to echo
    metric: Metric | None
    tasks: tuple[str, ...]  # without their subtasks; empty if the slot is open or its task unknown
    topics: tuple[str, ...]  # the qualifiers that every hit must meet
    typos: tuple[tuple[str, str], ...]
    intent: Intent = Intent.FIND
    sides: tuple[str, ...] = ()  # of a comparison; "what beats B" has one
    further_metrics: tuple[Metric, ...] = ()  # where the question names several effects
    text: str = ""  # to search by: typos mended, and without filler, years, venues and excluded methods
    implied: tuple[str, ...] = ()  # the field's terms for what the question describes in lay words


def _aim(cue: Cue | None, metric: Metric | None) -> tuple[Outcome | None, Direction | None]:
    """The outcome that a question asks for, and the way that its effect then moves."""
    if cue is None:
        return None, None
    higher_is_better = metric.higher_is_better if metric else True
    if cue in (Cue.UP, Cue.DOWN):
        rises = cue is Cue.UP
        if metric is None:
            outcome = Outcome.BETTER
        elif higher_is_better is None:
            outcome = None
        else:
            outcome = Outcome.BETTER if rises == higher_is_better else Outcome.WORSE
    else:
        outcome = Outcome.WORSE if cue is Cue.BAD else Outcome.BETTER
        if higher_is_better is None:
            higher_is_better = cue is not Cue.RELIEF
        rises = (outcome is Outcome.BETTER) == higher_is_better
    return outcome, Direction.POSITIVE if rises else Direction.NEGATIVE


class _Reader:
    def __init__(self, speller: Speller, effects: EffectNames, tasks: TaskNames) -> None:
        self._speller, self._effects, self._tasks = speller, effects, tasks
        self._typos: list[tuple[str, str]] = []
        self._qualifiers: list[str] = []
        self._topics: list[str] = []

    def _words(self, text: str) -> list[Word]:
        typed = split_words(text)
        mended = self._speller.mended(typed)
        self._typos += [(old.typed, new.typed) for old, new in zip(typed, mended, strict=True) if old != new]
        return mended

    def _require_modifier(self, sentence: Sentence) -> None:
        if modifier := sentence.take_task_modifier():
            self._topics.append(modifier)

    def _task_slot(self, text: str) -> tuple[str, ...]:
        if name := self._tasks.exactly(text, any_task=True):
            return (name,)
        words = self._words(text)
        if name := self._tasks.exactly(as_typed(words), any_task=True):
            return (name,)
        sentence = Sentence(words)
        if name := sentence.take_task(self._tasks):
            self._require_modifier(sentence)
            self._qualifiers += [phrase.text for phrase in sentence.phrases()]
            return (name,)
        return self._tasks.like(as_typed(words), sure=False)

    def _effect_slot(self, text: str) -> Metric:
        if self._effects.has(metric := name_metric(text)) and not metric.is_known:
            return metric
        words = self._words(text)
        metric = name_metric(as_typed(words) or text)
        if metric.is_known:
            sentence = Sentence(words)
            if sentence.take_metric():
                self._qualifiers += [phrase.text for phrase in sentence.phrases()]
        return metric

    def _unlisted_effect(self, sentence: Sentence, has_task: bool) -> Metric | None:
        """An effect that the catalogue lacks: one that the graph has, or words that no paper has."""
        phrase = sentence.verb_object()
        if phrase is None or (not has_task and self._tasks.like(phrase.text)):
            return None
        metric = name_metric(phrase.text)
        if self._effects.is_an_effect(metric) or not self._effects.is_mentioned(phrase.text):
            sentence.take(phrase)
            return metric
        self._topics.append(sentence.take(phrase))
        return None

    def _loose_task(self, sentence: Sentence) -> tuple[str | None, tuple[str, ...]]:
        for phrase in reversed(sentence.phrases()):
            if names := self._tasks.like(phrase.text):
                sentence.take(phrase)
                return names[0] if len(names) == 1 else phrase.text, names
        return None, ()

    def read(self, query: Query) -> Reading:
        effect, task, operation = (
            text.strip() or None if text else None for text in (query.effect, query.task, query.operation)
        )
        metric = self._effect_slot(effect) if effect else None
        tasks = self._task_slot(task) if task else ()
        if operation and plain_words(operation):
            operation = as_typed(self._words(operation))

        words = self._words(query.question or "")
        frame = find_frame(words)
        sentence = Sentence(frame.rest if frame else words)
        asked_task = sentence.take_task(self._tasks)
        asked_metric = sentence.take_metric()
        cue = None if frame else sentence.cue()
        self._require_modifier(sentence)
        if not (metric or asked_metric or frame):
            asked_metric = self._unlisted_effect(sentence, has_task=bool(task or asked_task))
        if not task:
            task, tasks = (asked_task, (asked_task,)) if asked_task else self._loose_task(sentence)
        if not metric and asked_metric:
            effect, metric = asked_metric.name, asked_metric
        for phrase in sentence.phrases():
            # With no task to hold on to, the remaining words are the subject, and not just a preference.
            is_subject = not task and not (metric and name_metric(phrase.text).is_known)
            (self._topics if is_subject else self._qualifiers).append(phrase.text)

        outcome, movement = (frame.outcome, None) if frame else _aim(cue, metric)
        if query.direction:
            outcome = movement = None
        read = replace(
            query,
            effect=effect,
            task=task,
            operation=operation or (as_typed(frame.operation) if frame else None),
            outcome=query.outcome or outcome,
            movement=movement,
            qualifiers=tuple(dict.fromkeys([*query.qualifiers, *self._topics, *self._qualifiers])),
        )
        return Reading(query=read, metric=metric, tasks=tasks, topics=(*self._topics,), typos=(*self._typos,))


def read_query(query: Query, speller: Speller, effects: EffectNames, tasks: TaskNames) -> Reading:
    return _Reader(speller, effects, tasks).read(query)
