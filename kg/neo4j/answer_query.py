"""The Cypher that finds what a question searched, ready to paste into the Browser."""

from collections.abc import Sequence

from kg.records import Direction, Outcome

_ESCAPES = {"\\": "\\\\", "'": "\\'", "\n": "\\n", "\t": "\\t"}
_RETURN = """RETURN operation.name AS operation, effect.name AS metric, m.direction AS direction,
       m.outcome AS outcome, m.amount AS amount, m.evidence AS evidence,
       paper.title AS title, paper.year AS year, paper.url AS url, m.id AS mechanism
ORDER BY m.outcome = 'unknown', m.confidence DESC, mechanism"""


def _escape(character: str) -> str:
    if character.isprintable():
        return _ESCAPES.get(character, character)
    units = character.encode("utf-16-be", "replace").hex(" ", 2).split()
    return _ESCAPES.get(character) or "".join(f"\\u{unit}" for unit in units)


def literal(value: str | Sequence[str]) -> str:
    """Text as Cypher. A pasted query has no parameters, so this is the one place that quotes values."""
    if isinstance(value, str):
        return f"'{''.join(map(_escape, value))}'"
    return f"[{', '.join(map(literal, value))}]"


def answer_cypher(
    *,
    metrics: Sequence[str] = (),
    tasks: Sequence[str] = (),
    operations: Sequence[str] = (),
    direction: Direction | None = None,
    outcome: Outcome | None = None,
    movement: Direction | None = None,
    mechanism_ids: Sequence[str] = (),
    years: tuple[int, int] | None = None,
    venue: str | None = None,
    dataset: str | None = None,
    min_confidence: float = 0.0,
    has_amount: bool = False,
    collection: str | None = None,
    outside_collection: str | None = None,
) -> str:
    """A query for every mechanism that meets all the conditions. An empty list leaves its slot open.

    Names are exact, and `tasks` already includes subtasks. As in `ask`, the outcome `better` also admits
    claims of unknown outcome. What was matched by words or meaning can only be given as `mechanism_ids`.
    """
    conditions = []
    if metrics:
        conditions.append(f"effect.name IN {literal(metrics)}")
    if tasks:
        conditions.append(f"EXISTS {{ (m)-[:FOR_TASK]->(task:Task) WHERE task.name IN {literal(tasks)} }}")
    if operations:
        conditions.append(f"operation.name IN {literal(operations)}")
    if direction:
        conditions.append(f"m.direction = {literal(direction)}")
    if outcome is Outcome.BETTER:
        fitting = literal([Direction.OTHER, movement] if movement and metrics else [Direction.OTHER])
        conditions.append(f"(m.outcome = 'better' OR m.outcome = 'unknown' AND m.direction IN {fitting})")
    elif outcome:
        conditions.append(f"m.outcome = {literal(outcome)}")
    elif movement:
        conditions.append(f"m.direction = {literal(movement)}")
    if mechanism_ids:
        conditions.append(f"m.id IN {literal(mechanism_ids)}")
    if years:
        conditions.append(f"{years[0]:d} <= paper.year <= {years[1]:d}")
    if venue:
        conditions.append(f"{literal(venue.strip().lower())} IN [venue IN paper.venues | toLower(venue)]")
    if dataset:
        conditions.append(f"toLower(m.dataset) CONTAINS toLower({literal(dataset)})")
    if min_confidence:
        conditions.append(f"m.confidence >= {float(min_confidence)}")
    if has_amount:
        conditions.append("m.amount IS NOT NULL")
    if collection:
        conditions.append(f"{literal(collection)} IN paper.collections")
    if outside_collection:
        conditions.append(f"NOT {literal(outside_collection)} IN paper.collections")
    lines = [
        "MATCH (paper:Paper)-[:REPORTS]->(m:Mechanism)-[:EFFECT]->(effect:Effect),",
        "      (m)-[:OPERATION]->(operation:Operation)",
        *(f"{'  AND' if index else 'WHERE'} {condition}" for index, condition in enumerate(conditions)),
        _RETURN,
    ]
    return "\n".join(lines)
