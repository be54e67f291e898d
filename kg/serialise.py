"""Records as JSON: the published form, and the compact form that stores and label files keep."""

from collections.abc import Mapping
from typing import Any

from kg.amounts import Amount, read_amount
from kg.records import Claim, Direction, Extraction, Mechanism, Outcome, Span

Json = dict[str, Any]

EVENT_SPANS = ("trigger", "amount", "baseline", "dataset")
OPTIONAL_SPANS = (*EVENT_SPANS, "definition")
SPANS = ("operation", "effect", *OPTIONAL_SPANS)
_AMOUNT_KEYS = ("value", "numbers", "shape", "unit", "bound", "kind", "scale")
AMOUNT_COLUMNS = tuple(f"amount_{key}" for key in _AMOUNT_KEYS)


def span_json(span: Span | None) -> Json | None:
    return {"text": span.text, "start": span.start, "end": span.end} if span else None


def amount_json(amount: Amount | None) -> Json | None:
    if amount is None:
        return None
    return {name: getattr(amount, name) for name in _AMOUNT_KEYS} | {"numbers": list(amount.numbers)}


def amount_columns(abstract: str, claim: Claim) -> Json:
    """The parsed amount as flat values, for tables and graphs. Every key is always there."""
    parsed = amount_json(read_amount(abstract, claim)) or {}
    return dict(zip(AMOUNT_COLUMNS, map(parsed.get, _AMOUNT_KEYS), strict=True))


def mechanism_json(abstract: str, mechanism: Mechanism) -> Json:
    return {
        "id": mechanism.id,
        "operation": span_json(mechanism.operation),
        "effect": span_json(mechanism.effect),
        "direction": mechanism.direction.value,
        "confidence": mechanism.confidence,
        "metric": mechanism.metric,
        "outcome": mechanism.outcome.value,
        **{name: span_json(getattr(mechanism, name)) for name in EVENT_SPANS},
        "definition": mechanism.definition and mechanism.definition.text,
        "methods": list(mechanism.methods),
        "datasets": list(mechanism.datasets),
        "baselines": list(mechanism.baselines),
        "parsed_amount": amount_json(read_amount(abstract, mechanism)),
    }


def extraction_json(extraction: Extraction) -> Json:
    """One line of `kgctl extract` or `kgctl export`."""
    paper = extraction.paper
    return {
        "id": paper.id,
        "title": paper.title,
        "abstract": paper.abstract,
        "year": paper.year,
        "url": paper.url,
        "tasks": [{"name": task.name, "score": task.score} for task in extraction.tasks],
        "mechanisms": [mechanism_json(paper.abstract, mechanism) for mechanism in extraction.mechanisms],
    }


def claim_offsets(claim: Claim) -> Json:
    """A claim without any of its abstract's text."""
    spans = {name: [span.start, span.end] for name in SPANS if (span := getattr(claim, name))}
    confidence = {} if claim.confidence == 1 else {"confidence": claim.confidence}
    outcome = {"outcome": claim.stated_outcome.value} if claim.stated_outcome else {}
    return {"direction": claim.direction.value, **outcome, **spans, **confidence}


def claim_from_offsets(abstract: str, offsets: Mapping[str, Any]) -> Claim:
    return Claim(
        direction=Direction(offsets["direction"]),
        confidence=offsets.get("confidence", 1.0),
        stated_outcome=Outcome(offsets["outcome"]) if offsets.get("outcome") else None,
        **{name: Span.of(abstract, *offsets[name]) for name in SPANS if offsets.get(name)},
    )
