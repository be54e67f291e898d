"""Scores with bootstrap intervals over papers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

_RESAMPLES = 1000


@dataclass(frozen=True, slots=True)
class Score:
    """A percentage and its 95% interval."""

    name: str
    value: float
    low: float
    high: float


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def f1(precision: float, recall: float) -> float:
    return ratio(2 * precision * recall, precision + recall)


def bootstrap(name: str, counts: Sequence[Sequence[float]], statistic: Callable[..., float]) -> Score:
    """`counts` has a row for each paper, and `statistic` takes the sums of its columns."""
    if not counts:
        return Score(name, 0.0, 0.0, 0.0)
    table = np.asarray(counts, dtype=float)
    draws = np.random.default_rng(0).multinomial(len(table), [1 / len(table)] * len(table), _RESAMPLES)
    low, high = np.percentile([statistic(*sums) for sums in draws @ table], [2.5, 97.5])
    return Score(name, *(round(100 * float(value), 1) for value in (statistic(*table.sum(0)), low, high)))


def f1_of_means(precisions: float, recalls: float, count: float) -> float:
    """F1 from summed per-query (or per-paper) precisions and recalls."""
    return f1(ratio(precisions, count), ratio(recalls, count))


def micro_f1(matched: float, predicted: float, gold: float) -> float:
    return f1(ratio(matched, predicted), ratio(matched, gold))
