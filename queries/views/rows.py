"""Claims as flat rows, for a DataFrame."""

from collections.abc import Sequence
from enum import Enum

from kg.records import Mechanism, Paper
from kg.serialise import AMOUNT_COLUMNS, EVENT_SPANS, Json, amount_columns
from kg.text.sentences import evidence
from queries.index.building import definition_of
from queries.records import Answer

_SPANS = ("operation", "effect", *EVENT_SPANS)
_LABELS = ("metric", "direction", "outcome")
_LINKS = ("methods", "datasets", "baselines")
_CLAIM_COLUMNS = (
    "claim_id",
    *_SPANS,
    "definition",
    *_LABELS,
    *_LINKS,
    "confidence",
    *AMOUNT_COLUMNS,
    "tasks",
)


def _paper_columns(paper: Paper) -> Json:
    return {
        "paper_id": paper.id,
        "title": paper.title,
        "year": paper.year,
        "venues": list(paper.venues),
        "url": paper.url,
    }


def claim_row(paper: Paper, mechanism: Mechanism, tasks: Sequence[str]) -> Json:
    amount = amount_columns(paper.abstract, mechanism)
    return {
        **_paper_columns(paper),
        "claim_id": mechanism.id,
        **{name: (span := getattr(mechanism, name)) and span.text for name in _SPANS},
        "definition": definition_of(paper, mechanism),
        **{name: str(getattr(mechanism, name)) for name in _LABELS},
        **{name: list(getattr(mechanism, name)) for name in _LINKS},
        "confidence": mechanism.confidence,
        **{name: each.value if isinstance(each, Enum) else each for name, each in amount.items()},
        "tasks": list(tasks),
        "evidence": evidence(paper.abstract, mechanism),
    }


def answer_rows(answer: Answer) -> list[Json]:
    """Every row has the same keys. A related paper's row has None for those of a claim."""
    hits = [
        {"kind": "hit", "score": hit.score}
        | claim_row(hit.paper, hit.mechanism, hit.tasks)
        | {"costs": {cost.metric: cost.verdict.value for cost in hit.costs}}
        for hit in answer.hits
    ]
    related = [
        {"kind": "related", "score": each.score}
        | _paper_columns(each.paper)
        | dict.fromkeys(_CLAIM_COLUMNS)
        | {"evidence": each.evidence, "costs": None}
        for each in answer.related
    ]
    return hits + related
