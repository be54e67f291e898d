"""The papers and claims that pass a query's filters."""

import numpy as np

from kg.entities import dataset_named
from kg.errors import InputError
from kg.store import Store
from kg.store.search import collection_members, collection_names
from kg.text.terms import stems
from queries.index.columns import Mask
from queries.index.names import with_coined_words, writing_as_a_name
from queries.index.table import Table
from queries.matching.methods import against, using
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


def naming_dataset(table: Table, dataset: str) -> Mask:
    """The papers whose title or abstract names a dataset, and doesn't merely use its words."""
    size = len(table.paper_ids)
    if name := dataset_named(dataset):
        return table.labels.having([f"dataset {name}"], size)
    return (phrase_levels(table.words, size, [stems(dataset)]) > 0) & writing_as_a_name(table, dataset)


def on_dataset(table: Table, dataset: str) -> Mask:
    """The claim's own dataset decides. Where it has none, the abstract must name the dataset."""
    size, name = len(table.mechanism_ids), dataset_named(dataset)
    own = table.links.having([f"dataset {name}"], size)
    for wording in filter(None, {dataset, name}):
        has_the_words = phrase_levels(table.dataset_words, size, [stems(wording)]) > 0
        own |= has_the_words & with_coined_words(table, name or dataset).take(table.papers)
    claims: Mask = own | ~table.claims["has_dataset"] & naming_dataset(table, dataset).take(table.papers)
    return claims


def with_metric(table: Table, metric: str) -> Mask:
    wanted = metric.strip().casefold()
    return table.metrics.weights({name: 1 for name in table.metrics.names if name.casefold() == wanted}) > 0


def passing_papers(store: Store, table: Table, filters: Filters) -> Mask:
    papers = np.ones(len(table.paper_ids), bool)
    if years := filters.years:
        papers &= (table.years >= max(years[0], 1)) & (table.years <= years[1])
    if filters.venue:
        papers &= table.labels.having([f"venue {filters.venue.strip().lower()}"], len(papers))
    if filters.collection:
        papers &= in_collection(store, table, filters.collection)
    if filters.outside_collection:
        papers &= ~in_collection(store, table, filters.outside_collection)
    return papers


def passing_claims(table: Table, filters: Filters) -> Mask:
    claims: Mask = table.claims["confidence"] >= filters.min_confidence
    if filters.has_amount:
        claims &= table.claims["has_amount"]
    if filters.dataset:
        claims &= on_dataset(table, filters.dataset)
    if filters.metric:
        claims &= with_metric(table, filters.metric)
    if filters.method:
        claims &= using(table, filters.method)
    if filters.baseline:
        claims &= against(table, filters.baseline)
    return claims
