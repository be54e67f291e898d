"""Amounts as numbers, derived on reading and never stored.

Neo4j keeps a copy, so raise its LAYOUT_VERSION when a reading changes.
"""

from kg.amounts.reading import read_amount
from kg.amounts.records import Amount, AmountBound, AmountKind, AmountScale, AmountShape
from kg.amounts.thresholds import Threshold, meets, read_threshold
from kg.amounts.wording import amount_phrase

__all__ = [
    "Amount",
    "AmountBound",
    "AmountKind",
    "AmountScale",
    "AmountShape",
    "Threshold",
    "amount_phrase",
    "meets",
    "read_amount",
    "read_threshold",
]
