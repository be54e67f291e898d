"""Ordering the claims and papers that answer a query.

A score blends the paper's relevance by words and meaning with the claim's fit: the product of its weights for
the slots, its merit and its costs. Some claims form a tier above the rest, such as gains above plain scores.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kg.records import Outcome
from queries.index.columns import Mask, Rows, Weights
from queries.index.table import OUTCOMES, Table
from queries.matching.candidates import QueryCandidates
from queries.matching.constraints import KeptMetric
from queries.matching.slots import SlotFit
from queries.matching.text import specificity
from queries.question import Reading
from queries.records import OutcomeCounts

Scores = NDArray[np.float64]

# The weight of slot fit against text relevance. It falls as the question's other words get more specific.
_SLOTS_SAY_ALL, _SLOTS_SAY_LITTLE = 0.7, 0.05
_SPECIFIC = 0.8  # see `specificity`
_WITHOUT_A_CLAIM = 0.2  # the fit of a related paper on the task
_COST_NOT_STATED = 0.85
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


def rank(
    table: Table, reading: Reading, fit: SlotFit, kept: tuple[KeptMetric, ...], found: QueryCandidates
) -> Matches:
    unslotted = specificity(table, (*reading.query.qualifiers, *reading.sides))
    share = float(np.interp(unslotted, (0, _SPECIFIC), (_SLOTS_SAY_ALL, _SLOTS_SAY_LITTLE)))
    by_text = (1 - share) * found.relevance.astype(np.float64)

    rows = np.flatnonzero(found.claims)
    papers = table.papers[rows]
    plain = by_text[papers] + share * _claim_fit(table, fit, kept, rows)
    scores = plain
    for leading in _tiers(table, fit, kept, rows):
        scores = 0.51 * leading + 0.49 * scores
    order = _best_first(table, papers, scores, table.claims["tie_break"][rows])
    best = order[np.sort(np.unique(papers[order], return_index=True)[1])]

    related = np.flatnonzero(found.related)
    paper_scores = np.zeros(len(table.paper_ids))
    paper_scores[papers[best]] = plain[best]
    paper_scores[related] = by_text[related] + share * _WITHOUT_A_CLAIM * fit.task[related]
    return Matches(
        table=table,
        reading=reading,
        metrics=fit.metrics,
        kept=kept,
        claims=rows[order],
        best=rows[best],
        scores=np.rint(scores[best] * 10_000) / 10_000,
        related=related[_best_first(table, related, paper_scores[related], table.text_hashes[related])],
        paper_scores=paper_scores,
        ignored=found.ignored,
    )
