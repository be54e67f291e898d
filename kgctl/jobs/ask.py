"""Asking questions of a home's graph."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import TypeVar

from kg.errors import InputError
from kg.neo4j.answer_query import answer_cypher
from kg.progress import SILENT, Progress
from kg.records import Direction
from kg.store import Store
from kgctl.jobs.home import Home, open_store, resolve_home
from queries.answer import Search
from queries.index import Index, is_nearly_current
from queries.index.embedding import embed_query
from queries.records import Answer, Completion, Filters, Hit, Query, Slot, TaskNode

Choice = TypeVar("Choice", bound=StrEnum)


def _one_of(choices: type[Choice], value: str) -> Choice:
    try:
        return choices(value)
    except ValueError:
        kind = choices.__name__.lower()
        raise InputError(f"There is no {kind} called {value!r}.", f"Use {', '.join(choices)}.") from None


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
    def _current(self, *, load_all: bool = False) -> Iterator[tuple[Store, Search]]:
        """The store, held at one revision, and a search of that same revision."""
        with self._lock, open_store(self._home) as store, store.snapshot():
            index = self._index = self._index or Index(self._home)
            index.catch_up(store, self._progress)
            if load_all:
                index.load_vectors()
            if self._search is None or self._search.table is not index.table:
                self._search = Search(index)
                if store.exists and index.is_worth_saving:
                    _save(index, store, self._progress)
            save_has_failed = index.is_worth_saving
            yield store, self._search
            if store.exists and index.is_worth_saving and not save_has_failed:
                _save(index, store, self._progress)  # a file that the search read late had to be rebuilt

    def ask(self, query: Query, *, limit: int = 10, group: bool = False) -> Answer:
        """At most `limit` hits, each from another paper. With `group`, also that many families of methods."""
        _require_positive("limit", limit)
        with self._current() as (store, search):
            return search.answer(store, query, limit, group)

    def complete(self, slot: Slot | str, text: str = "", *, limit: int = 10) -> tuple[Completion, ...]:
        """Values for a slot or filter in which a word starts with `text`, the commonest first."""
        _require_positive("limit", limit)
        with self._current() as (store, search):
            return search.completer.complete(store, _one_of(Slot, slot), text, limit)

    def tasks(self, under: str | None = None, *, depth: int | None = None) -> tuple[TaskNode, ...]:
        """The tree of tasks that have a mechanism, or its branch from one task, `depth` levels deep."""
        _require_positive("depth", depth)
        with self._current() as (_, search):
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
        with self._current(load_all=True) as (store, search):
            if search.table.paper_ids:
                embed_query("")
                search.speller.warm_up()
                for slot in Slot:
                    search.completer.complete(store, slot, "", 1)


def ask(
    question: str | None = None,
    *,
    effect: str | None = None,
    direction: Direction | str | None = None,
    task: str | None = None,
    operation: str | None = None,
    year: int | str | None = None,
    venue: str | None = None,
    dataset: str | None = None,
    min_confidence: float = 0.0,
    has_amount: bool = False,
    collection: str | None = None,
    outside_collection: str | None = None,
    limit: int = 10,
    group: bool = False,
    home: Home = None,
    progress: Progress = SILENT,
) -> Answer:
    """Answer a question, slots, or both. For many questions, a `Searcher` loads the index only once."""
    filters = Filters(
        year=year,
        venue=venue,
        dataset=dataset,
        min_confidence=min_confidence,
        has_amount=has_amount,
        collection=collection,
        outside_collection=outside_collection,
    )
    query = Query(
        question=question,
        effect=effect,
        direction=_one_of(Direction, direction) if direction else None,
        task=task,
        operation=operation,
        filters=filters,
    )
    return Searcher(home, progress=progress).ask(query, limit=limit, group=group)


def _is_found_by_name(hit: Hit, answer: Answer) -> bool:
    has_metric = not answer.query.effect or hit.mechanism.metric in answer.metrics
    return has_metric and (not answer.query.task or not set(hit.tasks).isdisjoint(answer.tasks))


def as_cypher(answer: Answer) -> str:
    """An answer's search as a query for Neo4j, or its hits by id where words or meaning found them."""
    query, filters = answer.query, answer.query.filters
    if answer.reason:
        raise InputError("There is no answer to write as Cypher.", answer.notes[-1])
    by_words = query.operation or query.qualifiers or filters.dataset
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
    )


def tasks(
    under: str | None = None, *, depth: int | None = None, home: Home = None, progress: Progress = SILENT
) -> tuple[TaskNode, ...]:
    """The tree of tasks with their counts, or its branch from one task."""
    return Searcher(home, progress=progress).tasks(under, depth=depth)


def update_index_if_worth_it(store: Store, progress: Progress = SILENT) -> None:
    """Leaves a few new papers in a large store to the next question, which saves rewriting every file."""
    if not is_nearly_current(store):
        update_index(store, progress)


def update_index(store: Store, progress: Progress = SILENT) -> None:
    """Bring the saved search index up to the store's revision. Asking does so too, if this was not called."""
    if store.exists:
        index = Index(store.home)
        index.catch_up(store, progress)
        _save(index, store, progress)
