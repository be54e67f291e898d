"""What the graph can offer for a slot, with the papers behind each offer."""

from collections.abc import Mapping

import numpy as np

from kg.hierarchy import load_hierarchy
from kg.metrics import name_metric
from kg.store import Store
from kg.store.search import collection_names
from kg.text.phrases import is_pronoun_phrase
from queries.index.columns import Names
from queries.index.table import Table
from queries.matching.filtering import in_collection
from queries.matching.tasks import TaskNames
from queries.records import Completion, Slot


def _papers_by_name(table: Table, column: Names) -> dict[str, int]:
    """Names that differ only in case count as one."""
    folded = Names.of(name.casefold() for name in column.names)
    distinct = np.unique(folded.codes[column.codes].astype(np.int64) << 32 | table.papers)
    counts = np.bincount(distinct >> 32, minlength=len(folded.names)).tolist()
    spelling = {name.casefold(): name for name in sorted(column.names)}
    return {spelling[name]: count for name, count in zip(folded.names, counts, strict=True) if name}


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


class Completer:
    def __init__(self, table: Table, tasks: TaskNames) -> None:
        self._table, self._tasks = table, tasks
        self._offers: dict[Slot, _Offers] = {}

    def _papers(self, store: Store, slot: Slot) -> dict[str, int]:
        table = self._table
        match slot:
            case Slot.TASK:
                return {name: papers for name, (papers, _) in self._tasks.counts.items()}
            case Slot.EFFECT:
                return _papers_by_name(table, table.metrics)
            case Slot.DATASET:
                return _papers_by_name(table, table.datasets)
            case Slot.OPERATION:
                found = _papers_by_name(table, table.operations)
                return {name: papers for name, papers in found.items() if not is_pronoun_phrase(name)}
            case Slot.VENUE:
                return {name: len(table.labels.find(f"venue {name}")[0]) for name in table.named("venue")}
            case Slot.COLLECTION:
                return {
                    name: int(in_collection(store, table, name).sum()) for name in collection_names(store)
                }

    def complete(self, store: Store, slot: Slot, text: str, limit: int) -> tuple[Completion, ...]:
        if slot not in self._offers or slot is Slot.COLLECTION:  # collections change without a revision
            self._offers[slot] = _Offers(self._papers(store, slot))
        offers = self._offers[slot]
        names = offers.starting(text, limit)
        if slot in (Slot.TASK, Slot.EFFECT):  # an abbreviation, or another wording
            meant = load_hierarchy().resolve(text) if slot is Slot.TASK else name_metric(text).name
            if meant and meant in offers.papers:
                names = list(dict.fromkeys([meant, *names]))[:limit]
        return tuple(Completion(name, offers.papers[name]) for name in names)
