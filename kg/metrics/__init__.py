"""Canonical metric names, their polarity, and the outcome of a claim."""

from kg.metrics.catalogue import Aspect, Metric
from kg.metrics.naming import name_in_context, name_metric
from kg.records import Claim, Outcome

__all__ = ["NAMING_VERSION", "Aspect", "Metric", "name_metric", "read_effect"]

# Raise this whenever metrics, outcomes or links to entities change: stores then derive theirs again.
NAMING_VERSION = "11"


def read_effect(abstract: str, claim: Claim) -> tuple[str, Outcome]:
    """The canonical metric of a claim's effect, and whether the claim is good news for it."""
    from kg.metrics.outcomes import read_outcome  # slow to compile, and a question needs none of it

    metric = name_in_context(abstract, claim.effect)
    return metric.name, read_outcome(abstract, claim, metric)
