"""The part of the graph round a task or a metric, cut to a size that can be read."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from enum import StrEnum

from kg.errors import InputError
from kg.hierarchy import load_hierarchy
from kg.phrases import is_pronoun_phrase
from kg.records import Mechanism, Paper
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
    claims: tuple[Claimed, ...]  # the surest few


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


def _branch(store: Store, tally: Tally, statements: Iterable[Statement], expanded: Collection[str]) -> Branch:
    limit = _OPERATIONS_WHEN_EXPANDED if tally.name in expanded else _OPERATIONS
    by_operation: dict[str, dict[str, Mechanism]] = {}
    has_more = False
    for statement in statements:
        name = statement.mechanism.operation.text
        if name.lower() not in by_operation:
            if is_pronoun_phrase(name):
                continue
            if has_more := len(by_operation) == limit:
                break
        by_operation.setdefault(name.lower(), {}).setdefault(statement.paper_id, statement.mechanism)
    leaves = []
    for by_paper in by_operation.values():
        surest = list(by_paper.items())[:_CLAIMS_SHOWN]
        claims = tuple(Claimed(paper, each) for key, each in surest if (paper := get_paper(store, key)))
        leaves.append(Leaf(name=surest[0][1].operation.text, papers=len(by_paper), claims=claims))
    return Branch(tally=tally, operations=tuple(leaves), has_more=has_more)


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
