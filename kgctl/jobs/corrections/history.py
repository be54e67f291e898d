"""The log of corrections as users see it, and undo."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from kg.errors import InputError
from kg.mechanisms import mechanism_id as id_of
from kg.progress import SILENT, Progress
from kg.records import Claim, Extraction, Paper, Span
from kg.store import Store
from kg.store.corrections.applying import relocate, tasks_before
from kg.store.corrections.changes import Change, CorrectedClaim, CorrectionKind
from kg.store.corrections.log import read_log, rewrite_change, unlog_change
from kg.store.corrections.undoing import Dependent, edited_parts, later_changes_without
from kg.store.extractions import derive, get_extraction, stored_prediction
from kg.store.lookup import find_paper
from kgctl.jobs.graph import sync_if_configured
from kgctl.jobs.home import Home, open_store


@dataclass(frozen=True, slots=True, kw_only=True)
class Correction:
    id: int
    paper_id: str
    kind: CorrectionKind
    description: str  # one line
    made_at: str  # UTC, ISO 8601
    note: str
    before: CorrectedClaim | None  # what was rejected or edited
    after: CorrectedClaim | None  # what was added, or the result of the edit
    tasks: tuple[str, ...] | None  # the whole list afterwards
    mechanism_id: str | None  # of `after`
    applies: bool  # false while its words are missing from a changed abstract
    paper_title: str = ""
    added_tasks: tuple[str, ...] = ()
    removed_tasks: tuple[str, ...] = ()


class CorrectionConflict(InputError):
    """Another claim or a later correction stands in the way. One of the two ids says which."""

    mechanism_id: str | None = None
    correction_id: int | None = None


def describe_claim(claim: Claim) -> str:
    return f"“{claim.operation.text}” → “{claim.effect.text}” ({claim.direction})"


def _describe_part(claim: CorrectedClaim, name: str) -> str:
    value = getattr(claim, name)
    if name == "stated_outcome":
        return f"outcome {value or 'left to the rules'}"
    if isinstance(value, Span):
        return f"{name} “{value.text}”"
    return f"{name} {(' and '.join(value) if isinstance(value, tuple) else value) or 'none'}"


def _describe(change: Change, added: tuple[str, ...], removed: tuple[str, ...]) -> str:
    before, after = change.before, change.after
    if before and after:
        parts = ", ".join(_describe_part(after, name) for name in edited_parts(before, after))
        return f"edited {describe_claim(before)}: {parts}"
    if either := before or after:
        return f"{'rejected' if before else 'added'} {describe_claim(either)}"
    moves = "; ".join(
        f"{verb} the task{'s' * (len(names) > 1)} {', '.join(names)}"
        for verb, names in (("added", added), ("removed", removed))
        if names
    )
    if moves and (change.added_tasks or change.removed_tasks):
        return moves
    return f"set the tasks to {', '.join(change.tasks or ()) or 'none'}" + (f" ({moves})" if moves else "")


def corrections_of(store: Store, paper: Paper) -> dict[int, Correction]:
    """A paper's corrections by their ids, oldest first."""
    prediction, log = stored_prediction(store, paper), read_log(store, paper.id)
    changes = [logged.change for logged in log]
    corrections = {}
    for position, (logged, change) in enumerate(zip(log, changes, strict=True)):
        old = () if change.tasks is None else tasks_before(change, prediction, changes[:position])
        added = tuple(name for name in change.tasks or () if name not in old)
        removed = tuple(name for name in old if name not in (change.tasks or ()))
        subject = change.after or change.before
        corrections[logged.id] = Correction(
            id=logged.id,
            paper_id=paper.id,
            kind=change.kind,
            description=" ".join(_describe(change, added, removed).split()),
            made_at=change.made_at,
            note=change.note,
            before=change.before,
            after=change.after,
            tasks=change.tasks,
            mechanism_id=id_of(paper.id, change.after) if change.after else None,
            applies=subject is None or relocate(paper.abstract, subject) is not None,
            paper_title=paper.title,
            added_tasks=added,
            removed_tasks=removed,
        )
    return corrections


@contextmanager
def correcting(home: Home, progress: Progress) -> Iterator[Store]:
    """One transaction, then a sync of Neo4j. The search index follows the store's revision by itself."""
    with open_store(home) as store, store.transaction():
        yield store
    sync_if_configured(home=home, progress=progress)


def _take_back(store: Store, paper: Paper, correction_id: int) -> Correction:
    corrections, log = corrections_of(store, paper), read_log(store, paper.id)
    position = list(corrections).index(correction_id)
    try:
        later = later_changes_without(stored_prediction(store, paper), [e.change for e in log], position)
    except Dependent as dependent:
        blocker = corrections[log[dependent.position].id]
        conflict = CorrectionConflict(
            f"Correction {correction_id} can't be undone by itself, because the later correction"
            f" {blocker.id} depends on it: {blocker.description}.",
            f"Undo correction {blocker.id} first.",
        )
        conflict.correction_id = blocker.id
        raise conflict from None
    unlog_change(store, correction_id)
    for logged, change in zip(log[position + 1 :], later, strict=True):
        if change != logged.change:
            rewrite_change(store, logged.id, change)
    derive(store, paper)
    return corrections[correction_id]


def undo_correction(
    correction_id: int | None = None, *, home: Home = None, progress: Progress = SILENT
) -> Correction:
    """Take back exactly one correction, by default the latest, and return it.

    Raises `CorrectionConflict` where a later correction depends on it.
    """
    with correcting(home, progress) as store:
        log = {logged.id: logged for logged in read_log(store)}
        logged = log.get(max(log, default=0) if correction_id is None else correction_id)
        if logged is None:
            which = "to undo" if correction_id is None else correction_id
            raise InputError(f"There is no correction {which}.", "See the list of corrections.")
        return _take_back(store, find_paper(store, logged.paper_id), logged.id)


def list_corrections(paper_id: str | None = None, *, home: Home = None) -> tuple[Correction, ...]:
    """One paper's corrections, or all, oldest first."""
    with open_store(home) as store, store.snapshot():
        log = read_log(store, None if paper_id is None else find_paper(store, paper_id).id)
        corrections: dict[int, Correction] = {}
        for key in {logged.paper_id for logged in log}:
            corrections |= corrections_of(store, find_paper(store, key))
        return tuple(corrections[logged.id] for logged in log)


def show_paper(paper_id: str, *, home: Home = None) -> Extraction:
    """A paper with its tasks and mechanisms as they stand, by its id, DOI, arXiv id or citation key."""
    with open_store(home) as store, store.snapshot():
        paper = find_paper(store, paper_id)
        return get_extraction(store, paper.id) or Extraction(paper)
