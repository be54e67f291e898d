"""The comparison that a question asks for."""

from dataclasses import asdict
from typing import Any

from queries.analysis.surveys.compare import side_name
from queries.options import OPTIONS
from queries.records import Answer, Intent


def is_comparison(answer: Answer) -> bool:
    """False where both sides are one method, as in "BERT-base vs BERT-large"."""
    names = {side_name(each).lower() for each in answer.sides}
    return answer.intent is Intent.COMPARE and len(names) == len(answer.sides) > 0


def comparison_options(answer: Answer) -> dict[str, Any]:
    """The slots and filters of a question that compares, without those that name its sides."""
    query = answer.query
    slots = {"effect": query.effect, "direction": query.direction, "task": query.task}
    values = slots | asdict(query.filters) | asdict(query.constraints)
    if len(answer.sides) == 1:
        del values["baseline"]
    return {name: values[name] for name in OPTIONS if values.get(name)}
