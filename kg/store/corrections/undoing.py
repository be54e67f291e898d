"""Taking one change out of the middle of a log.

Each entry holds the whole claim or task list that resulted, earlier changes included. So later entries are
rewritten as if the undone change had never been made, much as in a rebase.
"""

from collections.abc import Sequence
from dataclasses import fields, replace

from kg.records import Claim, Prediction
from kg.store.corrections.applying import (
    apply_changes,
    is_same_pair,
    lookalikes,
    same_pair_among,
    tasks_before,
)
from kg.store.corrections.changes import Change, CorrectedClaim

# An edit of the key can reset these parts, which described its old value.
DEPENDENT_PARTS = {
    "direction": ("trigger", "stated_outcome"),
    "effect": ("stated_outcome",),
    "operation": ("definition",),
}


class Dependent(Exception):
    """The change at this position of the log builds on the one to be undone."""

    def __init__(self, position: int) -> None:
        self.position = position


def edited_parts(before: CorrectedClaim, after: CorrectedClaim) -> list[str]:
    names = (field.name for field in fields(CorrectedClaim) if field.name != "confidence")
    return [name for name in names if getattr(before, name) != getattr(after, name)]


def _rebase_tasks(prediction: Prediction, log: Sequence[Change], undone: int) -> list[Change]:
    old = log[undone].tasks or ()
    new = tasks_before(log[undone], prediction, log[:undone])
    rebased = []
    for position, change in enumerate(log[undone + 1 :], undone + 1):
        if change.tasks is not None:
            named = {*change.added_tasks, *change.removed_tasks}
            if not named or named & (set(old) ^ set(new)):
                raise Dependent(position)
            tasks = dict.fromkeys(n for n in (*new, *change.added_tasks) if n not in change.removed_tasks)
            old, change = change.tasks, replace(change, tasks=tuple(tasks), previous_tasks=new)
            new = tuple(tasks)
        rebased.append(change)
    return rebased


def _without_edit(change: Change, undone: Change) -> Change | None:
    """A later change to the same claim, less the undone edit. None unless they edited different parts."""
    if not (undone.before and undone.after and change.before and change.after):
        return None
    restored = {name: getattr(undone.before, name) for name in edited_parts(undone.before, undone.after)}
    edited = edited_parts(change.before, change.after)
    if restored.keys() & {*edited, *(part for name in edited for part in DEPENDENT_PARTS.get(name, ()))}:
        return None
    return replace(change, before=replace(change.before, **restored), after=replace(change.after, **restored))


def _rebase_claims(prediction: Prediction, log: Sequence[Change], undone: int) -> list[Change]:
    def claims(changes: Sequence[Change]) -> tuple[Claim, ...]:
        return apply_changes(prediction, changes).claims

    # `old` is the claim with the undone change applied, and `new` is the claim without it.
    old, new = log[undone].after, log[undone].before
    rebased = list(log[:undone])
    for position, change in enumerate(log[undone + 1 :], undone + 1):
        standing = claims(rebased)
        others = claims(log[: position + 1])
        if old and change.before and is_same_pair(change.before, old):
            moved = _without_edit(change, log[undone])
            if not (moved and moved.before and moved.after):
                raise Dependent(position)
            if not is_same_pair(moved.before, moved.after) and same_pair_among(moved.after, standing):
                raise Dependent(position)
            old, new, change = change.after, moved.after, moved
        elif change.claims:
            stood = claims(log[:position])
            restored = [claim for claim in standing if not same_pair_among(claim, stood)]
            affected = [*filter(None, (old, new)), *restored]
            if any(same_pair_among(claim, affected) for claim in change.claims):
                raise Dependent(position)
            others = (*others, *restored)
        bystanders = [claim for claim in standing if same_pair_among(claim, others)]
        spared = lookalikes(prediction.paper.abstract, change, bystanders)
        unlisted = [claim for claim in spared if not same_pair_among(claim, change.spared)]
        rebased.append(replace(change, spared=(*change.spared, *unlisted)))
    return rebased[undone:]


def later_changes_without(prediction: Prediction, log: Sequence[Change], undone: int) -> list[Change]:
    """The changes after the position `undone`, rewritten to do without it. Raises `Dependent`."""
    rebase = _rebase_claims if log[undone].claims else _rebase_tasks
    gone = (log[undone].digest, *log[undone].undone_digests)
    return [
        was
        if now == was
        else replace(now, original_digest=was.digest, undone_digests=(*was.undone_digests, *gone))
        for was, now in zip(log[undone + 1 :], rebase(prediction, log, undone), strict=True)
    ]
