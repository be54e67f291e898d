"""Claims counted by metric and by task. They are selected as in a search, so the counts agree."""

from collections.abc import Iterable

import numpy as np

from kg.hierarchy import load_hierarchy
from kg.store.overview import Tally
from queries.answer import Search
from queries.index.columns import Mask
from queries.index.table import DIRECTIONS, OUTCOMES, Table
from queries.matching.filtering import with_metric


def searchable_claims(table: Table) -> Mask:
    """All but the claims whose operation is a mere pronoun, such as "our model"."""
    claims: Mask = table.claims["merit"] > 0
    return claims


def on_task(search: Search, task: str) -> Mask:
    """The claims of the papers that a search for this task finds, subtasks included."""
    return (search.tasks.weights((task,)) > 0).take(search.table.papers)


def tally(table: Table, name: str, claims: Mask) -> Tally:
    chosen = table.claims[claims]
    counts = {
        label.value: int(np.count_nonzero(chosen[column] == code))
        for column, codes in (("direction", DIRECTIONS), ("outcome", OUTCOMES))
        for label, code in codes.items()
    }
    return Tally(name=name, papers=int(table.papers_with(claims).sum()), **counts)


def _largest_first(tallies: Iterable[Tally]) -> tuple[Tally, ...]:
    return tuple(sorted(tallies, key=lambda each: (-each.papers, each.name)))


def _commonest(papers: dict[str, int], limit: int) -> list[str]:
    return sorted(filter(papers.get, papers), key=lambda name: (-papers[name], name))[:limit]


def top_metrics(table: Table, claims: Mask, limit: int) -> tuple[Tally, ...]:
    """The metrics that most papers report among these claims."""
    pairs = np.unique(table.metrics.codes[claims].astype(np.int64) << 32 | table.papers[claims])
    papers = dict(zip(table.metrics.names, np.bincount(pairs >> 32).tolist(), strict=False))
    names = {name.casefold(): name for name in reversed(_commonest(papers, limit))}
    return _largest_first(tally(table, name, claims & with_metric(table, name)) for name in names.values())


def top_tasks(search: Search, claims: Mask, limit: int) -> tuple[Tally, ...]:
    """The tasks under which most of these claims' papers are filed.

    Subtasks count only once a task is chosen, or the hierarchy's roots would take every place.
    """
    table, resolve = search.table, load_hierarchy().resolve
    has_claim = table.papers_with(claims)
    filed = {name: int(has_claim[table.labels.find(f"task {name}")[0]].sum()) for name in table.named("task")}
    names = {resolve(name) or name for name in _commonest(filed, limit)}
    return _largest_first(tally(table, name, claims & on_task(search, name)) for name in names)
