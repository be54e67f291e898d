"""SQLite in the home folder: the source of truth. All SQL lives in this package."""

from kg.store.database import Store

__all__ = ["Store"]
