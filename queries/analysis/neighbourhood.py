"""The part of the graph round a task or a metric, cut to a size that can be read."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from enum import StrEnum
from itertools import islice

from kg.errors import InputError
from kg.hierarchy import load_hierarchy
from kg.records import Mechanism, Outcome, Paper
from kg.store import Store
from kg.store.neighbourhood import (
    Statement,
    metrics_of_tasks,
    statements_between,
    stored_metric,
    tasks_of_metric,
    tasks_with_claims,
)
from kg.store.overview import Tally
from kg.store.papers import get_paper
from kg.text.phrases import is_pronoun_phrase

_BRANCHES = 8
_OPERATIONS = 3
_OPERATIONS_WHEN_EXPANDED = 12
_CLAIMS_SHOWN = 3


class Kind(StrEnum):
    TASK = "task"
    METRIC = "metric"


@dataclass(frozen=True, slots=True)
class Claimed:
    paper: Paper
    mechanism: Mechanism


@dataclass(frozen=True, slots=True, kw_only=True)
class Leaf:
    """An operation on one branch."""

    name: str
    papers: int
    outcomes: tuple[Outcome, ...]  # both better and worse where papers disagree
    claims: tuple[Claimed, ...]  # the most telling few


@dataclass(frozen=True, slots=True, kw_only=True)
class Branch:
    """A metric of the task in the centre, or a task of the metric."""

    tally: Tally
    operations: tuple[Leaf, ...]
    has_more: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Neighbourhood:
    kind: Kind
    name: str
    branches: tuple[Branch, ...]
    parents: tuple[str, ...] = ()
    children: tuple[str, ...] = ()


def _leaf(store: Store, statements: list[Statement]) -> Leaf:
    shown = ((get_paper(store, each.paper_id), each.mechanism) for each in statements[:_CLAIMS_SHOWN])
    stated = {each.mechanism.outcome for each in statements} - {Outcome.UNKNOWN}
    return Leaf(
        name=statements[0].mechanism.operation.text,
        papers=len({each.paper_id for each in statements}),
        outcomes=tuple(sorted(stated)) or (Outcome.UNKNOWN,),
        claims=tuple(Claimed(paper, mechanism) for paper, mechanism in shown if paper),
    )


def _branch(
    store: Store, tally: Tally, operations: Iterable[list[Statement]], expanded: Collection[str]
) -> Branch:
    limit = _OPERATIONS_WHEN_EXPANDED if tally.name in expanded else _OPERATIONS
    named = (each for each in operations if not is_pronoun_phrase(each[0].mechanism.operation.text))
    leaves = tuple(_leaf(store, statements) for statements in islice(named, limit))
    return Branch(tally=tally, operations=leaves, has_more=any(named))


def round_task(store: Store, name: str, expanded: Collection[str] = ()) -> Neighbourhood:
    """Its subtasks count as the task."""
    hierarchy = load_hierarchy()
    task = hierarchy.resolve(name)
    if task is None:
        close = get_close_matches(name.title(), list(hierarchy.names), n=1)
        raise InputError(f"No task is called {name!r}.", f"Did you mean {close[0]!r}?" if close else None)
    tasks = [task, *hierarchy.descendants(task)]
    with store.snapshot():
        branches = tuple(
            _branch(store, tally, statements_between(store, tasks, tally.name), expanded)
            for tally in metrics_of_tasks(store, tasks, _BRANCHES)
        )
        return Neighbourhood(
            kind=Kind.TASK,
            name=task,
            branches=branches,
            parents=tuple(sorted(hierarchy.parents(task))),
            children=tuple(tasks_with_claims(store, hierarchy.children(task))),
        )


def round_metric(store: Store, name: str, expanded: Collection[str] = ()) -> Neighbourhood:
    with store.snapshot():
        metric = stored_metric(store, name)
        if metric is None:
            raise InputError(f"No paper here reports a metric called {name!r}.")
        branches = tuple(
            _branch(store, tally, statements_between(store, [tally.name], metric), expanded)
            for tally in tasks_of_metric(store, metric, _BRANCHES)
        )
    return Neighbourhood(kind=Kind.METRIC, name=metric, branches=branches)
