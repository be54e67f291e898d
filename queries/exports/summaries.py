"""Claims in a few words, for the terminal and the page."""

from kg.metrics import name_metric
from kg.records import Direction, Mechanism, Outcome


def movement(mechanism: Mechanism) -> str:
    """The verb that goes between a claim's operation and its metric."""
    higher_is_better = name_metric(mechanism.metric).higher_is_better
    if mechanism.outcome is Outcome.BETTER:
        return "reduces" if higher_is_better is False else "improves"
    if mechanism.outcome is Outcome.WORSE:
        return "increases" if higher_is_better is False else "worsens"
    if mechanism.outcome is Outcome.PRESERVED:
        return "preserves"
    verbs = {Direction.POSITIVE: "increases", Direction.NEGATIVE: "reduces", Direction.OTHER: "reports"}
    return verbs[mechanism.direction]
