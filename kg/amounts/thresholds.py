"""The least change that a user asks for, and whether a claim's amount reaches it."""

import math
from dataclasses import dataclass

from kg.amounts.context import unit_after
from kg.amounts.numbers import read_numbers
from kg.amounts.records import (
    ORDERS,
    PERCENT,
    POINTS,
    TIMES,
    Amount,
    AmountBound,
    AmountKind,
    AmountScale,
    AmountShape,
)

_TOLERANCE = 1e-9


@dataclass(frozen=True, slots=True)
class Threshold:
    value: float
    unit: str  # "times", "%", "points", or a measure such as "ms"


def read_threshold(text: str) -> Threshold | None:
    """Reads "2x", "twice", "50%" or "1.5 points". A bare number is in points. None for anything else."""
    found = read_numbers(" ".join(text.split()))
    if not found or not found[0].value or not 0 < found[0].value < math.inf:
        return None
    value, unit = found[0].value, found[0].unit or unit_after("", found[1]) or POINTS
    if found[0].bound in (AmountBound.UP_TO, AmountBound.UNDER):
        return None
    return Threshold(_factor_of_orders(value), TIMES) if unit == ORDERS else Threshold(value, unit)


def _factor_of_orders(orders: float) -> float:
    return math.pow(10, min(orders, 300))


def _factor_as(unit: str, factor: float, falls: bool) -> float | None:
    """A factor of 2 is a rise by 100%, or a fall by 50%."""
    if factor <= 0 or unit not in (TIMES, PERCENT):
        return None
    factor = max(factor, 1 / factor)
    return factor if unit == TIMES else 100 * (1 - 1 / factor if falls else factor - 1)


def _move_as(unit: str, amount: Amount) -> float | None:
    before, after = amount.numbers
    if unit == amount.unit or (unit == POINTS and amount.unit in (None, PERCENT)):
        return abs(after - before)
    return _factor_as(unit, after / before, after < before) if before else None


def _change_as(unit: str, amount: Amount, falls: bool) -> float | None:
    """The largest change that an amount states, in the given unit."""
    if amount.shape is AmountShape.FROM_TO:
        return _move_as(unit, amount)
    size = max(map(abs, amount.numbers))
    if amount.unit in (TIMES, ORDERS):
        return _factor_as(unit, size if amount.unit == TIMES else _factor_of_orders(size), falls)
    if amount.kind is AmountKind.SCORE:  # only a share, as in "with 10% of the parameters", implies a change
        is_share = amount.scale is AmountScale.RELATIVE and min(amount.numbers) < 100
        return _factor_as(unit, min(amount.numbers) / 100, True) if is_share else None
    if amount.kind is None:
        return None
    if amount.unit == PERCENT and unit == TIMES and amount.scale is not AmountScale.ABSOLUTE:
        return _factor_as(TIMES, 1 - size / 100 if falls else 1 + size / 100, falls)
    in_points = amount.unit is None or (amount.unit == PERCENT and amount.scale is AmountScale.ABSOLUTE)
    return size if unit == amount.unit or (unit == POINTS and in_points) else None


def meets(amount: Amount | None, threshold: Threshold, *, falls: bool | None = None) -> bool | None:
    """Whether the largest change that an amount states reaches a threshold. None where that can't be told.

    `falls` says whether the metric went down, which is needed to compare a factor with a percentage.
    """
    if amount is None:
        return None
    verdicts = set()
    for way in (True, False) if falls is None else (falls,):
        change = _change_as(threshold.unit, amount, way)
        verdicts.add(None if change is None else change >= threshold.value - _TOLERANCE)
    verdict = verdicts.pop() if len(verdicts) == 1 else None
    is_ceiling = amount.bound is AmountBound.UNDER and amount.kind is AmountKind.CHANGE
    return None if verdict and is_ceiling else verdict
