"""The questions that the start page offers."""

from collections.abc import Iterator

from kg.metrics import Aspect
from queries.analysis.tallies import on_task, searchable_claims, top_metrics, top_tasks
from queries.answer import Search

_TASKS, _METRICS_OF_A_TASK, _METRICS = 4, 8, 40


def example_questions(search: Search) -> Iterator[str]:
    """Questions that this graph can answer: for its largest tasks, and then about any task."""
    table, claims = search.table, searchable_claims(search.table)
    records = table.metric_records
    everywhere = {each.name: each.papers for each in top_metrics(table, claims, _METRICS)}
    unused = {name for name in everywhere if records[name].aspect is not Aspect.GENERIC}

    def asking_for(metric: str) -> str:
        unused.remove(metric)
        return f"how to {'reduce' if records[metric].higher_is_better is False else 'improve'} {metric}"

    tasks = top_tasks(search, claims, _TASKS)
    for task in tasks:
        reported = top_metrics(table, claims & on_task(search, task.name), _METRICS_OF_A_TASK)
        # Weighted by the task's share of each metric, or every task would ask for accuracy.
        typical = {m.name: m.papers**2 / everywhere[m.name] for m in reported if m.name in unused}
        if typical:
            yield f"{asking_for(max(typical, key=typical.__getitem__))} for {task.name}"
        else:
            yield f"what helps {task.name}?"
    for aspect in (Aspect.EFFICIENCY, Aspect.PROPERTY) if tasks else Aspect:
        if name := next((n for n in everywhere if n in unused and records[n].aspect is aspect), None):
            yield asking_for(name)
