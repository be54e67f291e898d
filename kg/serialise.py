"""Records as JSON. Stores, logs, labels and exports all read and write claims through this module."""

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
        "mechanisms": [
            mechanism_json(paper.abstract, mechanism)
            | {"definition_span": span_json(mechanism.definition), "stated_outcome": mechanism.stated_outcome}
            for mechanism in extraction.mechanisms
        ],
    }


def claim_json(claim: Claim) -> Json:
    """A claim with its spans' text, which can be read without the abstract."""
    spans = {name: span_json(span) for name in SPANS if (span := getattr(claim, name))}
    outcome = {"outcome": claim.stated_outcome.value} if claim.stated_outcome else {}
    return {"direction": claim.direction.value, **outcome, **spans, "confidence": claim.confidence}


def claim_offsets(claim: Claim) -> Json:
    """The compact form of `claim_json`, without any of the abstract's text."""
    record = claim_json(claim)
    if claim.confidence == 1:
        del record["confidence"]
    return {key: [part["start"], part["end"]] if key in SPANS else part for key, part in record.items()}


def _span_from_json(given: Any, abstract: str | None) -> Span:
    if abstract is None:
        return Span(given["text"], given["start"], given["end"])
    if isinstance(given, str):
        if given not in abstract:
            raise ValueError(f"{given!r} is not in the abstract")
        return Span(given, abstract.index(given), abstract.index(given) + len(given))
    if not isinstance(given, Mapping):
        return Span.of(abstract, *given)
    span = Span.of(abstract, given["start"], given["end"])
    if span.text != given.get("text", span.text):
        raise ValueError(f"the offsets of {given['text']!r} point at {span.text!r}")
    return span


def claim_from_json(record: Mapping[str, Any], abstract: str | None = None) -> Claim:
    """Read a claim in any form that this module writes.

    With the abstract, spans are checked against it, and one may also be bare text (its first occurrence).
    """
    given = {**record, "definition": record.get("definition_span") or record.get("definition")}
    return Claim(
        direction=Direction(given["direction"]),
        confidence=float(given.get("confidence", 1.0)),
        stated_outcome=Outcome(given["outcome"]) if given.get("outcome") else None,
        operation=_span_from_json(given["operation"], abstract),
        effect=_span_from_json(given["effect"], abstract),
        **{name: _span_from_json(given[name], abstract) for name in OPTIONAL_SPANS if given.get(name)},
    )
