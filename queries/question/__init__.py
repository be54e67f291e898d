"""From what people type to the slots of a query."""

from queries.question.reading import Reading, read_query
from queries.question.words import Speller

__all__ = ["Reading", "Speller", "read_query"]
