"""The claims that pass a query's filters."""

import numpy as np

from kg.errors import InputError
from kg.store import Store
from kg.store.search import collection_members, collection_names
from kg.text.terms import spaced_stems, stems
from queries.index.columns import Mask
from queries.index.table import Table
from queries.matching.phrases import phrase_levels
from queries.records import Filters


def in_collection(store: Store, table: Table, collection: str) -> Mask:
    members = collection_members(store, collection)
    if not members:
        names = ", ".join(collection_names(store))
        raise InputError(
            f"There is no collection called {collection!r}.", f"There are: {names}." if names else None
        )
    inside = np.zeros(len(table.paper_ids), bool)
    inside[[row for row in map(table.row_of_paper.get, members) if row is not None]] = True
    return inside


def _on_dataset(table: Table, dataset: str) -> Mask:
    """The claim's own dataset decides. Where it has none, the abstract must name the dataset."""
    words = stems(dataset)
    wanted = spaced_stems(dataset)
    named = {name: 1.0 for name, own in table.dataset_words.items() if words and wanted in own}
    in_abstract = phrase_levels(table.words, len(table.paper_ids), [words]).take(table.papers) > 0
    return (table.datasets.weights(named) > 0) | (table.datasets.weights({"": 1}) > 0) & in_abstract


def passing(store: Store, table: Table, filters: Filters) -> Mask:
    papers = np.ones(len(table.paper_ids), bool)
    if years := filters.years:
        papers &= (table.years >= max(years[0], 1)) & (table.years <= years[1])
    if filters.venue:
        papers &= table.labels.levels(f"venue {filters.venue.strip().lower()}", len(papers)) > 0
    if filters.collection:
        papers &= in_collection(store, table, filters.collection)
    if filters.outside_collection:
        papers &= ~in_collection(store, table, filters.outside_collection)
    claims = papers.take(table.papers)
    if filters.min_confidence:
        claims &= table.claims["confidence"] >= filters.min_confidence
    if filters.has_amount:
        claims &= table.claims["has_amount"]
    if filters.dataset:
        claims &= _on_dataset(table, filters.dataset)
    return claims
