"""An amount in words that tell a change from a plain score."""

import re

from kg.amounts.own_number import is_anothers_score, whole_move
from kg.amounts.reading import read_amount, sentence_of
from kg.amounts.records import ORDERS, PERCENT, POINTS, TIMES, Amount, AmountKind, AmountScale, AmountShape
from kg.records import Claim

_MOVE = re.compile(r"\d\S* (?:[^\W\d]+ )+to (?:[^\W\d]+ )?\d")  # but not a range: "70 to 75"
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
    scale = amount.scale if amount.unit == PERCENT else None  # any other unit implies the scale
    is_a_share = amount.scale is AmountScale.RELATIVE and amount.kind is AmountKind.SCORE
    is_a_share &= amount.shape is not AmountShape.FROM_TO
    return " ".join(filter(None, (bound, numbers, unit, "of the baseline" if is_a_share else scale)))


def amount_phrase(abstract: str, claim: Claim) -> str | None:
    """Such as "by 2.1 points" or "reaching 30.7". None where the sentence doesn't say what the number is."""
    amount = read_amount(abstract, claim)
    if amount is None and (span := claim.amount):
        if is_anothers_score(abstract, claim, span):
            words = " ".join(span.text.split())
            return f"{'from' if _MOVE.search(words) else 'against'} {words.removeprefix('from ')}"
        if move := whole_move(abstract, sentence_of(abstract, span), span):
            return " ".join(move[0].text.split())
    if amount is None or amount.kind is None:
        return None
    if amount.shape is AmountShape.FROM_TO:
        return f"from {_quantity(amount)}"
    return f"{'by' if amount.kind is AmountKind.CHANGE else 'reaching'} {_quantity(amount)}"
