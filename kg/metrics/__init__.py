"""Canonical metric names, their polarity, and the outcome of a claim."""

from kg.records import Claim, Direction, Outcome

# Raise this whenever names or outcomes change: stores then derive theirs again.
NAMING_VERSION = "0"


def read_effect(abstract: str, claim: Claim) -> tuple[str, Outcome]:
    """The canonical metric of a claim's effect, and whether the claim is good news for it."""
    outcome = Outcome.BETTER if claim.direction is Direction.POSITIVE else Outcome.UNKNOWN
    return claim.effect.text.lower(), outcome
