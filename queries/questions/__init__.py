"""From what people type to the slots of a query."""

from queries.questions.reading import Reading, read_query
from queries.questions.words import Speller

__all__ = ["Reading", "Speller", "read_query"]
