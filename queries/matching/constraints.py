"""What a gain costs, whether it uses an excluded method, and whether it is large enough."""

from collections.abc import Iterable

import numpy as np

from kg.amounts import meets, read_threshold
from kg.amounts.records import PERCENT, POINTS
from kg.metrics import Aspect, name_metric
from kg.metrics.naming import find_metrics
from kg.records import Direction, Mechanism, Outcome
from kg.text.spelling import plain_words
from kg.text.terms import spaced_stems, stems
from queries.index.columns import Mask
from queries.index.table import DIRECTIONS, OUTCOMES, Table
from queries.matching.effects import EffectNames
from queries.matching.methods import using
from queries.matching.phrases import denials, phrase_levels, wordings
from queries.records import Cost, CostVerdict

_WAYS_TO_TRAIN = (
    "Training",
    "Fine-Tuning",
    "Parameter-Efficient Tuning",
    "Instruction Tuning",
    "Knowledge Distillation",
    "Reinforcement Learning",
    "Preference Optimization",
    "Data Augmentation",
    "Synthetic Data",
    "Semi-Supervised Learning",
)
_VERDICTS = {
    Outcome.WORSE: CostVerdict.LOST,
    Outcome.PRESERVED: CostVerdict.KEPT,
    Outcome.BETTER: CostVerdict.KEPT,
}


class KeptMetric:
    """A metric that must not get worse or, if conceded, that may. One worse claim loses it for a paper."""

    def __init__(self, table: Table, effects: EffectNames, text: str, *, is_conceded: bool = False) -> None:
        metric = name_metric(text)
        self.name, self.is_conceded = metric.name, is_conceded
        # "Without losing accuracy" is said of any score, and "no loss in quality" speaks for BLEU too.
        is_any_score = metric.name == "accuracy"
        self._names = set(effects.matching(name_metric("performance") if is_any_score else metric))
        if metric.aspect is Aspect.SCORE:
            self._names |= {"performance", "quality"}
        about, outcomes = table.metrics.weights(dict.fromkeys(self._names, 1)) > 0, table.claims["outcome"]
        self.is_claimed = bool(about.any())
        self.lost = table.papers_with(about & (outcomes == OUTCOMES[Outcome.WORSE]))
        self.kept = table.papers_with(about & (outcomes != OUTCOMES[Outcome.UNKNOWN])) & ~self.lost

    def cost(self, mechanisms: Iterable[Mechanism], evidence: str) -> Cost:
        """The verdict of one paper's claims, with the claim that gives it."""
        about = [each for each in mechanisms if each.metric in self._names]
        for outcome, verdict in _VERDICTS.items():
            if found := next((each for each in about if each.outcome is outcome), None):
                return Cost(metric=self.name, verdict=verdict, mechanism=found)
        named = {mention.metric.name for mention in find_metrics(plain_words(evidence))}
        if named & self._names or spaced_stems(self.name) in spaced_stems(evidence):
            return Cost(metric=self.name, verdict=CostVerdict.MENTIONED)
        return Cost(metric=self.name, verdict=CostVerdict.NOT_STATED)


def using_any(table: Table, methods: Iterable[str]) -> Mask:
    """The claims that are linked to any of the methods or name one, unless to say that they do without."""
    size = len(table.mechanism_ids)
    found = np.zeros(size, bool)
    for method in methods:
        words = stems(method)
        uses = phrase_levels(table.operation_words, size, wordings(method)) > 0
        for kind in (method, *(_WAYS_TO_TRAIN if words in (["train"], ["retrain"]) else ())):
            uses |= using(table, kind)
        found |= uses & ~table.operation_words.having(denials(method), size)
    return found


def in_the_other_unit(at_least: str) -> str | None:
    """Turns "3 points" into "3%", and back. Abstracts use both, and neither implies the other."""
    threshold = read_threshold(at_least)
    if threshold is None or threshold.unit not in (POINTS, PERCENT):
        return None
    return f"{threshold.value:g}%" if threshold.unit == POINTS else f"{threshold.value:g} points"


def reaching(table: Table, at_least: str, among: Mask) -> tuple[Mask, Mask]:
    """Of some claims, those whose amount reaches a threshold and those whose amount falls short."""
    threshold = read_threshold(at_least)
    assert threshold is not None  # `Constraints` checks it
    enough, short = np.zeros((2, len(among)), bool)
    rows = np.flatnonzero(among & table.claims["has_amount"])
    falls = table.claims["direction"][rows] == DIRECTIONS[Direction.NEGATIVE]
    keys = zip(table.amounts.codes[rows].tolist(), falls.tolist(), strict=True)
    verdicts: dict[tuple[int, bool], bool | None] = {}
    for row, key in zip(rows.tolist(), keys, strict=True):
        if key not in verdicts:
            verdicts[key] = meets(table.amount_of(row), threshold, falls=key[1])
        enough[row], short[row] = verdicts[key] is True, verdicts[key] is False
    return enough, short
