"""How well a claim is evidenced."""

from kg.records import Outcome
from queries.index.columns import Mask, Rows
from queries.index.table import OUTCOMES, Table
from queries.ranking.matches import Matches


def naming_the_metric(matches: Matches) -> Mask:
    return matches.table.metrics.weights(dict.fromkeys(matches.metrics, 1)) > 0


def evidence_strength(table: Table, names_the_metric: Mask, rows: Rows) -> Rows:
    """A sort key for claims: naming the metric counts most, then a known outcome, then an amount."""
    has_outcome = table.claims["outcome"][rows] != OUTCOMES[Outcome.UNKNOWN]
    has_number = table.amounts.codes[rows] != table.amounts.code_of.get("", -1)
    strength: Rows = 4 * names_the_metric[rows] + 2 * has_outcome + has_number
    return strength
