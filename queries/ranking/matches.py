"""Ordering the claims and papers that answer a query.

A score blends the paper's relevance by words and meaning with the claim's fit: the product of its weights for
the slots, its merit, its costs and its paper's prior. Repeats of a paper or method are then moved down. Some
claims form a tier above the rest, such as gains above plain scores.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kg.records import Outcome
from queries.index.columns import Mask, Rows, Weights
from queries.index.table import OUTCOMES, Table
from queries.matching.candidates import QueryCandidates
from queries.matching.constraints import KeptMetric
from queries.matching.slots import SlotFit, mentioning
from queries.matching.text import specificity
from queries.question import Reading
from queries.ranking.priors import priors
from queries.ranking.variety import are_later_versions, earlier_uses
from queries.records import OutcomeCounts

Scores = NDArray[np.float64]

# The weight of slot fit against text relevance. It falls as the question's other words get more specific.
_SLOTS_SAY_ALL, _SLOTS_SAY_LITTLE = 0.7, 0.05
_SPECIFIC = 0.8  # see `specificity`
_WITHOUT_A_CLAIM = 0.2  # the fit of a related paper on the task
_COST_NOT_STATED = 0.85
_FOR_ANOTHER_EFFECT = 0.2  # how far the effect's weight scales the whole score, however specific the words
_SILENT_ON_THE_EFFECT = 0.9  # for a related paper
_VARIED = 200  # papers; a fixed number, so that a longer limit only adds to the end
_METHOD_AGAIN, _MOST_USES, _ANOTHER_VERSION = 0.03, 3, 0.5
_PLACES, _RELATED_BESIDE_HITS = 10, 5


@dataclass(frozen=True, slots=True, kw_only=True)
class Matches:
    """Everything that answers a query, with no limit. Claims and papers are rows of `table`."""

    table: Table
    reading: Reading
    metrics: tuple[str, ...]  # the names searched, best first
    kept: tuple[KeptMetric, ...]
    claims: Rows  # every fitting claim, best first
    best: Rows  # each paper's first among them
    scores: Scores  # of `best`, falling
    related: Rows  # the papers on topic that have no fitting claim, best first
    paper_scores: Scores  # for every paper of the table, without tiers; 0 if it does not answer
    ignored: tuple[str, ...]
    in_another_unit: int  # see `QueryCandidates`

    @property
    def papers(self) -> Rows:
        """The papers of `best`."""
        return self.table.papers[self.best]

    @property
    def outcomes(self) -> OutcomeCounts:
        papers, outcomes = self.table.papers[self.claims], self.table.claims["outcome"][self.claims]
        counts = {each.value: np.bincount(papers[outcomes == OUTCOMES[each]]) for each in Outcome}
        return OutcomeCounts(**{name: int(np.count_nonzero(found)) for name, found in counts.items()})

    def deserving_a_place(self, limit: int) -> Rows:
        """The papers to list as related: those that score in the top ten, but have no fitting claim."""
        shown = self.papers[:limit]
        places = _PLACES if len(self.best) >= _PLACES else limit
        rivals = np.concatenate([self.papers[:places], self.related[:places]])
        first = rivals[np.argsort(-self.paper_scores[rivals], kind="stable")][: min(places, limit)]
        return first[~np.isin(first, self.papers)][: max(_RELATED_BESIDE_HITS, limit - len(shown))]


def _best_first(table: Table, papers: Rows, scores: Scores, tie_breaks: NDArray[np.integer]) -> Rows:
    """Sort by score, then year, then a hash, so that ties don't depend on the order of ingest."""
    keys = np.rint(scores * 10_000).astype(np.int64) << 48 | table.years[papers] << 32
    return np.argsort(-(keys | tie_breaks.astype(np.int64) & 0xFFFFFFFF), kind="stable")


