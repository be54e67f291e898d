"""Scoring claims against a query, and choosing each paper's best.

A claim's match is the product of its weights for the task, the effect, the operation and the qualifiers,
and of its merit. A weight of 0 rules it out.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kg.hierarchy import load_hierarchy
from kg.metrics import Aspect
from kg.records import Direction, Outcome
from queries.index import Index
from queries.index.columns import Mask, Rows, Weights
from queries.index.embedding import embed_query
from queries.index.table import DIRECTIONS, IN_TITLE, OUTCOMES, Table
from queries.matching.phrases import phrase_levels, prominence, word_levels, wordings
from queries.question import Reading
from queries.records import Query

_SHORTLIST = 200  # papers whose titles are compared with the question
_ENOUGH = 20  # with fewer matches by words, embeddings look for more
_SAME_OPERATION, _SAME_TOPIC = 0.68, 0.58  # cosines
_WITHOUT_QUALIFIER = 0.5
_TITLE_SHARE = 0.12
_WHEN_OPEN = {Outcome.BETTER: 1.0, Outcome.WORSE: 0.92, Outcome.PRESERVED: 0.9, Outcome.UNKNOWN: 0.85}


@dataclass(frozen=True, slots=True)
class Ranking:
    rows: Rows  # one claim a paper, best first
    scores: NDArray[np.float64]
    papers: int


def operation_weights(index: Index, operation: str) -> Weights:
    table = index.table
    claims, papers, phrases = len(table.mechanism_ids), len(table.paper_ids), wordings(operation)
    named = np.array([0, 0, 0.92, 1], np.float32).take(phrase_levels(table.operation_words, claims, phrases))
    scattered = np.array([0, 0, 0.75, 0.8], np.float32).take(
        word_levels(table.operation_words, claims, operation)
    )
    in_title = phrase_levels(table.words, papers, phrases) == IN_TITLE
    filed = table.labels.levels(f"task {load_hierarchy().resolve(operation)}", papers) > 0
    about = np.maximum(in_title * np.float32(0.78), filed * np.float32(0.6)).take(table.papers)
    weights: Weights = np.maximum.reduce([named, scattered, about])
    if phrases and np.count_nonzero(weights) < _ENOUGH:
        alike = index.operations.nearest(embed_query(operation), _SAME_OPERATION)
        weights = np.maximum(
            weights, table.descriptions.weights({text: 0.8 * cosine for text, cosine in alike})
        )
    return weights


def _topic_weights(index: Index, reading: Reading, found: list[Weights]) -> Weights:
    """Papers that name every topic or, if those are few, whose titles mean the same."""
    table, query = index.table, reading.query
    weights: Weights = np.mean(found, axis=0) * np.all(found, axis=0)
    if not (query.effect or query.task or query.operation):
        weights[weights < 0.6] = 0  # one passing mention is not an answer
    if np.count_nonzero(weights) < _ENOUGH:
        alike = dict(index.titles.nearest(embed_query(" ".join(reading.topics)), _SAME_TOPIC))
        if alike:
            weights = np.maximum(
                weights, np.array([alike.get(title, 0) for title in table.titles], np.float32)
            )
    return weights


def qualifier_weights(index: Index, reading: Reading) -> Weights:
    """For each paper: 0 if it misses a topic, else higher the more plainly it names the qualifiers."""
    found = {phrase: prominence(index.table, phrase) for phrase in reading.query.qualifiers}
    weights = np.ones(len(index.table.paper_ids), np.float32)
    if reading.topics:
        topic = _topic_weights(
            index, reading, [found.pop(phrase) for phrase in dict.fromkeys(reading.topics)]
        )
        weights *= (topic > 0) * (0.3 + 0.7 * topic)
    if preferred := [each for each in found.values() if each.any()]:
        weights *= _WITHOUT_QUALIFIER + (1 - _WITHOUT_QUALIFIER) * np.mean(preferred, axis=0)
    return weights


def with_direction(table: Table, query: Query) -> tuple[Mask, Mask | None]:
    """The claims that go the way asked, and those to list after them because they state no change."""
    directions, outcomes = table.claims["direction"], table.claims["outcome"]
    wanted = np.ones(len(directions), bool)
    if query.direction:
        wanted &= directions == DIRECTIONS[query.direction]
    unknown = outcomes == OUTCOMES[Outcome.UNKNOWN]
    if query.outcome is Outcome.BETTER:
        fitting = directions == DIRECTIONS[Direction.OTHER]
        if query.movement and query.effect:
            fitting |= directions == DIRECTIONS[query.movement]
        return wanted & (outcomes == OUTCOMES[Outcome.BETTER]), wanted & unknown & fitting
    if query.outcome:
        wanted &= outcomes == OUTCOMES[query.outcome]
    elif query.movement:
        wanted &= directions == DIRECTIONS[query.movement]
    return wanted, None


def _title_fit(index: Index, reading: Reading, papers: Rows) -> NDArray[np.float64]:
    """From 0 to 1, how far each paper is about the question, and not only touches on it."""
    query, metric = reading.query, reading.metric
    effect = metric.name if metric and metric.aspect in (Aspect.EFFICIENCY, Aspect.PROPERTY) else None
    subject = " ".join(filter(None, [query.operation, effect, *query.qualifiers, *reading.tasks[:1]]))
    if not subject:
        return np.ones(len(papers))
    titles = index.titles.of([index.table.titles[row] for row in papers.tolist()])
    # In coarse steps, so that papers that match alike tie and the newer comes first.
    fit: NDArray[np.float64] = np.clip((titles.astype(np.float64) @ embed_query(subject) - 0.25) / 0.4, 0, 1)
    return np.round(fit * 4) / 4


def _order_keys(table: Table, rows: Rows, scores: NDArray[np.floating]) -> NDArray[np.int64]:
    """Greater is better: by score, then year, then a number that does not depend on the order of ingest."""
    hundredths = np.rint(scores * 100).astype(np.int64)
    keys: NDArray[np.int64] = (
        hundredths << 48 | table.years[table.papers[rows]] << 32 | table.claims["tie_break"][rows]
    )
    return keys


def rank(
    index: Index, reading: Reading, weights: Weights, wanted: Mask, after: Mask | None, count: int
) -> Ranking:
    table = index.table
    rows = np.flatnonzero((weights > 0) & (wanted if after is None else wanted | after))
    match = weights[rows].astype(np.float64)
    floor, share = np.zeros(len(rows)), 1.0
    if after is None:
        if not reading.query.direction:
            match *= np.array([_WHEN_OPEN[outcome] for outcome in OUTCOMES]).take(
                table.claims["outcome"][rows]
            )
    else:
        floor[wanted[rows]], share = 0.51, 0.49  # every claim of a change outranks every other

    keys = _order_keys(table, rows, floor + share * match * (1 - _TITLE_SHARE))
    papers = table.papers[rows]
    best = np.full(len(table.paper_ids), -1)
    np.maximum.at(best, papers, keys)
    chosen = np.flatnonzero(keys == best[papers])
    total = len(chosen)
    if total > (needed := max(count, _SHORTLIST)):
        chosen = chosen[np.argpartition(-keys[chosen], needed)[:needed]]
    chosen = chosen[np.argsort(-keys[chosen])]

    fit = np.zeros(len(chosen))
    if total:
        fit[:_SHORTLIST] = _title_fit(index, reading, papers[chosen[:_SHORTLIST]])
    scores = floor[chosen] + share * match[chosen] * (1 - _TITLE_SHARE * (1 - fit))
    order = np.argsort(-_order_keys(table, rows[chosen], scores))[:count]
    return Ranking(rows[chosen][order], np.rint(scores[order] * 100) / 100, total)
