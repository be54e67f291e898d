"""Post-processing that keeps one amount from being assigned to two metrics."""

import re
from collections.abc import Sequence
from dataclasses import replace

from kg.amounts import AmountShape
from kg.amounts.numbers import read_numbers
from kg.metrics import Aspect, name_metric
from kg.records import Claim, Span, span_gap

_LIST_GOES_ON = re.compile(r"(?:,| and|, and) [+-]?\d(?:[^.]|\.\d)*?\brespectively")


def _is_anothers(abstract: str, claim: Claim, claims: Sequence[Claim]) -> bool:
    own = name_metric(claim.effect.text)
    # "Improves performance by 2 BLEU" is one result under two names.
    if claim.amount is None or own.aspect is Aspect.GENERIC:
        return False
    if (numbers := read_numbers(claim.amount.text)) and numbers[0].shape is AmountShape.LIST:
        return False
    return any(
        other.amount == claim.amount
        and (metric := name_metric(other.effect.text)).name != own.name
        and metric.aspect is not Aspect.GENERIC
        and _has_more_right(abstract, other.effect, claim.effect, claim.amount)
        for other in claims
    )


def _has_more_right(abstract: str, one: Span, other: Span, amount: Span) -> bool:
    if _are_listed_together(abstract, one, other):
        return one.start < other.start and bool(_LIST_GOES_ON.match(abstract, amount.end))
    return span_gap(one, amount) < span_gap(other, amount)


def _are_listed_together(abstract: str, one: Span, other: Span) -> bool:
    """As in "improves precision and recall by 2%"."""
    return abstract[min(one.end, other.end) : max(one.start, other.start)].strip() in ("and", ",", ", and")


def with_own_amounts(abstract: str, claims: Sequence[Claim]) -> list[Claim]:
    """Where several metrics have the same number, it stays with the nearest, or the first of a list."""
    return [replace(each, amount=None) if _is_anothers(abstract, each, claims) else each for each in claims]
