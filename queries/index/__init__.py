"""The search index: a projection of the store that follows its revision and can always be rebuilt."""

from queries.index.updating import Index, is_nearly_current

__all__ = ["Index", "is_nearly_current"]
