"""From an effect's wording to its metric. Spelling decides, never similarity: BLEU is not ROUGE."""

import re
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from kg.entities import MethodKind, method_kind, method_named
from kg.metrics.catalogue import Aspect, CatalogueEntry, Metric, catalogue
from kg.records import Span
from kg.text.spelling import plain_words, singular

_UNITS = "score|point|value|metric|measure|result|level|percentage|percent"
_CHANGES = "reduction|improvement|gain|increase|decrease|drop|degradation|saving|boost"
_FILLERS = (
    "the|a|an|its|their|our|overall|average|averaged|avg|mean|total|absolute|relative|maximum|median|test"
    "|final|additional|extra|model|system|better|higher|lower|fewer|less|more|(?:number|amount|level) of"
)
_NOISE = re.compile(rf"^(?:(?:{_FILLERS}|(?:{_CHANGES}) (?:in|of)) )+|(?: (?:{_UNITS}|{_CHANGES}))+$")
_PREPOSITION = re.compile(r" (?:of|with|in|on|for|to|between|towards?|against|across|over|under) ")
_GLUED_SCORE = re.compile(
    r"(?<=[Ff]1)0?\.[0-9]+"  # "F10.3" is an F1 of 0.3
    r"|(?:(?<=BLEU)|(?<=F1))(?=point|score)|(?<=[a-z]{5})(?=accuracy|latency|F1)|\b[Tt]oken-level\b(?= )"
)
# In "toxicity detection performance", toxicity is what is studied and not what moves.
_STUDIES = {"detection", "classification", "identification"}
_LONGEST_SPLIT = 5  # words
_ABBREVIATION = re.compile(r"\(\s*[^\s()]+\s*\)")
# After another score these only say how it is counted: "ROUGE-1 F1", "F1 accuracy".
_YIELDING = {"F1", "accuracy"}
_AMOUNTS_OF_DATA = {"data", "sample", "data sample", "example"}  # as in "with 10 times less data"
_TRAINING_BEFORE = re.compile(r"\b(?:trains?|converges?) (?:(?:up to|about|over|[\d.]+\S*|times|\w+ly) )*$")
_TRAINING_AFTER = re.compile(
    r" (?:(?:in|to|during|for|at) )?(?:(?:pre-?)?train(?:ing)?|convergence)\b(?! (?:and|or) )"
)


@dataclass(frozen=True, slots=True)
class MetricMention:
    """A known metric in a list of words."""

    entry: CatalogueEntry
    metric: Metric
    start: int
    end: int


def find_metrics(words: list[str]) -> list[MetricMention]:
    """The known metrics among plain words, in reading order, without those inside a longer one."""
    text = " ".join(map(singular, words))
    found = []
    for entry in catalogue():
        for match in entry.pattern.finditer(text):
            start = text.count(" ", 0, match.start())
            metric = replace(entry.metric, name=match.expand(entry.metric.name))
            found.append(MetricMention(entry, metric, start, start + len(match[0].split())))
    kept: list[MetricMention] = []
    for mention in sorted(found, key=lambda each: (each.start, -each.end)):
        if not kept or mention.end > kept[-1].end:
            kept.append(mention)
    return kept


def _is_studied(mention: MetricMention, words: list[str]) -> bool:
    is_a_subject = mention.metric.aspect is Aspect.PROPERTY or mention.entry.keeps_modifiers
    return is_a_subject and not _STUDIES.isdisjoint(words[mention.end : mention.end + 1])


def _head(words: list[str]) -> MetricMention | None:
    """The metric that a phrase is about: English puts it last, before any preposition."""
    mentions = find_metrics(words)
    if mentions and mentions[-1].metric.aspect is Aspect.GENERIC:
        mentions = [each for each in mentions if not _is_studied(each, words)]
    text = " ".join(words)
    if preposition := _PREPOSITION.search(text):
        stop = len(text[: preposition.start()].split())
        mentions = [each for each in mentions if each.start < stop] or mentions
    mentions = [each for each in mentions if each.metric.aspect is not Aspect.GENERIC] or mentions
    if len(mentions) > 1:
        before, last = mentions[-2:]
        if last.metric.name in _YIELDING and before.metric.aspect is Aspect.SCORE:
            return before
    return mentions[-1] if mentions else None


