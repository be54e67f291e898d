"""Rejecting, editing and adding claims, and setting a paper's tasks."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from kg.errors import InputError
from kg.mechanisms import mechanism_id as id_of
from kg.progress import SILENT, Progress
from kg.records import Direction, Outcome, Paper
from kg.store import Store
from kg.store.corrections.applying import is_same_pair, lookalikes, same_pair_among, task_names
from kg.store.corrections.changes import Change, CorrectedClaim
from kg.store.corrections.log import changes_to, log_change
from kg.store.corrections.undoing import DEPENDENT_PARTS
from kg.store.extractions import corrected_prediction, derive
from kg.store.lookup import find_mechanism, find_paper
from kg.text.controls import encodable
from kgctl.jobs.corrections.history import (
    Correction,
    CorrectionConflict,
    correcting,
    corrections_of,
    describe_claim,
)
from kgctl.jobs.corrections.parts import Words, checked_parts, task_name
from kgctl.jobs.home import Home

LONGEST_NOTE = 2000


def _record(store: Store, paper: Paper, note: str, **changed: Any) -> Correction:
    if len(note) > LONGEST_NOTE:
        raise InputError(f"A note may have {LONGEST_NOTE} characters at most.")
    # A clock that is behind must not put this change before an earlier one.
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    made_at = max([now, *(earlier.made_at for earlier in changes_to(store, paper.id))])
    change = Change(made_at=made_at, note=encodable(note), **changed)
    standing = corrected_prediction(store, paper).claims
    other = same_pair_among(change.after, standing) if change.after else None
    if other and not (change.before and is_same_pair(other, change.before)):
        conflict = CorrectionConflict(
            f"{paper.id} already has a claim with that operation and effect:"
            f" {id_of(paper.id, other)}, {describe_claim(other)}.",
            "Edit that claim instead, or reject it first.",
        )
        conflict.mechanism_id = id_of(paper.id, other)
        raise conflict
    logged = log_change(store, paper.id, replace(change, spared=lookalikes(paper.abstract, change, standing)))
    derive(store, paper)
    return corrections_of(store, paper)[logged.id]


def _standing_claim(store: Store, mechanism_id: str) -> tuple[Paper, CorrectedClaim]:
    """The corrected claim behind a mechanism. It distinguishes user-set links from derived ones."""
    paper, mechanism = find_mechanism(store, mechanism_id)
    claim = same_pair_among(mechanism, corrected_prediction(store, paper).claims)
    return paper, CorrectedClaim.of(claim or mechanism)


def reject_mechanism(
    mechanism_id: str, *, note: str = "", home: Home = None, progress: Progress = SILENT
) -> Correction:
    """Take a mechanism out, and keep it out when a later model finds it again."""
    with correcting(home, progress) as store:
        paper, claim = _standing_claim(store, mechanism_id)
        return _record(store, paper, note, before=claim)


def edit_mechanism(
    mechanism_id: str,
    *,
    operation: Words | None = None,
    effect: Words | None = None,
    direction: Direction | str | None = None,
    trigger: Words | None = None,
    amount: Words | None = None,
    baseline: Words | None = None,
    dataset: Words | None = None,
    definition: Words | None = None,
    outcome: Outcome | str | None = None,
    methods: Sequence[str] | None = None,
    datasets: Sequence[str] | None = None,
    baselines: Sequence[str] | None = None,
    note: str = "",
    home: Home = None,
    progress: Progress = SILENT,
) -> Correction:
    """Change the parts that are given. An empty value clears a part, and leaves an outcome to the rules.

    `methods`, `datasets` and `baselines` replace the linked names. Raises `CorrectionConflict` where
    another claim has the resulting operation and effect.
    """
    given = {"operation": operation, "effect": effect, "direction": direction, "outcome": outcome}
    spans = {"trigger": trigger, "amount": amount, "baseline": baseline, "dataset": dataset}
    links = {"methods": methods, "datasets": datasets, "baselines": baselines}
    with correcting(home, progress) as store:
        paper, before = _standing_claim(store, mechanism_id)
        parts = checked_parts(paper, {**given, **spans, "definition": definition, **links}, before)
        edited = [name for name, value in parts.items() if value != getattr(before, name)]
        if not edited:
            raise InputError("That edit changes nothing.", "Give a part with its new value.")
        stale = [part for name in edited for part in DEPENDENT_PARTS.get(name, ())]
        if "operation" in edited and parts["operation"].overlaps(before.operation):
            stale.remove("definition")  # only the boundaries moved
        cleared: dict[str, Any] = dict.fromkeys(stale)
        after = replace(before, confidence=1.0, **cleared | parts)
        return _record(store, paper, note, before=before, after=after)


def add_mechanism(
    paper_id: str,
    *,
    operation: Words,
    effect: Words,
    direction: Direction | str,
    trigger: Words | None = None,
    amount: Words | None = None,
    baseline: Words | None = None,
    dataset: Words | None = None,
    definition: Words | None = None,
    outcome: Outcome | str | None = None,
    methods: Sequence[str] | None = None,
    datasets: Sequence[str] | None = None,
    baselines: Sequence[str] | None = None,
    note: str = "",
    home: Home = None,
    progress: Progress = SILENT,
) -> Correction:
    """Add a claim that the models missed. Raises `CorrectionConflict` if one has its operation and effect."""
    given = {"operation": operation, "effect": effect, "direction": direction or "", "outcome": outcome}
    spans = {"trigger": trigger, "amount": amount, "baseline": baseline, "dataset": dataset}
    links = {"methods": methods, "datasets": datasets, "baselines": baselines}
    with correcting(home, progress) as store:
        paper = find_paper(store, paper_id)
        parts = checked_parts(paper, {**given, **spans, "definition": definition, **links})
        return _record(store, paper, note, after=CorrectedClaim(**parts))


def set_tasks(
    paper_id: str,
    tasks: Sequence[str] | None = None,
    *,
    add: Sequence[str] = (),
    remove: Sequence[str] = (),
    note: str = "",
    home: Home = None,
    progress: Progress = SILENT,
) -> Correction:
    """Fix a paper's tasks: `tasks`, or else those it has, with `add` and without `remove`."""
    with correcting(home, progress) as store:
        paper = find_paper(store, paper_id)
        held = task_names(corrected_prediction(store, paper))

        def named(names: Sequence[str]) -> tuple[str, ...]:
            given = [names] if isinstance(names, str) else names
            return tuple(dict.fromkeys(task_name(name, held) for name in given))

        added, removed = named(add), named(remove)
        names = dict.fromkeys((*(held if tasks is None else named(tasks)), *added))
        for name in removed:
            if name not in names:
                raise InputError(
                    f"{paper.id} doesn't have the task {name!r}.",
                    "If a search finds it there by its words or a subtask, set its whole list of tasks.",
                )
            del names[name]
        moves = {"added_tasks": added, "removed_tasks": removed} if tasks is None else {}
        return _record(store, paper, note, tasks=tuple(names), previous_tasks=held, **moves)
