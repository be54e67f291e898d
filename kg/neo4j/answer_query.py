"""A question's search as a Cypher query, ready to paste into Neo4j Browser."""

from collections.abc import Sequence

from kg.metrics import Aspect, name_metric
from kg.records import Direction, Outcome

_ESCAPES = {"\\": "\\\\", "'": "\\'", "\n": "\\n", "\t": "\\t"}
_RETURN = """RETURN operation.name AS operation, effect.name AS metric, m.direction AS direction,
       m.outcome AS outcome, m.amount AS amount, m.amount_kind AS amount_kind, m.evidence AS evidence,
       paper.title AS title, paper.year AS year, paper.url AS url, m.id AS mechanism,
       m.definition AS definition, [(m)-[:USES]->(used:Method) | used.name] AS methods,
       [(m)-[:ON_DATASET]->(dataset:Dataset) | dataset.name] AS datasets,
       [(m)-[:COMPARED_WITH]->(rival:Method) | rival.name] AS baselines"""


def _escape(character: str) -> str:
    if character.isprintable():
        return _ESCAPES.get(character, character)
    units = character.encode("utf-16-be", "replace").hex(" ", 2).split()
    return _ESCAPES.get(character) or "".join(f"\\u{unit}" for unit in units)


def literal(value: str | Sequence[str]) -> str:
    """A value as a Cypher literal. A pasted query has no parameters, so values are quoted, only here."""
    if isinstance(value, str):
        return f"'{''.join(map(_escape, value))}'"
    return f"[{', '.join(map(literal, value))}]"


def _outcome_condition(
    outcome: Outcome | None, movement: Direction | None, *, of_a_metric: bool
) -> str | None:
    """As in `ask`, the outcome `better` also admits claims of unknown outcome that don't go the other way."""
    if outcome is Outcome.BETTER:
        fitting = [Direction.OTHER, movement] if movement and of_a_metric else [Direction.OTHER]
        return f"(m.outcome = 'better' OR m.outcome = 'unknown' AND m.direction IN {literal(fitting)})"
    if outcome:
        return f"m.outcome = {literal(outcome)}"
    return movement and f"m.direction = {literal(movement)}"


def _links_to(link: str, method: str) -> str:
    return f"EXISTS {{ (m)-[:{link}]->()-[:KIND_OF*0..]->(:Method {{name: {literal(method)}}}) }}"


def _order(metrics: Sequence[str]) -> str:
    """Claims about mere "performance" outnumber those that name the metric, and would bury them."""
    vague = [name for name in metrics if name_metric(name).aspect is Aspect.GENERIC]
    named_first = f"metric IN {literal(vague)}, " if 0 < len(vague) < len(metrics) else ""
    return f"ORDER BY m.outcome = 'unknown', {named_first}m.confidence DESC, mechanism"


def answer_cypher(
    *,
    metrics: Sequence[str] = (),
    tasks: Sequence[str] = (),
    direction: Direction | None = None,
    outcome: Outcome | None = None,
    movement: Direction | None = None,
    mechanism_ids: Sequence[str] = (),
    years: tuple[int, int] | None = None,
    venue: str | None = None,
    min_confidence: float = 0.0,
    has_amount: bool = False,
    collection: str | None = None,
    outside_collection: str | None = None,
    method: str | None = None,
    baseline: str | None = None,
) -> str:
    """A query for every mechanism that meets all the conditions. An empty list leaves its slot open.

    Names are exact, and `tasks` already includes subtasks. `method` and `baseline` match descendants too.
    What was matched by words or meaning can only be given as `mechanism_ids`.
    """
    conditions = [
        metrics and f"effect.name IN {literal(metrics)}",
        tasks and f"EXISTS {{ (m)-[:FOR_TASK]->(task:Task) WHERE task.name IN {literal(tasks)} }}",
        mechanism_ids and f"m.id IN {literal(mechanism_ids)}",
        direction and f"m.direction = {literal(direction)}",
        _outcome_condition(outcome, movement, of_a_metric=bool(metrics)),
        years and f"{years[0]:d} <= paper.year <= {years[1]:d}",
        venue and f"{literal(venue.strip().lower())} IN [venue IN paper.venues | toLower(venue)]",
        min_confidence and f"m.confidence >= {float(min_confidence)}",
        has_amount and "m.amount IS NOT NULL",
        collection and f"{literal(collection)} IN paper.collections",
        outside_collection and f"NOT {literal(outside_collection)} IN paper.collections",
        method and _links_to("USES", method),
        baseline and _links_to("COMPARED_WITH", baseline),
    ]
    lines = [
        "MATCH (paper:Paper)-[:REPORTS]->(m:Mechanism)-[:EFFECT]->(effect:Effect),",
        "      (m)-[:OPERATION]->(operation:Operation)",
        *(f"{'  AND' if index else 'WHERE'} {each}" for index, each in enumerate(filter(None, conditions))),
        _RETURN,
        _order(metrics),
    ]
    return "\n".join(lines)
