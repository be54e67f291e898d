"""A last check that one number is not given to two metrics."""

from collections.abc import Sequence
from dataclasses import replace

from kg.amounts import AmountShape, read_amount
from kg.metrics import Aspect, name_metric
from kg.records import Claim, Span


def _gap(one: Span, other: Span) -> int:
    return max(one.start - other.end, other.start - one.end, 0)


def _is_anothers(abstract: str, claim: Claim, claims: Sequence[Claim]) -> bool:
    own = name_metric(claim.effect.text)
    # "Improves performance by 2 BLEU" is one result under two names.
    if claim.amount is None or own.aspect is Aspect.GENERIC:
        return False
    if (amount := read_amount(abstract, claim)) and amount.shape is AmountShape.LIST:
        return False
    return any(
        other.amount == claim.amount
        and (metric := name_metric(other.effect.text)).name != own.name
        and metric.aspect is not Aspect.GENERIC
        and _gap(other.effect, claim.amount) < _gap(claim.effect, claim.amount)
        and not _are_listed_together(abstract, claim.effect, other.effect)
        for other in claims
    )


def _are_listed_together(abstract: str, one: Span, other: Span) -> bool:
    """As in "improves precision and recall by 2%"."""
    return abstract[min(one.end, other.end) : max(one.start, other.start)].strip() in ("and", ",", ", and")


def with_own_amounts(abstract: str, claims: Sequence[Claim]) -> list[Claim]:
    """Where several metrics have the same number, it stays with the nearest."""
    return [replace(each, amount=None) if _is_anothers(abstract, each, claims) else each for each in claims]
