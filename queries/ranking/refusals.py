"""Why an answer is empty, and what to ask instead."""

from dataclasses import replace

import numpy as np

from kg.hierarchy import load_hierarchy
from kg.metrics import Aspect, name_metric
from kg.records import Outcome
from kg.store import Store
from kg.store.search import has_papers
from queries.index.columns import Mask
from queries.index.table import OUTCOMES, Table
from queries.matching.effects import EffectNames
from queries.matching.tasks import TaskNames
from queries.question import Reading
from queries.records import Answer, NoAnswer

_EXAMPLE = "how to improve BLEU for machine translation"


def _question(effect: str | None, task: str | None) -> str:
    if effect is None:
        return f"how to improve {task}"
    verb = "reduce" if name_metric(effect).higher_is_better is False else "improve"
    return f"how to {verb} {effect}" + (f" for {task}" if task else "")


def _refused(answer: Answer, reason: NoAnswer, note: str, suggestions: list[str] | None = None) -> Answer:
    return replace(answer, reason=reason, notes=(*answer.notes, note), suggestions=tuple(suggestions or ()))


def nothing_to_search(answer: Answer, store: Store) -> Answer:
    if has_papers(store):
        note = "No claim has been found in the stored papers. Run `kgctl ingest` to finish or add to them."
        return _refused(answer, NoAnswer.NO_SUCH_CLAIM, note)
    note = f"Nothing has been ingested into {store.home} yet. Run `kgctl ingest --year 2021`."
    return _refused(answer, NoAnswer.NOTHING_INGESTED, note)


def not_understood(answer: Answer) -> Answer:
    return _refused(
        answer, NoAnswer.NOT_UNDERSTOOD, "The question names no effect, task or method.", [_EXAMPLE]
    )


def filtered_out(answer: Answer, papers: int) -> Answer:
    match = "1 paper matches" if papers == 1 else f"{papers:,} papers match"
    return _refused(answer, NoAnswer.FILTERED_OUT, f"{match} the question, but none passes the filters.")


def unknown_task(answer: Answer, text: str, tasks: TaskNames) -> Answer:
    suggestions = [_question(answer.query.effect, task) for task in tasks.near(text)]
    note = f"Unknown task: nothing in the graph matches “{text}”. `kgctl tasks` lists the tasks."
    return _refused(answer, NoAnswer.UNKNOWN_TASK, note, suggestions)


def unknown_subject(answer: Answer, text: str, tasks: TaskNames) -> Answer:
    suggestions = [_question(None, task) for task in tasks.near(text)] or [_EXAMPLE]
    note = f"“{text}” matches no task, effect or paper in the graph."
    return _refused(answer, NoAnswer.NOT_UNDERSTOOD, note, suggestions)


def unknown_operation(answer: Answer) -> Answer:
    note = f"No claim in the graph has an operation like “{answer.query.operation}”."
    return _refused(answer, NoAnswer.UNKNOWN_OPERATION, note)


def _usual_effects(table: Table, in_task: Mask) -> list[str]:
    improved = in_task & (table.claims["outcome"] == OUTCOMES[Outcome.BETTER])
    counts = np.bincount(table.metrics.codes[improved], minlength=len(table.metrics.names))
    used = sorted((-counts[code], table.metrics.names[code]) for code in np.flatnonzero(counts))
    return [name for _, name in used if name_metric(name).aspect is not Aspect.GENERIC][:2]


def no_such_claim(
    answer: Answer,
    reading: Reading,
    table: Table,
    in_task: Mask | None,
    effects: EffectNames,
    tasks: TaskNames,
) -> Answer:
    query, metric = answer.query, reading.metric
    if metric and not metric.is_known and not answer.metrics:
        note = f"Unknown effect: no claim in the graph is about “{query.effect}”."
        suggestions = [_question(effect, query.task) for effect in effects.near(metric.name)]
        if not suggestions and in_task is not None:
            suggestions = [_question(effect, query.task) for effect in _usual_effects(table, in_task)]
        return _refused(answer, NoAnswer.UNKNOWN_EFFECT, note, suggestions)
    if in_task is not None and not in_task.any():
        wider = filter(tasks.has_papers, load_hierarchy().ancestors(reading.tasks[0]))
        others = list(dict.fromkeys([*wider, *tasks.near(reading.tasks[0])]))[:3]
        note = f"No paper in the graph makes a claim about {query.task}."
        return _refused(
            answer, NoAnswer.NO_SUCH_CLAIM, note, [_question(query.effect, task) for task in others]
        )
    suggestions = []
    if in_task is not None:
        suggestions = [
            _question(each, query.task) for each in _usual_effects(table, in_task) if each != query.effect
        ]
    if answer.metrics and (query.task or query.qualifiers or query.operation):
        suggestions.append(_question(query.effect, None))
    return _refused(answer, NoAnswer.NO_SUCH_CLAIM, "No paper in the graph makes such a claim.", suggestions)
