"""Which of the graph's metrics answer a question about one, and how well."""

from collections.abc import Mapping
from functools import cache, cached_property

import numpy as np
from rapidfuzz import fuzz, process

from kg.entities import is_efficiency_method, method_names
from kg.metrics import Aspect, Metric
from kg.metrics.naming import find_metrics
from kg.records import Outcome
from kg.text.spelling import plain_words
from kg.text.terms import stems
from queries.index import Index
from queries.index.columns import Mask, Weights
from queries.index.embedding import embed_query
from queries.index.table import IN_TITLE, OFTEN, ONCE, OUTCOMES
from queries.matching.phrases import phrase_levels, prominence

_NARROWER = 0.97  # ROUGE-L, for ROUGE
_RELATED = 0.88
_OTHER_SCORE = 0.72  # F1, for accuracy
_STAND_IN = 0.62  # bare "performance", for a named score
_SAME_MEANING, _NEAR = 0.75, 0.5  # cosines
# A task is scored by a metric if at least this share of its named scores are that metric.
_USUAL_SHARE = 0.3
_WHEN_OPEN = {Aspect.SCORE: 1.0, Aspect.PROPERTY: 0.9, Aspect.EFFICIENCY: 0.85, Aspect.GENERIC: 0.84}
_LESSENING = ("mitigating", "reducing", "alleviating", "avoiding", "overcoming", "preventing", "removing")
# In a title these are likelier to mean something else: "consistency training".
_AMBIGUOUS = {
    "consistency",
    "correctness",
    "informativeness",
    "naturalness",
    "productivity",
    "relevance",
    "similarity",
}
# Related metrics: inverses, such as latency and speed, and near-synonyms.
_KIN = {
    "latency": ("inference speed", "speed", "time"),
    "inference time": ("inference speed", "speed", "time"),
    "inference speed": ("speed", "time", "inference cost"),
    "inference cost": ("inference speed", "computational cost"),
    "throughput": ("inference speed", "speed"),
    "time": ("speed",),
    "training time": ("training speed", "training cost"),
    "training speed": ("training cost",),
    "computational cost": ("efficiency", "speed", "time"),
    "parameters": ("model size", "parameter efficiency"),
    "parameter efficiency": ("parameters",),
    "memory": ("model size",),
    "model size": ("memory",),
    "training data": ("data efficiency",),
    "annotation cost": ("data efficiency",),
    "hallucination": ("faithfulness", "factuality"),
    "factuality": ("faithfulness",),
    "bias": ("fairness",),
    "calibration error": ("calibration",),
    "adversarial robustness": ("robustness",),
    "repetition": ("diversity",),
    "overfitting": ("generalization",),
}
# These also match their narrower metrics. "Speed" does not, or latency would match training time.
_WHOLE_KIN = {"inference speed", "training speed", "training cost", "data efficiency", "model size"}
_GENERIC_KINDS = {"translation quality", "summary quality"}
# Most abstracts that use these words are not about them as costs.
_EVERYDAY_COSTS = {"tokens", "time", "size"}
_OF_A_COST = ("efficient", "usage", "footprint", "consumption", "cost", "overhead", "requirement", "saving")


@cache
def _namesakes(metric: str) -> list[str]:
    """The methods that have a metric's words in their name, but are not about efficiency."""
    words = f" {metric} "
    return [
        name
        for name in method_names()
        if words in f" {' '.join(plain_words(name))} " and not is_efficiency_method(name)
    ]


