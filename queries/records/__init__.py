"""What is asked and what is answered."""

from queries.records.answer import (
    Answer,
    Cost,
    CostVerdict,
    Family,
    Hit,
    Intent,
    NoAnswer,
    OutcomeCounts,
    RelatedPaper,
)
from queries.records.browsing import Completion, Slot, TaskNode
from queries.records.query import LONGEST_QUESTION, Constraints, Filters, Query

__all__ = [
    "LONGEST_QUESTION",
    "Answer",
    "Completion",
    "Constraints",
    "Cost",
    "CostVerdict",
    "Family",
    "Filters",
    "Hit",
    "Intent",
    "NoAnswer",
    "OutcomeCounts",
    "Query",
    "RelatedPaper",
    "Slot",
    "TaskNode",
]
