"""The task that a question is about, and the method that it would use."""

from collections.abc import Iterator
from dataclasses import dataclass

from kg.entities import MethodKind, is_broad_method, method_kind, method_named
from kg.metrics import Aspect
from kg.metrics.naming import find_metrics
from kg.text.terms import STOP_WORDS
from queries.matching.tasks import TaskNames
from queries.question.sentence import TAKEN, Sentence
from queries.question.steps.descriptions import Description, Meaning

_LONGEST_TASK = 7  # words
_PURPOSE = {"for", "in", "of", "on"}
# Conditions under which any task is done. Few papers are filed under "Few-Shot NER", and many are about it.
_SETTINGS = {"low resource", "few shot", "zero shot", "cross lingual", "cross domain", "multilingual"}
_BARE_TASKS = {"Classification", "Clustering", "Regression", "Retrieval", "Reconstruction"}
# People call any assistant a chatbot, while the papers filed under it are about small talk.
_PRODUCTS = {"Chatbot", "voice assistant"}
_TOOLS = {"classifier", "classifiers"}  # of any task
_SOFTWARE = {"bot", "chatbot", "app", "pipeline", "engine", "service", "tool"}  # "our RAG bot"
_ACTIVITIES = {"parsing", "tagging", "captioning", "recommendation", "stance", "emotion", "simplification"}
# Aliases that name one approach to their task, under which no paper is filed.
_APPROACHES = {"smt", "statistical machine translation"}
_FEW_PHRASES = 2


@dataclass(frozen=True, slots=True)
class AskedTask:
    span: range
    name: str
    needs_its_modifier: bool = False  # too broad without the words before it: "protein classification"


def _is_an_effect_or_setting(sentence: Sentence, span: range, tasks: TaskNames) -> bool:
    """Hallucination and robust speech recognition are tasks too, but people mean the effect."""
    for mention in find_metrics(sentence.plain[span.start : span.stop]):
        is_a_quality = mention.metric.aspect is Aspect.PROPERTY and not mention.entry.keeps_modifiers
        if mention.end == len(span) and (is_a_quality or not mention.start):
            return True
        if is_a_quality and not mention.start and tasks.exactly(sentence.text(span[mention.end :])):
            return True
    return any(
        sentence.text(span[:size]) in _SETTINGS and tasks.exactly(sentence.text(span[size:]))
        for size in (1, 2)
        if size < len(span)
    )


def _task_named(sentence: Sentence, span: range, tasks: TaskNames) -> str | None:
    if not sentence.is_content(span[-1]) and sentence.plain[span[-1]] not in (
        "models",
        "systems",
        "problems",
    ):
        return None
    name = tasks.exactly(sentence.text(span))
    if name is None or sentence.text(span) in _TOOLS or _is_an_effect_or_setting(sentence, span, tasks):
        return None
    if sentence.text(span) == "smt" and sentence.plain[span.stop].startswith("solv"):
        return None  # satisfiability modulo theories
    if sentence.words[span.start].hyphenated and sentence.plain[span.start - 1] in STOP_WORDS:
        return None  # "out-of-domain generalization"
    is_inside_a_method = any(
        len(method) > len(span) and span.start in method and span[-1] in method for method in sentence.methods
    )
    return None if is_inside_a_method and (name in _BARE_TASKS or sentence.is_bound(span.start - 1)) else name


def _mentions(sentence: Sentence, tasks: TaskNames) -> Iterator[AskedTask]:
    covered = 0
    for start in range(len(sentence.free)):
        if start < covered or not (sentence.is_content(start) or sentence.free[start] == "model"):
            continue
        limit = start
        while limit < start + _LONGEST_TASK and sentence.free[limit] not in (TAKEN, ",", "."):
            limit += 1
        for stop in range(limit, start, -1):
            if name := _task_named(sentence, range(start, stop), tasks):
                yield AskedTask(range(start, stop), name, name in _BARE_TASKS)
                covered = stop
                break


def _is_a_technique(text: str) -> bool:
    name = method_named(text)
    return name is not None and method_kind(name) is not MethodKind.MODEL


def take_means(sentence: Sentence) -> str | None:
    """The technique in "improve NER with distillation" or "data augmentation for NER"."""
    for span in sentence.phrases():
        name = method_named(sentence.typed(span)) if sentence.methods_in(span) else None
        if name is None or method_kind(name) is not MethodKind.TECHNIQUE:
            continue
        opens = all(word in (".", TAKEN, "on", "about") for word in sentence.free[: span.start])
        is_applied = sentence.free[span.stop] in ("for", "to")
        if sentence.is_a_means(span.start) or (opens and is_applied and not is_broad_method(name)):
            return sentence.take(span)
    return None


def take_task(sentence: Sentence, tasks: TaskNames) -> AskedTask | None:
    """Take the question's main task. Any other task names in it are techniques or settings."""
    mentions = [
        each
        for each in _mentions(sentence, tasks)
        if not sentence.is_a_means(each.span.start) and each.name not in _PRODUCTS
    ]
    if not mentions:
        return None

    def preference(mention: AskedTask) -> tuple[bool, bool, bool, bool, int]:
        span = mention.span
        return (
            tasks.has_papers(mention.name),
            not _is_a_technique(sentence.typed(span)),
            not any(other.span.start == span.stop for other in mentions),
            sentence.plain[sentence.preposition_before(span.start)] in _PURPOSE,
            -span.start,
        )

    best = max(mentions, key=preference)
    if not tasks.has_papers(best.name):
        # No paper is filed under "word translation", so look among translation papers for the word.
        for tail in (best.span[size:] for size in range(1, len(best.span))):
            if (wider := tasks.exactly(sentence.text(tail))) and tasks.has_papers(wider):
                best = AskedTask(tail, wider, needs_its_modifier=True)
                break
    sentence.take(best.span)
    if sentence.free[after := best.span.stop] in _SOFTWARE:
        rest = sentence.phrase_from(after + 1)
        if not sentence.is_content(after + 1) or sentence.is_a_metric(rest[:1]):
            sentence.drop([after])
    return best


def narrowing_name(sentence: Sentence, mention: AskedTask) -> list[str]:
    """The task's name as a qualifier, where it asks for more than the task does."""
    return [sentence.typed(mention.span)] if sentence.text(mention.span) in _APPROACHES else []


def take_described_task(sentence: Sentence, descriptions: list[Description], tasks: TaskNames) -> str | None:
    for each in descriptions:
        spans = [range(at, at + 1) for at in each.places]
        name = each.concept.name
        if (
            each.concept.meaning is Meaning.TASK
            and all(map(sentence.is_free, spans))
            and tasks.has_papers(name)
        ):
            for span in spans:
                sentence.take(span)
            return name
    return None


def take_loose_task(sentence: Sentence, tasks: TaskNames) -> tuple[str | None, tuple[str, ...]]:
    """The tasks that a phrase such as "parsing" stands for. Long questions are too ambiguous to try."""
    phrases = sentence.phrases()
    for span in reversed(phrases) if len(phrases) <= _FEW_PHRASES else ():
        text = sentence.typed(span)
        may_be_a_task = len(span) > 1 or sentence.text(span) in _ACTIVITIES
        if may_be_a_task and (names := tasks.like(text)) and not _PRODUCTS.intersection(names):
            sentence.take(span)
            return names[0] if len(names) == 1 else text, names
    return None, ()
