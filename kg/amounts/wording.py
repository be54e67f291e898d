"""An amount in words that tell a change from a plain score."""

from kg.amounts.reading import read_amount
from kg.amounts.records import ORDERS, PERCENT, POINTS, TIMES, Amount, AmountKind, AmountShape
from kg.records import Claim

_JOINERS = {AmountShape.RANGE: " to ", AmountShape.FROM_TO: " to "}
_SUFFIXES = {None: "", PERCENT: "%", TIMES: "x"}
_SINGULARS = {POINTS: "point", ORDERS: "order of magnitude", "days": "day", "weeks": "week", "years": "year"}


def _quantity(amount: Amount) -> str:
    suffix = _SUFFIXES.get(amount.unit, "")
    numbers = _JOINERS.get(amount.shape, " / ").join(f"{number:,.12g}{suffix}" for number in amount.numbers)
    bound = amount.bound and amount.bound.replace("_", " ")
    unit = None if amount.unit in _SUFFIXES else amount.unit
    if unit and amount.value == 1:
        unit = _SINGULARS.get(unit, unit)
    scale = amount.scale if amount.unit == PERCENT else None  # any other unit shows it
    return " ".join(filter(None, (bound, numbers, unit, scale)))


def amount_phrase(abstract: str, claim: Claim) -> str | None:
    """Such as "by 2.1 points" or "reaching 30.7". None unless it is known which of the two it is."""
    amount = read_amount(abstract, claim)
    if amount is None or amount.kind is None:
        return None
    if amount.shape is AmountShape.FROM_TO:
        return f"from {_quantity(amount)}"
    return f"{'by' if amount.kind is AmountKind.CHANGE else 'reaching'} {_quantity(amount)}"
