"""Semantic Scholar's Academic Graph API: searches, lists of ids, and abstracts that the Anthology lacks."""

from ingest.semantic_scholar.client import Client
from ingest.semantic_scholar.filling import fill_abstracts
from ingest.semantic_scholar.lookup import look_up
from ingest.semantic_scholar.search import search

__all__ = ["Client", "fill_abstracts", "look_up", "search"]
