"""What to prefer among papers that fit a question equally well: the recent, and those no narrower than it."""

import numpy as np

from kg.text.terms import stems
from queries.index.columns import Rows, Weights
from queries.index.table import IN_TITLE, Table
from queries.matching.phrases import phrase_rows
from queries.question import Reading
from queries.question.languages import language_names, languages_in

_MOST_FOR_AGE, _HALF_LIFE = 0.16, 6  # a share of the fit, and years
_PRESENT = 90  # the percentile of the papers' years from which age counts; the newest may be a mistyped date
_ON_ONE_LANGUAGE = 0.93


def _recency(years: Rows) -> Weights:
    """Age is relative to the other matches, so an old topic or an early year filter has its own present."""
    if not len(known := years[years > 0]):
        return np.ones(len(years), np.float32)
    ages = np.maximum(np.percentile(known, _PRESENT) - np.where(years > 0, years, np.median(known)), 0)
    weights: Weights = (1 - _MOST_FOR_AGE * (1 - 0.5 ** (ages / _HALF_LIFE))).astype(np.float32)
    return weights


def priors(table: Table, reading: Reading, papers: Rows) -> Weights:
    """A weight of at most 1 for every paper of the table. `papers` are those that match."""
    weights = np.ones(len(table.paper_ids), np.float32)
    if not languages_in(reading.query.qualifiers):
        for name in language_names():
            weights[phrase_rows(table.words, stems(name), IN_TITLE)] = _ON_ONE_LANGUAGE
    weights[papers] *= _recency(table.years[papers])
    return weights
