"""Resolving the slots that the caller filled to the graph's task, metric and method names."""

from dataclasses import dataclass, field

from kg.metrics import Metric, name_metric
from queries.matching.effects import EffectNames
from queries.matching.tasks import TaskNames
from queries.question.sentence import Sentence
from queries.question.spelling import Speller
from queries.question.steps.effects import take_effects
from queries.question.steps.tasks import AskedTask, take_task
from queries.question.words import QuestionWord, as_typed, split_words


@dataclass(slots=True)
class Remarks:
    """Collects the typos, topics and qualifiers that are found while parsing."""

    speller: Speller
    typos: list[tuple[str, str]] = field(default_factory=list)
    topics: list[str] = field(default_factory=list)
    qualifiers: list[str] = field(default_factory=list)

    def mended(self, typed: list[QuestionWord]) -> list[QuestionWord]:
        mended = self.speller.mended(typed)
        self.typos += [(old.typed, new.typed) for old, new in zip(typed, mended, strict=True) if old != new]
        return mended

    def take_modifier(self, sentence: Sentence, task: AskedTask) -> None:
        if task.needs_its_modifier and (modifier := sentence.phrase_before(task.span.start)):
            self.topics.append(sentence.take(modifier))


def given_tasks(text: str, tasks: TaskNames, remarks: Remarks) -> tuple[str, ...]:
    if name := tasks.exactly(text, any_task=True):
        return (name,)
    words = remarks.mended(split_words(text))
    if name := tasks.exactly(as_typed(words), any_task=True):
        return (name,)
    sentence = Sentence(words)
    if task := take_task(sentence, tasks):
        remarks.take_modifier(sentence, task)
        remarks.qualifiers += map(sentence.typed, sentence.phrases())
        return (task.name,)
    return tasks.like(as_typed(words), sure=False)


def given_metric(text: str, effects: EffectNames, remarks: Remarks) -> Metric:
    if effects.has(metric := name_metric(text)) and not metric.is_known:
        return metric
    words = remarks.mended(split_words(text))
    metric = name_metric(as_typed(words) or text)
    if metric.is_known and take_effects(sentence := Sentence(words)):
        remarks.qualifiers += map(sentence.typed, sentence.phrases())
    return metric


def given_operation(text: str, remarks: Remarks) -> str:
    typed = split_words(text)
    mended = remarks.mended(typed)
    return text if mended == typed else as_typed(mended)
