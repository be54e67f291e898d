"""The part of the graph around a task or a metric, cut to a size that can be read."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from kg.entities import method_ancestors, method_family
from kg.errors import InputError
from kg.hierarchy import load_hierarchy
from kg.metrics import name_metric
from kg.records import Direction, Mechanism, Outcome, Paper
from kg.store import Store
from kg.store.lookup import find_mechanism
from kg.store.overview import Tally
from queries.analysis.surveys.families import is_broad_family
from queries.analysis.tallies import on_task, searchable_claims, top_metrics, top_tasks
from queries.answer import Search
from queries.index.columns import Mask, Rows
from queries.index.table import DIRECTIONS, OUTCOMES, Table
from queries.matching.filtering import with_metric

_BRANCHES = 8
_LEAVES = 3
_LEAVES_WHEN_EXPANDED = 12
_PAPERS_FOR_A_FAMILY = 3  # with fewer, the papers' own wordings say more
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
    """An operation, or a family of methods, on one branch."""

    name: str
    papers: int
    outcomes: tuple[Outcome, ...]  # both better and worse where papers disagree
    papers_by_outcome: dict[Outcome, int]
    claims: tuple[Claimed, ...]  # the best few, with at least one for each outcome


@dataclass(frozen=True, slots=True, kw_only=True)
class Branch:
    """A metric of the task in the centre, or a task of the metric."""

    tally: Tally
    methods: tuple[Leaf, ...]  # families of the catalogue
    operations: tuple[Leaf, ...]  # by their wording, which few papers share
    has_more: bool

    @property
    def further_operations(self) -> list[Leaf]:
        """The operations of other families, for the places that `methods` leaves free."""
        drawn = {leaf.name for leaf in self.methods}
        others = [
            leaf for leaf in self.operations if not drawn & _families_of(leaf.claims[0].mechanism.methods)
        ]
        return others[: max(len(self.operations) - len(self.methods), 0)]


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


def _families_of(methods: Iterable[str]) -> set[str]:
    """The families under which the method filter finds a claim with these links."""
    above = {name for method in methods for name in (method, *method_ancestors(method))}
    return {name for name in above if method_family(name) == name}


def _best_first(table: Table, claims: Mask) -> Rows:
    rows = np.flatnonzero(claims)
    chosen = table.claims[rows]
    strength = chosen["merit"] + (chosen["direction"] != DIRECTIONS[Direction.OTHER])
    return rows[np.lexsort((chosen["tie_break"], -strength))]


def _paper_count(table: Table, rows: Rows | list[int]) -> int:
    return len(set(table.papers[rows].tolist()))


def _by_operation(table: Table, rows: Rows) -> list[list[int]]:
    """Each operation's claims. Operations that more papers share come first."""
    groups = defaultdict(list)
    for row, operation in zip(rows.tolist(), table.operations.at(rows), strict=True):
        groups[operation.lower()].append(row)
    return sorted(groups.values(), key=lambda group: -_paper_count(table, group))


def _by_family(table: Table, rows: Rows) -> list[tuple[str, list[int]]]:
    """The claims of each family that several papers share: the largest first, general-purpose ones last."""
    linked = table.methods.at(rows)
    families = {methods: _families_of(methods.splitlines()) for methods in set(linked)}
    groups = defaultdict(list)
    for row, methods in zip(rows.tolist(), linked, strict=True):
        for family in families[methods]:
            groups[family].append(row)
    papers = {name: _paper_count(table, group) for name, group in groups.items()}
    shared = (name for name in groups if papers[name] >= _PAPERS_FOR_A_FAMILY)
    ranked = sorted(shared, key=lambda name: (is_broad_family(name), -papers[name], name))
    return [(name, groups[name]) for name in ranked]


def _leaf(store: Store, table: Table, rows: list[int], name: str | None = None) -> Leaf:
    codes = table.claims["outcome"][rows]
    having = {each: np.array(rows)[codes == code] for each, code in OUTCOMES.items() if code in codes}
    outcomes = tuple(sorted(having.keys() - {Outcome.UNKNOWN})) or (Outcome.UNKNOWN,)
    shown = list(dict.fromkeys([*(int(having[each][0]) for each in outcomes), *rows[:_CLAIMS_SHOWN]]))
    claims = [Claimed(*find_mechanism(store, table.mechanism_ids[row])) for row in shown[:_CLAIMS_SHOWN]]
    return Leaf(
        name=name or claims[0].mechanism.operation.text,
        papers=_paper_count(table, rows),
        outcomes=outcomes,
        papers_by_outcome={each: _paper_count(table, found) for each, found in having.items()},
        claims=tuple(claims),
    )


def _branch(store: Store, table: Table, tally: Tally, claims: Mask, expanded: Collection[str]) -> Branch:
    limit = _LEAVES_WHEN_EXPANDED if tally.name in expanded else _LEAVES
    rows = _best_first(table, claims)
    operations, families = _by_operation(table, rows), _by_family(table, rows)
    return Branch(
        tally=tally,
        methods=tuple(_leaf(store, table, group, name) for name, group in families[:limit]),
        operations=tuple(_leaf(store, table, group) for group in operations[:limit]),
        has_more=max(len(operations), len(families)) > limit,
    )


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
