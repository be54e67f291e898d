"""How well a claim is evidenced, and how plainly it is on a survey's topic."""

import numpy as np

from kg.entities import method_named
from kg.hierarchy import load_hierarchy
from kg.records import Outcome
from kg.text.terms import stems
from queries.index.columns import Mask, Rows
from queries.index.table import IN_DEFINITION, IN_TITLE, OUTCOMES, Table
from queries.matching.methods import using
from queries.matching.phrases import phrase_rows
from queries.matching.slots import mentioning
from queries.matching.tasks import with_subtasks
from queries.ranking.matches import Matches


def naming_the_metric(matches: Matches) -> Mask:
    return matches.table.metrics.weights(dict.fromkeys(matches.metrics, 1)) > 0


def _on_the_metric_itself(matches: Matches) -> Mask:
    """The claims on the topic's metric or a narrower one, as opposed to a kindred one."""
    table, reading = matches.table, matches.reading
    asked = {each.name for each in (reading.metric, *reading.further_metrics) if each}
    own = (name for name in matches.metrics if asked & {name, *table.metric_records[name].broader})
    return table.metrics.weights(dict.fromkeys(own, 1)) > 0


def _naming_a_task(table: Table, tasks: tuple[str, ...]) -> Mask:
    """The claims whose title or operation names a task. The abstract's level includes the task labels."""
    papers, claims = np.zeros(len(table.paper_ids), bool), np.zeros(len(table.mechanism_ids), bool)
    for task in with_subtasks(tasks):
        for words in map(stems, (task, *load_hierarchy().aliases(task))):
            papers[phrase_rows(table.words, words, IN_TITLE)] = True
            claims[phrase_rows(table.operation_words, words, IN_DEFINITION)] = True
    claims |= papers[table.papers]
    return claims


def _plainly_on_topic(matches: Matches) -> Mask:
    """The claims that use the topic's method, in papers that name its task and have its other words.

    The others are there by the classifier's label, by meaning or by a mention, and are more often strays.
    """
    table, query = matches.table, matches.reading.query
    claims: Mask = mentioning(table, *query.qualifiers)[table.papers]
    if matches.reading.tasks:
        claims &= _naming_a_task(table, matches.reading.tasks)
    if query.operation and method_named(query.operation):
        claims &= using(table, query.operation)
    return claims


def evidence_strength(table: Table, names_the_metric: Mask, rows: Rows) -> Rows:
    """A sort key for claims: naming the metric counts most, then a known outcome, then an amount."""
    has_outcome = table.claims["outcome"][rows] != OUTCOMES[Outcome.UNKNOWN]
    has_number = table.amounts.codes[rows] != table.amounts.code_of.get("", -1)
    strength: Rows = 4 * names_the_metric[rows] + 2 * has_outcome + has_number
    return strength


def topicality(matches: Matches) -> Rows:
    """A sort key for every claim: the metric itself counts most, then a kindred one, then the topic."""
    key: Rows = (
        4 * _on_the_metric_itself(matches) + 2 * naming_the_metric(matches) + _plainly_on_topic(matches)
    )
    return key
