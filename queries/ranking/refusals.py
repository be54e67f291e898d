"""Why an answer has no hits, and what to ask instead. The notes suit a terminal and a page alike."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from rapidfuzz import fuzz, process

from kg.hierarchy import load_hierarchy
from kg.metrics import Aspect, name_metric
from kg.records import Outcome
from queries.index.columns import Mask
from queries.index.table import OUTCOMES, Table
from queries.matching.effects import EffectNames
from queries.matching.filtering import on_dataset
from queries.matching.methods import against, using
from queries.matching.tasks import TaskNames
from queries.question import Reading
from queries.records import Answer, Filters, NoAnswer

_EXAMPLE = "how to improve BLEU for machine translation"


def _question(effect: str | None, task: str | None) -> str:
    if effect is None:
        return f"how to improve {task}"
    verb = "reduce" if name_metric(effect).higher_is_better is False else "improve"
    return f"how to {verb} {effect}" + (f" for {task}" if task else "")


def _refused(answer: Answer, reason: NoAnswer, note: str, suggestions: list[str] | None = None) -> Answer:
    return replace(answer, reason=reason, notes=(*answer.notes, note), suggestions=tuple(suggestions or ()))


def nothing_ingested(answer: Answer) -> Answer:
    return _refused(answer, NoAnswer.NOTHING_INGESTED, "Nothing has been ingested yet.")


def not_understood(answer: Answer, tasks: TaskNames) -> Answer:
    if not (text := ", ".join(answer.query.qualifiers)):
        return _refused(
            answer, NoAnswer.NOT_UNDERSTOOD, "The question names no effect, task or method.", [_EXAMPLE]
        )
    suggestions = [_question(None, task) for task in tasks.near(text)] or [_EXAMPLE]
    note = f"“{text}” matches no task, effect or paper in the graph."
    return _refused(answer, NoAnswer.NOT_UNDERSTOOD, note, suggestions)


def unknown_names(table: Table, filters: Filters) -> Iterator[str]:
    """A sentence for each filter that no paper in the graph passes, with the nearest names that some do."""
    if (years := filters.years) and not ((table.years >= max(years[0], 1)) & (table.years <= years[1])).any():
        yield f"No paper in the graph has the year {filters.year}."
    venue = (filters.venue or "").strip().lower()
    unknown = {
        "venue": venue not in table.named("venue") and filters.venue,
        "dataset": filters.dataset and not on_dataset(table, filters.dataset).any() and filters.dataset,
        "method": filters.method and not using(table, filters.method).any() and filters.method,
        "baseline": filters.baseline and not against(table, filters.baseline).any() and filters.baseline,
    }
    for kind, text in unknown.items():
        if text:
            near = process.extract(
                text, table.named(kind), scorer=fuzz.ratio, processor=str.lower, limit=3, score_cutoff=60
            )
            guess = f" Did you mean {' or '.join(name for name, _, _ in near)}?" if near else ""
            yield f"No {'paper' if kind == 'venue' else 'claim'} has the {kind} “{text}”.{guess}"


def filtered_out(answer: Answer, table: Table, papers: int) -> Answer:
    match = "1 paper matches" if papers == 1 else f"{papers:,} papers match"
    note = f"{match} the question, but none has a claim that passes the filters."
    return _refused(
        answer, NoAnswer.FILTERED_OUT, " ".join([note, *unknown_names(table, answer.query.filters)])
    )


def unknown_task(answer: Answer, text: str, tasks: TaskNames) -> Answer:
    suggestions = [_question(answer.query.effect, task) for task in tasks.near(text)]
    note = f"Unknown task: nothing in the graph matches “{text}”."
    return _refused(answer, NoAnswer.UNKNOWN_TASK, note, suggestions)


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
    if answer.related:
        note = "No claim fits all of the question. These papers come closest."
        return _refused(answer, NoAnswer.NO_SUCH_CLAIM, note)
    if not table.mechanism_ids:
        return _refused(answer, NoAnswer.NO_SUCH_CLAIM, "No claim has been found in the stored papers.")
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
