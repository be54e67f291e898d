"""The metrics that a question wants to move."""

import re
from dataclasses import dataclass
from itertools import takewhile

from kg.metrics import Aspect, Metric, name_metric
from kg.metrics.cues import Cue, cue_of
from kg.metrics.naming import find_metrics
from queries.matching.effects import EffectNames
from queries.question.sentence import DETERMINERS, TAKEN, Sentence
from queries.question.steps.descriptions import Description, Meaning
from queries.question.words import COMMA, FULL_STOP

# Everyday words, which name a metric only where something is said to move it.
_EVERYDAY = re.compile(
    r"times?|loss|gap|risks?|size|effort|distance|similarity|errors?|mistakes?|map|em|ap|quick(?:ly)?|fair"
    r"|safe|compute|energy|epochs?|tokens?|param(?:eter)?s?|real time|complexity|hits?|coverage|relevance"
    r"|(?:training|labeled|annotated) \w+(?<!time)(?<!cost)(?<!speed)|(?:human|manual) \w+"
)
_VAGUE = {"performance", "quality", "trade-off", "gap", "risk", "loss"}
_ADJECTIVES = re.compile(r"fast|efficient|robust|slow|cheap|lightweight|compact|interpretable|explainable")
# In "detect hallucinations" and "bias evaluation", the metric is what is studied.
_STUDIES = re.compile(r"detect|measur|evaluat|identif|classif|estimat|predict|quantif|benchmark|filter")
_SELF_MOVING = re.compile(r"compress|shrink|speed(?:s|ing)? ?up|accelerat|safer|fairer|lighter")
_DEGREE = {"too", "so", "very", "painfully", "really", "extremely", "not", "double"}
_BETWEEN = DETERMINERS | {"of", "up", "down", "model", "overall", "number", "amount", "on", "both", "as"}
_COMPARATIVES = {"stronger", "larger", "bigger", "smaller", "longer", "shorter"}  # "stronger teachers"
_DESCRIBING = _COMPARATIVES - {"smaller"} | {"best"}
_MODELS = re.compile(r"(?:model|network|transformer|encoder|decoder|[lsp]?lm)s?")
_HOLDS_BACK = re.compile(r"stop(?:s|ping)?|(?:keep|prevent)(?:s|ing)?|discourag(?:es?|ing)")
_COMBATS = r"(?:defend|protect|guard|stop|prevent|block|resist|mitigat|remov|reduc)(?:e|p?ing)?"
_REACH = 5  # words between a verb and its metric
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
        if word == "compress":
            return Cue.DOWN
        if word in _DEGREE and at == start - 1:
            return Cue.GOOD
        follows_a_change = word == "in" and sentence.cue_at(at - 1)  # "a drop in accuracy"
        if not (word in _BETWEEN or word == TAKEN or sentence.is_content(at) or follows_a_change):
            break
    return None


def _is_held_back(sentence: Sentence, span: range) -> bool:
    """True of the last word of "stop it from hallucinating", but not of "keep it from memory"."""
    if sentence.plain[span.start - 1] != "from" or not sentence.plain[span[-1]].endswith("ing"):
        return False
    clause = takewhile(lambda word: word not in (COMMA, FULL_STOP), reversed(sentence.plain[: span.start]))
    return any(map(_HOLDS_BACK.fullmatch, clause))


