"""The metrics that a question wants to move, and which way."""

import re
from dataclasses import dataclass

from kg.metrics import Aspect, Metric, name_metric
from kg.metrics.cues import Cue, cue_of
from kg.metrics.naming import find_metrics
from kg.records import Direction, Outcome
from queries.question.sentence import DETERMINERS, TAKEN, Sentence

# Everyday words, which name a metric only where something is said to move it.
_EVERYDAY = re.compile(
    r"times?|loss|gap|risks?|size|effort|distance|similarity|errors?|mistakes?|map|em|ap|quick(?:ly)?|fair|safe"
    r"|compute|energy|epochs?|tokens?|param(?:eter)?s?|real time|complexity|smaller|hits?|coverage|relevance|precision at"
    r"|(?:training|labeled|annotated) \w+(?<!time)(?<!cost)(?<!speed)|(?:human|manual) \w+"
)
_ADJECTIVES = re.compile(r"fast|efficient|robust|slow|cheap|lightweight|compact|interpretable|explainable")
# In "detect hallucinations" and "bias evaluation", the metric is what is studied.
_STUDIES = re.compile(r"detect|measur|evaluat|identif|classif|estimat|predict|quantif|benchmark|filter")
_SELF_MOVING = re.compile(
    r"compress|shrink|debias|detoxif|speed(?:s|ing)? ?up|accelerat|safer|fairer|lighter"
)
_DEGREE = {"too", "so", "very", "painfully", "really", "extremely", "not", "double"}
_BETWEEN = DETERMINERS | {"of", "up", "down", "model", "overall", "number", "amount", "on", "both", "as"}
_REACH = 5  # words between a verb and its metric
_COMPLAINT = (
    r"my|our|too|fix|why|stop|avoid\w*|prevent\w*|mitigat\w+|recover\w*|after|keeps?|problem|less slow\w*"
)
_ASKS_HOW = r"how|ways?|make|methods|techniques|tricks|tips|too|need|want|fix\w*|help|less|get|ideas"
_STAGES = {
    "inference": r"inference|decoding|serving|serve",
    "training": r"train|training(?! data| set| free| examples)|pretraining",
}


@dataclass(frozen=True, slots=True)
class Effect:
    metric: Metric
    start: int
    cue: Cue | None  # the word that moves it


def _cue_before(sentence: Sentence, start: int) -> Cue | None:
    for at in range(start - 1, max(start - 1 - _REACH, 0), -1):
        word = sentence.free[at]
        if cue := sentence.cue_at(at):
            return cue
        if word in _DEGREE and at == start - 1:
            return Cue.GOOD
        follows_a_change = word == "in" and sentence.cue_at(at - 1)  # "a drop in accuracy"
        if not (word in _BETWEEN or word == TAKEN or sentence.is_content(at) or follows_a_change):
            break
    return None


def _cue(sentence: Sentence, span: range) -> Cue | None:
    text, before, after = sentence.text(span), sentence.plain[span.start - 1], sentence.plain[span.stop]
    if text in ("slower", "slowdown") or (text == "slow" and after == "down"):
        return Cue.GOOD if before == "less" else Cue.BAD
    if text in ("slow", "expensive") or _SELF_MOVING.match(text):
        return Cue.GOOD
    if cue_of(sentence.plain[span.start]) and text.split()[0] != "loss":
        return Cue.GOOD  # "faster", "smaller"
    if text == "speed" and "up" in sentence.plain[span.stop : span.stop + _REACH]:
        return Cue.GOOD
    return (
        _cue_before(sentence, span.start)
        or {"down": Cue.DOWN, "up": Cue.UP}.get(after)
        or sentence.cue_at(span.stop)
    )