def _claim_fit(table: Table, fit: SlotFit, kept: tuple[KeptMetric, ...], rows: Rows) -> Weights:
    papers = table.papers[rows]
    weights: Weights = fit.task[papers] * table.claims["merit"][rows]
    weights *= fit.effect[rows] * fit.operation[rows] * fit.outcome[rows]
    for metric in kept:
        weights[~(metric.kept | metric.lost)[papers]] *= _COST_NOT_STATED
    return weights


def _tiers(table: Table, fit: SlotFit, kept: tuple[KeptMetric, ...], rows: Rows) -> list[Mask]:
    """Conditions that put a claim above all that fail them, the weakest first."""
    tiers = [] if fit.leading is None else [fit.leading[rows]]
    if kept:
        tiers.append(np.all([each.lost[table.papers[rows]] == each.is_conceded for each in kept], axis=0))
    return tiers


def _in_order(table: Table, rows: Rows, plain: Scores, tiers: list[Mask]) -> tuple[Scores, Rows, Rows]:
    """The claims' scores with their tiers, the claims' order, and in it each paper's first."""
    scores, papers = plain, table.papers[rows]
    for leading in tiers:
        scores = 0.51 * leading + 0.49 * scores
    order = _best_first(table, papers, scores, table.claims["tie_break"][rows])
    return scores, order, order[np.sort(np.unique(papers[order], return_index=True)[1])]


def _variety(table: Table, reading: Reading, share: float, claims: Rows, related: Rows) -> Scores:
    """A weight for every paper, given the best claims and related papers in order."""
    weights, query = np.ones(len(table.paper_ids)), reading.query
    if not (query.operation or query.filters.method or reading.sides):
        uses = np.minimum(earlier_uses(table, claims), _MOST_USES)
        weights[table.papers[claims]] = 1 - share * _METHOD_AGAIN * uses
    papers = np.concatenate([table.papers[claims], related])
    weights[papers[are_later_versions(table, papers)]] = _ANOTHER_VERSION
    return weights


def rank(
    table: Table, reading: Reading, fit: SlotFit, kept: tuple[KeptMetric, ...], found: QueryCandidates
) -> Matches:
    unslotted = specificity(table, (*reading.query.qualifiers, *reading.sides))
    share = float(np.interp(unslotted, (0, _SPECIFIC), (_SLOTS_SAY_ALL, _SLOTS_SAY_LITTLE)))
    by_text = (1 - share) * found.relevance.astype(np.float64)

    rows, related = np.flatnonzero(found.claims), np.flatnonzero(found.related)
    papers, tiers = table.papers[rows], _tiers(table, fit, kept, rows)
    prior = priors(table, reading, np.flatnonzero(table.papers_with(found.claims)))
    plain = by_text[papers] + share * prior[papers] * _claim_fit(table, fit, kept, rows)
    paper_scores = np.zeros(len(table.paper_ids))
    paper_scores[related] = by_text[related] + share * _WITHOUT_A_CLAIM * fit.task[related]
    if reading.metric:
        plain *= 1 - _FOR_ANOTHER_EFFECT * (1 - fit.effect[rows])
        paper_scores[~mentioning(table, reading.query.effect)] *= _SILENT_ON_THE_EFFECT

    def related_in_order() -> Rows:
        return related[_best_first(table, related, paper_scores[related], table.text_hashes[related])]

    _, _, best = _in_order(table, rows, plain, tiers)
    variety = _variety(table, reading, share, rows[best[:_VARIED]], related_in_order()[:_VARIED])
    plain *= variety[papers]
    paper_scores *= variety
    scores, order, best = _in_order(table, rows, plain, tiers)
    paper_scores[papers[best]] = plain[best]
    return Matches(
        table=table,
        reading=reading,
        metrics=fit.metrics,
        kept=kept,
        claims=rows[order],
        best=rows[best],
        scores=np.rint(scores[best] * 10_000) / 10_000,
        related=related_in_order(),
        paper_scores=paper_scores,
        ignored=found.ignored,
        in_another_unit=found.in_another_unit,
    )
