"""From what people type to the slots of a query. `reading.py` has the steps in order."""

from queries.question.reading import read_query
from queries.question.records import Intent, Reading
from queries.question.spelling import Speller

__all__ = ["Intent", "Reading", "Speller", "read_query"]