def _cue(sentence: Sentence, span: range) -> Cue | None:
    text, before, after = sentence.text(span), sentence.plain[span.start - 1], sentence.plain[span.stop]
    if _is_held_back(sentence, span):
        return Cue.RELIEF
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
            *sentence.plain[sentence.phrase_before(span.start).start : span.start],
            *sentence.plain[span.stop : sentence.phrase_from(span.stop).stop],
        ]
        if any(map(_STUDIES.match, neighbours)) and not _ADJECTIVES.fullmatch(text):
            return False
    if _is_held_back(sentence, span):
        return True
    if sentence.plain[span.start - 1] == "from" or (
        sentence.words[span.stop].hyphenated and metric.aspect is not Aspect.SCORE
    ):
        return False  # "memory-limited", "answers from memory"
    if text == "smaller":  # "make it smaller", but not "help smaller models reason"
        described = sentence.plain[span.stop : sentence.phrase_from(span.stop).stop]
        return not any(_MODELS.fullmatch(word) and word.endswith("s") for word in described)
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
    mentions = find_metrics(sentence.free)
    for mention in mentions:
        next_phrase = sentence.phrase_from(mention.end)
        is_a_verb = sentence.plain[mention.start] in ("shrink", "compress")
        if is_a_verb and any(other.start in next_phrase for other in mentions):
            continue  # "shrink the KV cache" is not about the model's size
        span, metric = range(mention.start, mention.end), mention.metric
        cue = _cue(sentence, span)
        if effects and sentence.text(range(last_stop, span.start)) in ("and", "or", ",", ", and"):
            cue = cue or effects[-1].cue
        is_an_object = sentence.text(range(last_stop, span.start)) == "of"  # "the cost of human evaluation"
        if (is_an_object and effects and effects[-1].metric.name not in _VAGUE) or not _is_an_effect(
            sentence, span, metric, cue
        ):
            continue
        if mention.entry.keeps_modifiers and sentence.text(span) not in ("cheap", "cheaper", "expensive"):
            is_hyphenated = sentence.words[span.start - 1].hyphenated
            start = max(sentence.phrase_before(span.start).start, span.start - 1 - is_hyphenated)
            if start < span.start and not sentence.methods_in(range(start, span.start)):
                span = range(start, span.stop)
                metric = name_metric(sentence.text(span))
        sentence.take(span)
        effects.append(Effect(_at_its_stage(sentence, metric), span.start, cue))
        last_stop = span.stop
    return effects


def by_importance(named: list[Effect], descriptions: list[Description]) -> list[Effect]:
    """The distinct effects, the main one first. A vague one is kept only if there is no other."""
    effects = named + [
        Effect(name_metric(each.concept.name), each.places[0], Cue.RELIEF)
        for each in descriptions
        if each.concept.meaning is Meaning.EFFECT
    ]
    effects = [each for each in effects if each.metric.name not in _VAGUE] or effects[:1]
    effects.sort(key=lambda each: (each.cue is None, each.metric.aspect is Aspect.GENERIC, each.start))
    first: dict[str, Effect] = {}
    for each in effects:
        first.setdefault(each.metric.name, each)
    return list(first.values())


def fault_to_avoid(sentence: Sentence, kept: list[Metric]) -> list[Effect]:
    """With no other aim, "summaries without hallucinations" asks for fewer of them."""
    if sentence.find(_COMBATS):
        return []
    faults = (each for each in kept if each.aspect is Aspect.PROPERTY and each.higher_is_better is False)
    return [Effect(each, 0, Cue.RELIEF) for each in faults][:1]


def take_unlisted_effect(sentence: Sentence, effects: EffectNames) -> list[Effect]:
    """The object of "improve" or "reduce", if the graph's claims use it as an effect."""
    objects = (
        sentence.phrase_from(at + 1)
        for at, word in enumerate(sentence.free)
        if sentence.cue_at(at) and word not in _DESCRIBING
    )
    span = next(filter(None, objects), None)
    if span is None or sentence.free[span.stop] == TAKEN or sentence.methods_in(span):
        return []
    if _MODELS.fullmatch(sentence.plain[span[-1]]):  # "what helps small models" names whom to help
        return []
    metric, cue = name_metric(sentence.typed(span)), _cue_before(sentence, span.start)
    if metric.is_known or not effects.is_an_effect(metric):
        return []
    sentence.take(span)
    return [Effect(metric, span.start, cue)]


def keep_comparatives(sentence: Sentence, effects: list[Effect]) -> None:
    """A comparative that moves no effect belongs to its noun: "longer answers", but not "no longer works"."""
    for at, word in enumerate(sentence.free):
        if word not in _COMPARATIVES or sentence.plain[at - 1] == "no":
            continue
        has_a_noun = sentence.is_content(at + 1) or sentence.free[at + 1] == TAKEN
        if has_a_noun and not any(at < each.start <= sentence.phrase_from(at + 1).stop for each in effects):
            sentence.bind(at)
