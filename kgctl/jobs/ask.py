"""Asking questions of a home's graph."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Unpack

from kg.entities import method_named
from kg.errors import InputError
from kg.neo4j.answer_query import answer_cypher
from kg.progress import SILENT, Progress
from kg.serialise import Json
from kg.store import Store
from kg.store.extractions import all_extractions
from kgctl.jobs.home import Home, open_store, resolve_home
from queries.answer import Search
from queries.index import Index, is_nearly_current
from queries.index.embedding import Vectors, embed, embed_in_bulk
from queries.options import SearchOptions, build_query, one_of, with_search_options
from queries.records import Answer, Completion, Constraints, Hit, Query, Slot, TaskNode
from queries.views.rows import claim_row


def _require_positive(name: str, value: int | None) -> None:
    if value is not None and value < 1:
        raise InputError(f"The {name} must be 1 or more, not {value}.")


def _save(index: Index, store: Store, progress: Progress) -> None:
    try:
        index.save()
    except OSError as error:
        progress.warn(
            f"Can't save the search index in {store.home}: {error.strerror}. Each run will build it again."
        )


class Searcher:
    """Answers many questions from one home. Threads may share it, and it follows changes to the store."""

    def __init__(self, home: Home = None, *, progress: Progress = SILENT) -> None:
        self._home, self._progress = resolve_home(home), progress
        self._lock = threading.Lock()
        self._index: Index | None = None
        self._search: Search | None = None

    @contextmanager
    def searching(self) -> Iterator[tuple[Store, Search]]:
        """Internal: a read snapshot of the store, and a search over the index at the same revision."""
        with self._lock, open_store(self._home) as store, store.snapshot():
            index = self._index = self._index or Index(self._home)
            index.catch_up(store, self._progress)
            if self._search is None or self._search.table is not index.table:
                self._search = Search(index)
                if store.exists and index.is_worth_saving:
                    _save(index, store, self._progress)
            yield store, self._search

    def ask(self, query: Query | str, *, limit: int = 10, group: bool = False) -> Answer:
        """At most `limit` hits, each from another paper. With `group`, also that many families of methods."""
        _require_positive("limit", limit)
        query = Query(question=query) if isinstance(query, str) else query
        with self.searching() as (store, search):
            return search.answer(store, query, limit, group)

    def complete(self, slot: Slot | str, text: str = "", *, limit: int = 10) -> tuple[Completion, ...]:
        """Values for a slot or filter in which a word starts with `text`, the commonest first."""
        _require_positive("limit", limit)
        with self.searching() as (store, search):
            return search.completer.complete(store, one_of(Slot, slot), text, limit)

    def tasks(self, under: str | None = None, *, depth: int | None = None) -> tuple[TaskNode, ...]:
        """The tree of tasks that have a mechanism, or its branch from one task, `depth` levels deep."""
        _require_positive("depth", depth)
        with self.searching() as (_, search):
            if not under:
                return search.tasks.tree(None, depth)
            exact = search.tasks.exactly(under, any_task=True)
            if names := (exact,) if exact else search.tasks.like(under, sure=False):
                return search.tasks.tree(names, depth)
            near = ", ".join(search.tasks.near(under))
            raise InputError(
                f"There is no task called {under!r}.", f"Did you mean: {near}?" if near else None
            )

    def warm_up(self) -> None:
        """Load everything now, so that the first question is as quick as the rest."""
        with self.searching() as (store, search):
            if search.table.paper_ids:
                search.speller.warm_up()
                for _ in range(2):  # the second search builds the vector index
                    search.answer(store, Query(question="how to make translation faster"), 1, False)
                for slot in Slot:
                    search.completer.complete(store, slot, "", 1)


@with_search_options()
def ask(
    question: str | None = None,
    *,
    limit: int = 10,
    group: bool = False,
    home: Home = None,
    progress: Progress = SILENT,
    **options: Unpack[SearchOptions],
) -> Answer:
    """Answer a question, slots, or both. For many questions, a `Searcher` loads the index only once."""
    return Searcher(home, progress=progress).ask(build_query(question, **options), limit=limit, group=group)


def claims(*, home: Home = None) -> Iterator[Json]:
    """Stream every claim as a flat row, as in `pandas.DataFrame(kgctl.claims())`."""
    with open_store(home) as store, store.snapshot():
        for extraction in all_extractions(store):
            names = [task.name for task in extraction.tasks]
            yield from (claim_row(extraction.paper, each, names) for each in extraction.mechanisms)


def _is_found_by_name(hit: Hit, answer: Answer) -> bool:
    has_metric = not answer.query.effect or hit.mechanism.metric in answer.metrics
    return has_metric and (not answer.query.task or not set(hit.tasks).isdisjoint(answer.tasks))


def as_cypher(answer: Answer) -> str:
    """An answer's search as a query for Neo4j, or its hits by id where words or meaning found them."""
    query, filters = answer.query, answer.query.filters
    if answer.reason:
        raise InputError("There is no answer to write as Cypher.", answer.notes[-1])
    # A method that the catalogue lacks has no node, and was matched by its words.
    uncatalogued = [name for name in (filters.method, filters.baseline) if name and not method_named(name)]
    names = (query.operation, filters.dataset, filters.metric, *uncatalogued)
    by_words = any((*names, *query.qualifiers)) or query.constraints != Constraints()
    if by_words or not all(_is_found_by_name(hit, answer) for hit in answer.hits):
        return answer_cypher(mechanism_ids=[hit.mechanism.id for hit in answer.hits])
    return answer_cypher(
        metrics=answer.metrics,
        tasks=answer.tasks,
        direction=query.direction,
        outcome=query.outcome,
        movement=query.movement,
        years=filters.years,
        venue=filters.venue,
        min_confidence=filters.min_confidence,
        has_amount=filters.has_amount,
        collection=filters.collection,
        outside_collection=filters.outside_collection,
        method=filters.method and method_named(filters.method),
        baseline=filters.baseline and method_named(filters.baseline),
    )


def tasks(
    under: str | None = None, *, depth: int | None = None, home: Home = None, progress: Progress = SILENT
) -> tuple[TaskNode, ...]:
    """The tree of tasks with their counts, or its branch from one task."""
    return Searcher(home, progress=progress).tasks(under, depth=depth)


def update_index_if_worth_it(store: Store, progress: Progress = SILENT) -> None:
    """Update the saved index, unless so few papers changed that the next search can catch up in memory."""
    if not is_nearly_current(store):
        update_index(store, progress)


def _embed_in_bulk(texts: Sequence[str]) -> Vectors:
    from extractors.runtime.devices import choose_device

    device = choose_device()
    # On a CPU the int8 export is faster than torch.
    return embed(texts) if device.type == "cpu" else embed_in_bulk(texts, str(device))


def update_index(store: Store, progress: Progress = SILENT) -> None:
    """Bring the saved search index up to the store's revision. Asking does so too, if this was not called."""
    if store.exists:
        index = Index(store.home, _embed_in_bulk)
        index.catch_up(store, progress)
        _save(index, store, progress)
