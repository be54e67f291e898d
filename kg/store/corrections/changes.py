"""A user's corrections, and what they make of the models' output.

A correction holds words and offsets, never a mechanism's id, so it outlives a new model, a changed abstract
and a merge that renames its paper.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from kg.mechanisms import deduplicate, mechanism_id
from kg.records import Claim, Direction, Outcome, Prediction, Span, TaskScore
from kg.serialise import OPTIONAL_SPANS, SPANS, Json, span_json


class CorrectionKind(StrEnum):
    REJECT = "reject"
    EDIT = "edit"
    ADD = "add"
    TASKS = "tasks"


@dataclass(frozen=True, slots=True, kw_only=True)
class Change:
    """What a user changed, in the form that the log and exports keep."""

    made_at: str  # UTC, ISO 8601
    before: Claim | None = None  # the claim that was rejected or edited
    after: Claim | None = None  # the claim that was added, or the result of the edit
    spared: tuple[Claim, ...] = ()  # claims that resembled those two, and that the user left alone
    tasks: tuple[str, ...] | None = None
    note: str = ""

    @property
    def kind(self) -> CorrectionKind:
        if self.before:
            return CorrectionKind.EDIT if self.after else CorrectionKind.REJECT
        return CorrectionKind.ADD if self.after else CorrectionKind.TASKS


def find_span(abstract: str, words: str, near: int = 0) -> Span | None:
    """The words' occurrence nearest an offset: whole words first, then exact case. Spacing is free."""
    body = r"\s+".join(map(re.escape, words.split()))
    for pattern in (rf"(?<!\w){body}(?!\w)", rf"(?i)(?<!\w){body}(?!\w)", body) if body else ():
        if found := min(re.finditer(pattern, abstract), key=lambda at: abs(at.start() - near), default=None):
            return Span.of(abstract, *found.span())
    return None


def _relocated(abstract: str, span: Span | None) -> Span | None:
    if span is None or abstract[span.start : span.end] == span.text:
        return span
    return find_span(abstract, span.text, span.start)


def relocate(abstract: str, claim: Claim) -> Claim | None:
    """The claim in an abstract that may have changed; None if its operation or effect is gone."""
    operation, effect = _relocated(abstract, claim.operation), _relocated(abstract, claim.effect)
    if operation is None or effect is None:
        return None
    return Claim(
        operation=operation,
        effect=effect,
        direction=claim.direction,
        confidence=claim.confidence,
        stated_outcome=claim.stated_outcome,
        **{name: _relocated(abstract, getattr(claim, name)) for name in OPTIONAL_SPANS},
    )


def is_same_pair(one: Claim, other: Claim) -> bool:
    return mechanism_id("", one) == mechanism_id("", other)


def _span_likeness(one: Span, other: Span) -> float:
    if one.text.casefold().split() == other.text.casefold().split():
        return 1.0
    shared = min(one.end, other.end) - max(one.start, other.start)
    if 2 * shared < min(len(one.text), len(other.text)):
        return 0.0
    return shared / (len(one.text) + len(other.text) - shared)


def likeness(one: Claim, other: Claim) -> float:
    """1 for the same pair, falling as boundaries move. 0 unless both spans share half of the shorter."""
    if is_same_pair(one, other):
        return 1.0
    return _span_likeness(one.operation, other.operation) * _span_likeness(one.effect, other.effect)


def _nearest(claim: Claim, others: Iterable[Claim]) -> float:
    return max((likeness(claim, other) for other in others), default=0.0)


def _present(abstract: str, claims: Iterable[Claim | None]) -> list[Claim]:
    return [moved for claim in claims if claim and (moved := relocate(abstract, claim))]


def _scored_in_order(names: Iterable[str]) -> tuple[TaskScore, ...]:
    """Tasks are read back by score, so each is a shade below the one before."""
    return tuple(TaskScore(name, round(1 - at / 10_000, 4)) for at, name in enumerate(dict.fromkeys(names)))


def apply_changes(prediction: Prediction, changes: Sequence[Change]) -> Prediction:
    """The models' output as corrected, oldest change first."""
    if not changes:
        return prediction
    abstract, tasks = prediction.paper.abstract, prediction.tasks
    from_models = deduplicate(prediction.claims)
    from_user: list[Claim] = []
    for change in changes:
        if change.tasks is not None:
            tasks = _scored_in_order(change.tasks)
        settled = _present(abstract, (change.before, change.after))
        spared = _present(abstract, change.spared)
        # A newer model may draw the same claim with other boundaries, so the nearest judgement decides.
        from_models = [claim for claim in from_models if _nearest(claim, settled) <= _nearest(claim, spared)]
        from_user = [claim for claim in from_user if not any(is_same_pair(claim, each) for each in settled)]
        from_user += _present(abstract, (change.after,))
    return replace(prediction, tasks=tasks, claims=(*from_models, *from_user))


def claim_json(claim: Claim) -> Json:
    spans = {name: span_json(span) for name in SPANS if (span := getattr(claim, name))}
    outcome = {"outcome": claim.stated_outcome.value} if claim.stated_outcome else {}
    return {**spans, "direction": claim.direction.value, "confidence": claim.confidence, **outcome}


def _claim_from_json(claim: Json) -> Claim:
    spans = {name: Span(**claim[name]) for name in SPANS if name in claim}
    return Claim(
        direction=Direction(claim["direction"]),
        confidence=claim["confidence"],
        stated_outcome=Outcome(claim["outcome"]) if "outcome" in claim else None,
        **spans,
    )


def change_json(change: Change) -> Json:
    return {
        "kind": change.kind.value,
        "made_at": change.made_at,
        "before": change.before and claim_json(change.before),
        "after": change.after and claim_json(change.after),
        "spared": [claim_json(claim) for claim in change.spared],
        "tasks": None if change.tasks is None else list(change.tasks),
        "note": change.note,
    }


def change_from_json(change: Json) -> Change:
    return Change(
        made_at=change["made_at"],
        before=change["before"] and _claim_from_json(change["before"]),
        after=change["after"] and _claim_from_json(change["after"]),
        spared=tuple(map(_claim_from_json, change["spared"])),
        tasks=None if change["tasks"] is None else tuple(change["tasks"]),
        note=change["note"],
    )