def _is_an_effect(sentence: Sentence, span: range, metric: Metric, cue: Cue | None) -> bool:
    text = sentence.text(span)
    if any(len(name) > len(span) and span.start in name and span[-1] in name for name in sentence.methods):
        return False  # "memory networks"
    if metric.aspect is Aspect.PROPERTY:
        neighbours = [
            sentence.plain[span.start - 1],
            *sentence.plain[span.stop : sentence.phrase_from(span.stop).stop],
        ]
        if any(map(_STUDIES.match, neighbours)) and not _ADJECTIVES.fullmatch(text):
            return False
    if text == "smaller":  # "make it smaller", but not "help smaller models reason"
        return sentence.plain[span.stop] != "models"
    if _EVERYDAY.fullmatch(text):
        return cue is not None and not sentence.is_content(span.stop)
    if cue or metric.aspect is Aspect.SCORE or _ADJECTIVES.fullmatch(text):
        return True
    return not sentence.is_content(span.stop) and not sentence.is_a_means(span.start)


def _at_its_stage(sentence: Sentence, metric: Metric) -> Metric:
    """Speed is inference speed in a question that speaks of inference, and not of training."""
    if metric.name not in ("speed", "cost", "time"):
        return metric
    stages = [stage for stage, pattern in _STAGES.items() if sentence.find(pattern)]
    return name_metric(f"{stages[0]} {metric.name}") if len(stages) == 1 else metric


def take_effects(sentence: Sentence) -> list[Effect]:
    effects: list[Effect] = []
    last_stop = 0
    for mention in find_metrics(sentence.free):
        span, metric = range(mention.start, mention.end), mention.metric
        cue = _cue(sentence, span)
        if effects and sentence.text(range(last_stop, span.start)) in ("and", "or", ",", ", and"):
            cue = cue or effects[-1].cue
        if not _is_an_effect(sentence, span, metric, cue):
            continue
        if mention.entry.keeps_modifiers and sentence.text(span) not in ("cheap", "cheaper", "expensive"):
            start = max(sentence.phrase_before(span.start).start, span.start - 2)
            if start < span.start and not sentence.methods_in(range(start, span.start)):
                span = range(start, span.stop)
                metric = name_metric(sentence.text(span))
        sentence.take(span)
        effects.append(Effect(_at_its_stage(sentence, metric), span.start, cue))
        last_stop = span.stop
    return effects


def by_importance(effects: list[Effect]) -> list[Effect]:
    """One of each metric. Bare "performance" counts only where nothing else is named."""
    named = [each for each in effects if each.metric.name not in ("performance", "quality")] or effects[:1]
    named.sort(key=lambda each: (each.cue is None, each.metric.aspect is Aspect.GENERIC, each.start))
    return list({each.metric.name: each for each in reversed(named)}.values())[::-1] if named else []


def general_cue(sentence: Sentence) -> Cue | None:
    """Which way a question wants things to go, where no word is attached to a metric."""
    cues = (sentence.cue_at(at) for at in range(len(sentence.free)) if not (at and sentence.is_a_means(at)))
    return next(filter(None, cues), Cue.GOOD if sentence.find(_ASKS_HOW) else None)


def aim(
    sentence: Sentence, cue: Cue | None, metric: Metric | None
) -> tuple[Outcome | None, Direction | None]:
    """The outcome that a question asks for, and the way that its effect then moves."""
    if cue is None:
        return None, None
    higher_is_better = metric.higher_is_better if metric else True
    if cue in (Cue.UP, Cue.DOWN) and (metric is None or higher_is_better is None):
        return None if metric else Outcome.BETTER, Direction.POSITIVE if cue is Cue.UP else Direction.NEGATIVE
    if higher_is_better is None:
        higher_is_better = cue is not Cue.RELIEF
    is_worse = cue in (Cue.BAD, Cue.DOWN if higher_is_better else Cue.UP)
    # Whoever says "my accuracy drops" wants it back.
    if is_worse and not sentence.find(_COMPLAINT):
        return Outcome.WORSE, Direction.NEGATIVE if higher_is_better else Direction.POSITIVE
    return Outcome.BETTER, Direction.POSITIVE if higher_is_better else Direction.NEGATIVE
