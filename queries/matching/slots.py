"""How well each paper and claim fits a query's slots. A weight of 0 is no fit."""

from dataclasses import dataclass

import numpy as np

from kg.records import Direction, Outcome
from queries.index.columns import Mask, Weights
from queries.index.table import DIRECTIONS, OUTCOMES, Table
from queries.matching.effects import EffectNames
from queries.matching.methods import against, operation_weights
from queries.matching.phrases import prominence
from queries.matching.tasks import TaskNames
from queries.question import Reading
from queries.question.languages import Language
from queries.records import Intent

_WHEN_OPEN = {Outcome.BETTER: 1.0, Outcome.WORSE: 0.92, Outcome.PRESERVED: 0.9, Outcome.UNKNOWN: 0.85}
_NOT_A_HARM = 0.25
_ONE_OF_SEVERAL = 0.8  # for a paper that moves only some of the effects asked for


@dataclass(frozen=True, slots=True, kw_only=True)
class SlotFit:
    task: Weights  # for each paper
    effect: Weights  # this and the next three: for each claim
    operation: Weights
    outcome: Weights
    leading: Mask | None  # claims to list before the others
    metrics: tuple[str, ...]  # the names searched, best first


def _effect_weights(
    table: Table, effects: EffectNames, reading: Reading, in_task: Mask | None
) -> tuple[tuple[str, ...], Weights]:
    if not reading.further_metrics:
        return effects.weights(reading.metric, in_task)
    found = [effects.weights(each, in_task) for each in (reading.metric, *reading.further_metrics) if each]
    moves_all = np.all([table.papers_with(weights > 0) for _, weights in found], axis=0)
    best = np.max([weights for _, weights in found], axis=0)
    names = dict.fromkeys(name for each, _ in found for name in each)
    return tuple(names), best * np.where(moves_all, np.float32(1), np.float32(_ONE_OF_SEVERAL))[table.papers]


def _outcome_weights(table: Table, reading: Reading) -> tuple[Weights, Mask | None]:
    query, directions, outcomes = reading.query, table.claims["direction"], table.claims["outcome"]
    weights = np.array([_WHEN_OPEN[outcome] for outcome in OUTCOMES], np.float32).take(outcomes)
    if query.direction:
        weights = (directions == DIRECTIONS[query.direction]).astype(np.float32)
    if query.outcome is None:
        return weights * (directions == DIRECTIONS[query.movement]) if query.movement else weights, None
    wanted = outcomes == OUTCOMES[query.outcome]
    if reading.intent is Intent.HARMS and query.operation:  # harms are shown among the method's other results
        return np.where(wanted, np.float32(1), weights * np.float32(_NOT_A_HARM)), wanted
    if query.outcome is not Outcome.BETTER:
        return weights * wanted, None
    unchanged = directions == DIRECTIONS[Direction.OTHER]
    if query.movement and query.effect:
        unchanged |= directions == DIRECTIONS[query.movement]
    return weights * (wanted | unchanged & (outcomes == OUTCOMES[Outcome.UNKNOWN])), wanted


def _comparing(table: Table, first: str, second: str) -> tuple[Weights, Mask]:
    """The claims about either side, and those that measure one against the other."""
    one, other = operation_weights(table, first), operation_weights(table, second)
    head_to_head = (one > 0) & against(table, second) | (other > 0) & against(table, first)
    return np.maximum(one, other), head_to_head


def fit_slots(table: Table, effects: EffectNames, tasks: TaskNames, reading: Reading) -> SlotFit:
    task = tasks.weights(reading.tasks) if reading.tasks else np.ones(len(table.paper_ids), np.float32)
    in_task = (task > 0).take(table.papers) if reading.tasks else None
    metrics, effect = _effect_weights(table, effects, reading, in_task)
    outcome, leading = _outcome_weights(table, reading)
    operation = np.ones(len(table.mechanism_ids), np.float32)
    if len(reading.sides) > 1:
        operation, leading = _comparing(table, *reading.sides[:2])
    elif reading.query.operation:
        operation = operation_weights(table, reading.query.operation)
    return SlotFit(
        task=task, effect=effect, operation=operation, outcome=outcome, leading=leading, metrics=metrics
    )


def mentioning(table: Table, *phrases: str | None, least: float = 0) -> Mask:
    """The papers that mention every phrase, with a prominence above `least`."""
    papers = np.ones(len(table.paper_ids), bool)
    for phrase in filter(None, phrases):
        papers &= prominence(table, phrase) > least
    return papers


def naming_language(table: Table, language: Language) -> Mask:
    """The papers that mention a language by any of its names."""
    papers: Mask = np.any([mentioning(table, name) for name in language], axis=0)
    return papers
