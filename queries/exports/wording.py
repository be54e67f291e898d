"""The cells that the tables for people share."""

from kg.amounts import amount_phrase
from kg.records import Mechanism
from queries.exports.selection import words_of
from queries.exports.summaries import movement


def claimed_effect(mechanism: Mechanism) -> str:
    return f"{movement(mechanism)} {mechanism.metric}"


def claimed_result(abstract: str, mechanism: Mechanism) -> str:
    """Such as "by 2.1 points; over the Transformer; on WMT14"."""
    amount = amount_phrase(abstract, mechanism) or words_of(mechanism.amount)
    parts = (("", amount), ("over ", words_of(mechanism.baseline)), ("on ", words_of(mechanism.dataset)))
    return "; ".join(lead + words for lead, words in parts if words)