class EffectNames:
    """The metrics of one revision of the index."""

    def __init__(self, index: Index) -> None:
        self._index, self._table = index, index.table
        self._metrics = self._table.metric_records

    @cached_property
    def _unlisted(self) -> dict[str, set[str]]:
        return {name: set(stems(name)) for name, metric in self._metrics.items() if not metric.is_known}

    def _by_aspect(self, weights: Mapping[Aspect, float]) -> Weights:
        by_code = np.array([weights.get(each.aspect, 0) for each in self._metrics.values()], np.float32)
        return by_code.take(self._table.metrics.codes)

    def _generic_for(self, metric: Metric) -> dict[str, float]:
        """The bare words that may mean a metric. "Translation quality" may be BLEU, but not perplexity."""
        if metric.aspect is Aspect.PROPERTY:
            return {name: _STAND_IN for name, each in self._metrics.items() if each.aspect is Aspect.GENERIC}
        return dict.fromkeys(("performance", "quality", *(_GENERIC_KINDS & {*metric.broader})), _STAND_IN)

    def has(self, metric: Metric) -> bool:
        return metric.name in self._metrics

    def is_an_effect(self, metric: Metric) -> bool:
        """Whether words that the catalogue lacks are used as an effect more than as a subject."""
        claims = np.count_nonzero(self._table.metrics.weights(self.matching(metric)))
        as_subject = np.count_nonzero(prominence(self._table, metric.name) == 1)
        return bool(claims > as_subject / 2)

    def _under(self, name: str, weight: float) -> dict[str, float]:
        found = {
            other: weight * _NARROWER for other, metric in self._metrics.items() if name in metric.broader
        }
        return found | ({name: weight} if name in self._metrics else {})

    def _by_meaning(self, metric: Metric) -> dict[str, float]:
        """Metrics with similar embeddings. Two catalogued ones never match: BLEU embeds close to ROUGE."""
        is_an_abbreviation = " " not in metric.name and len(metric.name) < 7
        if is_an_abbreviation or (metric.is_known and metric.aspect is Aspect.SCORE):
            return {}
        found = self._index.metrics.nearest(embed_query(metric.name), _SAME_MEANING, 20)
        weights = {name: cosine * _RELATED for name, cosine in found if not self._metrics[name].is_known}
        listed = next(((name, cosine) for name, cosine in found if self._metrics[name].is_known), None)
        if listed and not metric.is_known:
            weights |= self._under(listed[0], listed[1] * _RELATED)
        return weights

    def matching(self, metric: Metric) -> dict[str, float]:
        if metric.aspect is Aspect.GENERIC:
            if metric.name in ("performance", "quality"):
                scores = {Aspect.SCORE: 1.0, Aspect.GENERIC: _WHEN_OPEN[Aspect.GENERIC]}
                return {name: scores[m.aspect] for name, m in self._metrics.items() if m.aspect in scores}
            return self._under(metric.name, 1.0)
        weights = self._by_meaning(metric)
        if not metric.is_known and (words := set(stems(metric.name))):
            weights |= {name: _RELATED for name, own in self._unlisted.items() if words <= own}
        for kin in _KIN.get(metric.name, ()):
            weights |= self._under(kin, _RELATED) if kin in _WHOLE_KIN else {kin: _RELATED}
        weights |= self._under(metric.name, 1.0)
        return {name: weight for name, weight in weights.items() if name in self._metrics}

    def _stand_ins(self, metric: Metric, matching: dict[str, float], in_task: Mask) -> dict[str, float]:
        """On a task that is scored by F1, "improves performance" is a weaker way to say "improves F1"."""
        names = self._table.metrics.names
        counts = np.bincount(self._table.metrics.codes[in_task], minlength=len(names))
        used = {names[code]: int(counts[code]) for code in np.flatnonzero(counts)}
        scores = {name: n for name, n in used.items() if self._metrics[name].aspect is Aspect.SCORE}
        generic = dict.fromkeys(
            (name for name in used if self._metrics[name].aspect is Aspect.GENERIC), _STAND_IN
        )
        if metric.name == "accuracy":  # used loosely for any score
            return generic | dict.fromkeys(scores, _OTHER_SCORE)
        own = sum(scores.get(name, 0) for name in matching)
        return generic if own and own >= _USUAL_SHARE * sum(scores.values()) else {}

    def weights(self, metric: Metric | None, in_task: Mask | None) -> tuple[tuple[str, ...], Weights]:
        """The names to search, best first, and each claim's weight. `in_task` marks the task's claims."""
        column = self._table.metrics
        if metric is None:
            return (), self._by_aspect(_WHEN_OPEN)
        by_name = self.matching(metric)
        if in_task is not None and metric.aspect is Aspect.SCORE:
            by_name = self._stand_ins(metric, by_name, in_task) | by_name
        weights = column.weights(by_name)
        if metric.aspect is not Aspect.GENERIC and metric.is_known and metric.name not in _AMBIGUOUS:
            weights = np.maximum(weights, self._of_papers_about(metric))
        if modified := self._base_and_modifier(metric):
            # "Reduces bias", in a paper about gender, answers a question about gender bias.
            base, modifier = modified
            wider = {name: weight * _RELATED for name, weight in self.matching(base).items()}
            wider = {n: w for n, w in wider.items() if base.name not in self._metrics[n].broader}
            about = prominence(self._table, modifier).take(self._table.papers) > 0
            weights = np.maximum(weights, column.weights(wider) * about)
            by_name = wider | by_name
        return tuple(sorted(by_name, key=lambda name: (-by_name[name], name))), weights

    def _as_a_cost(self, metric: Metric) -> Mask:
        """The papers that say "memory usage", "token cost" or the like."""
        phrases = (stems(f"{metric.name} {word}") for word in _OF_A_COST)
        papers: Mask = phrase_levels(self._table.words, len(self._table.paper_ids), phrases) > 0
        return papers

    def _using_a_namesake(self, metric: Metric) -> Mask:
        """The papers in which a cost's word is part of a method's name: "memory network"."""
        table, size = self._table, len(self._table.mechanism_ids)
        claims = np.zeros(size, bool)
        if namesakes := _namesakes(metric.name):
            claims = table.links.having((f"method {name}" for name in namesakes), size)
            claims |= phrase_levels(table.operation_words, size, [stems(metric.name)]) > 0
        return table.papers_with(claims) & ~self._as_a_cost(metric)

    def _of_papers_about(self, metric: Metric) -> Weights:
        """Bare "performance" counts for a metric that its abstract is plainly about.

        For a property in the title, any score counts: a paper on robustness reports accuracy.
        """
        table, size = self._table, len(self._table.paper_ids)
        levels = phrase_levels(table.words, size, [stems(metric.name)])
        if metric.aspect is Aspect.PROPERTY and not metric.higher_is_better:
            # "Mitigating bias", and not "Detecting bias".
            levels *= phrase_levels(table.words, size, map(stems, _LESSENING)) == IN_TITLE
        if metric.name in _EVERYDAY_COSTS:
            levels *= self._as_a_cost(metric)
        elif metric.aspect is Aspect.EFFICIENCY:
            levels *= ~self._using_a_namesake(metric)
        about = levels.take(table.papers)
        weights = table.metrics.weights(self._generic_for(metric)) * (
            about >= (ONCE if metric.aspect is Aspect.SCORE else OFTEN)
        )
        if metric.aspect is Aspect.PROPERTY:
            weights += self._by_aspect({Aspect.SCORE: _STAND_IN}) * (about == IN_TITLE)
        # A score with no stated change is no evidence about the metric.
        weights *= table.claims["outcome"] != OUTCOMES[Outcome.UNKNOWN]
        return weights

    @staticmethod
    def _base_and_modifier(metric: Metric) -> tuple[Metric, str] | None:
        words = plain_words(metric.name)
        last = find_metrics(words)[-1:]
        if last and last[0].entry.keeps_modifiers and last[0].start:
            return last[0].metric, " ".join(words[: last[0].start])
        return None

    def near(self, text: str, count: int = 3) -> list[str]:
        """Metrics of the graph that someone who typed this may have meant."""
        spelt = process.extract(
            text.lower(), sorted(self._metrics), scorer=fuzz.ratio, processor=str.lower, limit=1
        )
        meant = self._index.metrics.nearest(embed_query(text), _NEAR, count)
        names = [*(name for name, score, _ in spelt if score >= 70), *(name for name, _ in meant)]
        return list(dict.fromkeys(names))[:count]
