"""The part of the graph around a task or a metric, cut to a size that can be read."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from kg.errors import InputError
from kg.hierarchy import load_hierarchy
from kg.metrics import name_metric
from kg.records import Direction, Mechanism, Outcome, Paper
from kg.store import Store
from kg.store.lookup import find_mechanism
from kg.store.overview import Tally
from queries.analysis.tallies import on_task, searchable_claims, top_metrics, top_tasks
from queries.answer import Search
from queries.index.columns import Mask
from queries.index.table import DIRECTIONS, OUTCOMES, Table
from queries.matching.filtering import with_metric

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
    claims: tuple[Claimed, ...]  # the best few, with at least one for each outcome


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
    papers: int = 0
    parents: tuple[str, ...] = ()
    children: tuple[str, ...] = ()


class UnknownCentre(InputError):
    """No task or metric has that name. `near` holds names that may have been meant."""

    def __init__(self, cause: str, near: Sequence[str]) -> None:
        super().__init__(cause, f"Did you mean {' or '.join(map(repr, near))}?" if near else None)
        self.near = near


def _by_operation(table: Table, claims: Mask) -> list[list[int]]:
    """Each operation's claims, best first. Operations that more papers share come first."""
    rows = np.flatnonzero(claims)
    chosen = table.claims[rows]
    strength = chosen["merit"] + (chosen["direction"] != DIRECTIONS[Direction.OTHER])
    rows = rows[np.lexsort((chosen["tie_break"], -strength))]
    groups = defaultdict(list)
    for row, operation in zip(rows.tolist(), table.operations.at(rows), strict=True):
        groups[operation.lower()].append(row)
    papers = table.papers.tolist()
    return sorted(groups.values(), key=lambda group: -len({papers[row] for row in group}))


def _leaf(store: Store, table: Table, rows: list[int]) -> Leaf:
    codes = table.claims["outcome"][rows].tolist()
    stated = sorted(each for each, code in OUTCOMES.items() if code in codes and each is not Outcome.UNKNOWN)
    outcomes = tuple(stated) or (Outcome.UNKNOWN,)
    shown = dict.fromkeys([*(rows[codes.index(OUTCOMES[each])] for each in outcomes), *rows[:_CLAIMS_SHOWN]])
    claims = [Claimed(*find_mechanism(store, table.mechanism_ids[row])) for row in shown][:_CLAIMS_SHOWN]
    return Leaf(
        name=claims[0].mechanism.operation.text,
        papers=len(np.unique(table.papers[rows])),
        outcomes=outcomes,
        claims=tuple(claims),
    )


def _branch(store: Store, table: Table, tally: Tally, claims: Mask, expanded: Collection[str]) -> Branch:
    limit = _OPERATIONS_WHEN_EXPANDED if tally.name in expanded else _OPERATIONS
    operations = _by_operation(table, claims)
    leaves = tuple(_leaf(store, table, rows) for rows in operations[:limit])
    return Branch(tally=tally, operations=leaves, has_more=len(operations) > limit)


def around_task(store: Store, search: Search, name: str, expanded: Collection[str] = ()) -> Neighbourhood:
    """A task's top metrics with their operations. Subtasks are included."""
    table, tasks, hierarchy = search.table, search.tasks, load_hierarchy()
    task = tasks.exactly(name, any_task=True)
    if task is None:
        raise UnknownCentre(f"No task is called {name!r}.", tasks.near(name))
    claims = searchable_claims(table) & on_task(search, task)
    children = filter(tasks.has_papers, hierarchy.children(task))
    return Neighbourhood(
        kind=Kind.TASK,
        name=task,
        papers=tasks.count(task)[0],
        branches=tuple(
            _branch(store, table, tally, claims & with_metric(table, tally.name), expanded)
            for tally in top_metrics(table, claims, _BRANCHES)
        ),
        parents=tuple(sorted(hierarchy.parents(task))),
        children=tuple(sorted(child for child in children if tasks.count(child)[0])),
    )


def around_metric(store: Store, search: Search, name: str, expanded: Collection[str] = ()) -> Neighbourhood:
    table = search.table
    spellings = (with_metric(table, each) for each in (name, name_metric(name).name))
    named = next((each for each in spellings if each.any()), None)
    if named is None:
        raise UnknownCentre(f"No paper here reports a metric called {name!r}.", search.effects.near(name))
    claims = named & searchable_claims(table)
    return Neighbourhood(
        kind=Kind.METRIC,
        name=min(table.metrics.at(np.flatnonzero(named))),
        papers=int(table.papers_with(claims).sum()),
        branches=tuple(
            _branch(store, table, tally, claims & on_task(search, tally.name), expanded)
            for tally in top_tasks(search, claims, _BRANCHES)
        ),
    )
