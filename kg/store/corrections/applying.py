"""Applying a paper's log of corrections to the models' output."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from kg.entities import method_named, method_names
from kg.mechanisms import deduplicate, mechanism_id, to_mechanisms
from kg.records import Claim, Mechanism, Prediction, Span, TaskScore
from kg.serialise import SPANS
from kg.store.corrections.changes import Change, CorrectedClaim
from kg.store.corrections.mentions import relocated


def relocate(abstract: str, claim: Claim) -> CorrectedClaim | None:
    """The claim in an abstract that may have changed; None if its operation or effect is gone."""
    spans = {name: relocated(abstract, getattr(claim, name)) for name in SPANS}
    if spans["operation"] is None or spans["effect"] is None:
        return None
    return replace(CorrectedClaim.of(claim), **spans)  # type: ignore[arg-type]


def is_same_pair(one: Claim, other: Claim) -> bool:
    return mechanism_id("", one) == mechanism_id("", other)


def same_pair_among(claim: Claim, others: Iterable[Claim]) -> Claim | None:
    return next((other for other in others if is_same_pair(claim, other)), None)


def _span_likeness(one: Span, other: Span) -> float:
    if one.text.casefold().split() == other.text.casefold().split():
        return 1.0
    shared = min(one.end, other.end) - max(one.start, other.start)
    if 2 * shared < min(len(one.text), len(other.text)):
        return 0.0
    return shared / (len(one.text) + len(other.text) - shared)


def _likeness(one: Claim, other: Claim) -> float:
    """The product of the operations' and the effects' overlap (IoU), or 1 for the same pair.

    It is 0 unless both overlaps cover half of the shorter span.
    """
    if is_same_pair(one, other):
        return 1.0
    return _span_likeness(one.operation, other.operation) * _span_likeness(one.effect, other.effect)


def _nearest(claim: Claim, others: Iterable[Claim]) -> float:
    return max((_likeness(claim, other) for other in others), default=0.0)


def _present(abstract: str, claims: Iterable[Claim | None]) -> list[Claim]:
    return [moved for claim in claims if claim and (moved := relocate(abstract, claim))]


def lookalikes(abstract: str, change: Change, claims: Iterable[Claim]) -> tuple[Claim, ...]:
    """The other claims that overlap a change's own, and that it would override unless they are `spared`."""
    own = _present(abstract, change.claims)
    return tuple(claim for claim in claims if _nearest(claim, own) and not same_pair_among(claim, own))


def _scored_in_order(names: Iterable[str]) -> tuple[TaskScore, ...]:
    """Tasks are read back by score, so each scores slightly less than the one before."""
    return tuple(TaskScore(name, round(1 - at / 10_000, 4)) for at, name in enumerate(dict.fromkeys(names)))


def apply_changes(prediction: Prediction, changes: Sequence[Change]) -> Prediction:
    """The models' output as corrected, oldest change first, with one claim for each pair."""
    abstract, tasks = prediction.paper.abstract, prediction.tasks
    from_models = deduplicate(prediction.claims)
    from_user: list[Claim] = []
    for change in changes:
        if change.tasks is not None:
            tasks = _scored_in_order(change.tasks)
        settled = _present(abstract, change.claims)
        spared = _present(abstract, change.spared)
        # A newer model may move boundaries, so drop claims nearer to a corrected claim than to a spared one.
        from_models = [claim for claim in from_models if _nearest(claim, settled) <= _nearest(claim, spared)]
        from_models = [claim for claim in from_models if not same_pair_among(claim, settled)]
        from_user = [claim for claim in from_user if not same_pair_among(claim, settled)]
        from_user += _present(abstract, (change.after,))
    return replace(prediction, tasks=tasks, claims=(*from_models, *from_user))


def task_names(prediction: Prediction) -> tuple[str, ...]:
    """The task names in the store's order: by falling score, then by name."""
    return tuple(task.name for task in sorted(prediction.tasks, key=lambda task: (-task.score, task.name)))


def tasks_before(change: Change, prediction: Prediction, earlier: Sequence[Change]) -> tuple[str, ...]:
    """The task list before a change. Store format 1 didn't record it, so there the log is replayed."""
    if change.previous_tasks is not None:
        return change.previous_tasks
    return task_names(apply_changes(prediction, earlier))


def catalogued_method(name: str) -> str | None:
    return name if name in method_names() else method_named(name)


def _with_users_links(mechanism: Mechanism, claim: CorrectedClaim) -> Mechanism:
    def methods(chosen: tuple[str, ...] | None, linked: tuple[str, ...]) -> tuple[str, ...]:
        # The name may come from another version's catalogue.
        return (
            linked if chosen is None else tuple(dict.fromkeys(filter(None, map(catalogued_method, chosen))))
        )

    return replace(
        mechanism,
        methods=methods(claim.methods, mechanism.methods),
        datasets=mechanism.datasets if claim.datasets is None else claim.datasets,
        baselines=methods(claim.baselines, mechanism.baselines),
    )


def corrected_mechanisms(corrected: Prediction) -> list[Mechanism]:
    """The mechanisms of `apply_changes`'s result. Links that the user set replace the derived ones."""
    paper = corrected.paper
    users = {
        mechanism_id(paper.id, each): each for each in corrected.claims if isinstance(each, CorrectedClaim)
    }
    return [
        _with_users_links(mechanism, users[mechanism.id]) if mechanism.id in users else mechanism
        for mechanism in to_mechanisms(paper, corrected.claims)
    ]
