"""Autocompletion of slots and filters, with a paper count for each suggestion."""

from collections.abc import Callable, Mapping

import numpy as np

from kg.entities import dataset_named, method_ancestors, method_named
from kg.hierarchy import load_hierarchy
from kg.metrics import name_metric
from kg.store import Store
from kg.store.search import collection_names
from queries.index.columns import Mask, Names
from queries.index.table import Table
from queries.matching.filtering import in_collection, on_dataset
from queries.matching.methods import against, using
from queries.matching.tasks import TaskNames
from queries.records import Completion, Slot

_SHORTEST_TYPO = 4  # letters


def _papers_by_name(table: Table, column: Names) -> dict[str, int]:
    """Names that differ only in case count as one."""
    folded, shown = Names.of(name.casefold() for name in column.names), table.claims["merit"] > 0
    distinct = np.unique((folded.codes[column.codes].astype(np.int64) << 32 | table.papers)[shown])
    counts = np.bincount(distinct >> 32, minlength=len(folded.names)).tolist()
    spelling = {name.casefold(): name for name in sorted(column.names)}
    return {spelling[name]: count for name, count in zip(folded.names, counts, strict=True) if name}


def _papers_with(table: Table, claims: Mask) -> int:
    return int(table.papers_with(claims & (table.claims["merit"] > 0)).sum())


def _papers_by_link(table: Table, kind: str, claims_of: Callable[[Table, str], Mask]) -> dict[str, int]:
    """Each count is what the filter of that name finds."""
    names = set(table.named(kind))
    if kind != Slot.DATASET:
        names = names.union(*map(method_ancestors, names))
    return {name: _papers_with(table, claims_of(table, name)) for name in names}


def _canonical(slot: Slot, text: str) -> str | None:
    """The name that an abbreviation or another wording stands for."""
    match slot:
        case Slot.TASK:
            return load_hierarchy().resolve(text)
        case Slot.EFFECT:
            return name_metric(text).name
        case Slot.METHOD | Slot.BASELINE:
            return method_named(text)
        case Slot.DATASET:
            return dataset_named(text)
    return None


def _searchable(text: str) -> str:
    return " " + " ".join(text.casefold().replace("-", " ").split())


class _Offers:
    def __init__(self, papers: Mapping[str, int]) -> None:
        self.papers = papers
        self._names = sorted(papers, key=lambda name: (-papers[name], name))
        self._searchable = list(map(_searchable, self._names))

    def starting(self, text: str, limit: int) -> list[str]:
        """The commonest names in which some word starts with the text."""
        wanted, found = _searchable(text), []
        for name, searchable in zip(self._names, self._searchable, strict=True):
            if wanted in searchable:
                found.append(name)
                if len(found) == limit:
                    break
        return found

    def transposed(self, text: str) -> str | None:
        """The commonest name that is the text, or the text with two neighbouring letters swapped."""
        typed = _searchable(text)
        swaps = {typed[:n] + typed[n + 1] + typed[n] + typed[n + 2 :] for n in range(1, len(typed) - 1)}
        if len(typed.strip()) < _SHORTEST_TYPO or swaps.isdisjoint(self._searchable):
            return None
        named = zip(self._names, self._searchable, strict=True)
        return next(name for name, searchable in named if searchable == typed or searchable in swaps)


class Completer:
    def __init__(self, table: Table, tasks: TaskNames) -> None:
        self._table, self._tasks = table, tasks
        self._offers: dict[Slot, _Offers] = {}
        self._on_dataset: dict[str, int] = {}

    def _papers(self, store: Store, slot: Slot) -> dict[str, int]:
        table, has_claim = self._table, self._table.shown_claims > 0
        match slot:
            case Slot.TASK:
                return {name: self._tasks.count(name)[0] for name in self._tasks.inhabited}
            case Slot.EFFECT:
                return _papers_by_name(table, table.metrics)
            case Slot.OPERATION:
                return _papers_by_name(table, table.operations)
            case Slot.DATASET:
                unlinked = _papers_by_name(table, table.unlinked_datasets)
                return unlinked | _papers_by_link(table, slot, on_dataset)
            case Slot.METHOD:
                return _papers_by_link(table, slot, using)
            case Slot.BASELINE:
                return _papers_by_link(table, slot, against)
            case Slot.VENUE:
                venues = table.named("venue")
                return {name: int(has_claim[table.labels.find(f"venue {name}")[0]].sum()) for name in venues}
            case Slot.COLLECTION:
                names = collection_names(store)
                return {name: int(has_claim[in_collection(store, table, name)].sum()) for name in names}

    def _papers_on(self, dataset: str) -> int:
        if dataset not in self._on_dataset:
            self._on_dataset[dataset] = _papers_with(self._table, on_dataset(self._table, dataset))
        return self._on_dataset[dataset]

    def complete(self, store: Store, slot: Slot, text: str, limit: int) -> tuple[Completion, ...]:
        if slot is Slot.COLLECTION:  # collections change without a revision
            self._offers[slot] = _Offers(self._papers(store, slot))
        elif slot not in self._offers:
            self._offers[slot] = _Offers({name: n for name, n in self._papers(store, slot).items() if n})
        offers = self._offers[slot]
        names = offers.starting(text, limit)
        meant = _canonical(slot, text)
        if slot is Slot.EFFECT and (commoner := offers.transposed(text)):
            meant = commoner
        if meant and meant in offers.papers:
            names = list(dict.fromkeys([meant, *names]))[:limit]
        if slot is Slot.DATASET:  # there are too many unlinked names to run each one's filter beforehand
            counts = {name: self._papers_on(name) for name in names}
            names.sort(key=lambda name: (name != meant, -counts[name]))
            return tuple(Completion(name, counts[name]) for name in names)
        return tuple(Completion(name, offers.papers[name]) for name in names)
