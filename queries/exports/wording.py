"""The cells that the tables for people share."""

from kg.records import Mechanism
from queries.wording import movement


def claimed_effect(mechanism: Mechanism) -> str:
    return f"{movement(mechanism)} {mechanism.metric}"


def claimed_result(mechanism: Mechanism) -> str:
    """Such as "2.1 BLEU; over the Transformer; on WMT14"."""
    parts = (("", mechanism.amount), ("over ", mechanism.baseline), ("on ", mechanism.dataset))
    return "; ".join(word + span.text for word, span in parts if span)
