"""When a prediction counts as right."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np
from scipy.optimize import linear_sum_assignment

from kg.records import Claim, Span

T = TypeVar("T")

_THRESHOLD = 0.9


def _similar(predicted: set[str], gold: set[str]) -> bool:
    shared = len(predicted & gold)
    return shared > 0 and (shared / len(gold) + shared / len(predicted)) / 2 > _THRESHOLD


def paper_match(predicted: str, gold: str) -> bool:
    """The paper's rule, on sets of space-separated words."""
    return _similar(set(predicted.split()), set(gold.split()))


def strict_match(predicted: Claim, gold: Claim) -> bool:
    """Equal directions, and both spans matching with case kept and punctuation split off."""

    def words(span: Span) -> set[str]:
        return set(re.findall(r"\w+|[^\w\s]", span.text))

    return (
        predicted.direction is gold.direction
        and _similar(words(predicted.operation), words(gold.operation))
        and _similar(words(predicted.effect), words(gold.effect))
    )


def overlaps(one: Span, other: Span) -> bool:
    """Whether two spans overlap by offsets, or the text of one contains the other's as whole words."""
    return one.overlaps(other) or any(
        re.search(rf"(?<!\w){re.escape(part.text)}(?!\w)", whole.text)
        for part, whole in ((one, other), (other, one))
    )


def overlap_match(predicted: Claim, gold: Claim) -> bool:
    """Equal directions and overlapping spans. A claim's confidence estimates the probability of this."""
    return (
        predicted.direction is gold.direction
        and overlaps(predicted.operation, gold.operation)
        and overlaps(predicted.effect, gold.effect)
    )


def pair_up(predicted: Sequence[T], gold: Sequence[T], match: Callable[[T, T], bool]) -> list[tuple[T, T]]:
    """A maximum one-to-one matching between predicted and gold items."""
    table = np.array([[match(one, other) for other in gold] for one in predicted], dtype=int)
    if not table.size:
        return []
    rows, columns = linear_sum_assignment(table, maximize=True)
    return [
        (predicted[row], gold[column])
        for row, column in zip(rows, columns, strict=True)
        if table[row, column]
    ]