def _is_a_model(effect: str) -> bool:
    name = method_named(effect)
    return name is not None and method_kind(name) is MethodKind.MODEL


def _without_noise(words: list[str]) -> str:
    return _NOISE.sub("", " ".join(map(singular, words)))


def _rejoined(words: list[str]) -> list[str]:
    """Undo splits inside a known metric's name, as in "perfor-mance" and "M.A.E."."""
    for start in range(len(words) - 1):
        for end in range(min(len(words), start + _LONGEST_SPLIT), start + 1, -1):
            if (joined := singular("".join(words[start:end]))) in _one_word_names():
                return [*words[:start], joined, *words[end:]]
    return words


@cache
def _one_word_names() -> frozenset[str]:
    return frozenset(entry.metric.name.lower() for entry in catalogue() if entry.metric.name.isalpha())


def _size_of(following: list[str]) -> Metric:
    """Bare "size" is the model's, but "size of the lexicon" is lexicon size."""
    owner = _without_noise(following[1:]) if following[:1] == ["of"] else ""
    owner = _PREPOSITION.split(owner)[0]
    if not owner or _is_a_model(owner) or {"size", "model", "system"} & set(owner.split()):
        return name_metric("model size")
    return name_metric(f"{owner} size")


@lru_cache(maxsize=50_000)
def name_metric(effect: str) -> Metric:
    """An effect's metric. One that is not in the catalogue is named by its own words, tidied."""
    words = _rejoined(plain_words(_GLUED_SCORE.sub(" ", effect)))
    if len(words) > 1 and words[-1] == "loss":  # "accuracy loss" is a change, "training loss" a metric
        rest = name_metric(" ".join(words[:-1]))
        if rest.higher_is_better and rest.is_known:
            return rest
    tidied = _without_noise(plain_words(_ABBREVIATION.sub(" ", effect)) or words)
    head = _head(words)
    if head is None:
        # An effect that is only a unit, a number or a model's name says no more than "performance" does.
        if re.fullmatch(rf"{_UNITS}|metrics|[0-9. ]+", tidied) or _is_a_model(effect):
            return name_metric("performance")
        return Metric(tidied or " ".join(effect.split()))
    if not head.entry.keeps_modifiers:
        return head.metric
    following = _without_noise(["_", *words[head.end :]]).split()[1:]
    if following and not _PREPOSITION.match(f" {following[0]} ") and not _ABBREVIATION.search(effect):
        return Metric(tidied)  # "error detection" is no kind of error
    modifiers = _NOISE.sub("", " ".join([*map(singular, words[: head.start]), "_"])).removesuffix("_")
    if not modifiers:
        return _size_of(following) if head.metric.name == "size" else head.metric
    base = head.metric
    return replace(base, name=modifiers + base.name, broader=(base.name, *base.broader))


def _spelt_out(abstract: str, acronym: str) -> Metric | None:
    """The known metric that an abstract abbreviates, as in "attack success rate (ASR)"."""
    if not (acronym.isalpha() and acronym.isupper()):
        return None
    initials = "[ -]".join(rf"{letter}\w+" for letter in acronym)
    found = re.search(rf"\b((?i:{initials})) \({acronym}s?\)", abstract)
    return metric if found and (metric := name_metric(found[1])).is_known else None


def name_in_context(abstract: str, effect: Span) -> Metric:
    """As `name_metric`, but "faster" in "trains 3 times faster" is training speed, and acronyms are read."""
    metric = name_metric(effect.text)
    if metric.name in _AMOUNTS_OF_DATA:
        return name_metric("training data")
    if not metric.is_known:
        return _spelt_out(abstract, effect.text) or metric
    if metric.name == "speed":
        before = abstract[max(0, effect.start - 60) : effect.start]
        if _TRAINING_BEFORE.search(before) or _TRAINING_AFTER.match(abstract, effect.end):
            return name_metric("training speed")
    return metric
