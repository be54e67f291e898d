"""Correcting what the models said. Corrections are a log that is applied to whatever they say next."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from difflib import get_close_matches

from kg.errors import InputError
from kg.hierarchy import load_hierarchy
from kg.mechanisms import mechanism_id as id_of
from kg.progress import SILENT, Progress
from kg.records import Claim, Direction, Extraction, Paper, Span
from kg.serialise import OPTIONAL_SPANS, SPANS
from kg.store import Store
from kg.store.corrections.changes import Change, CorrectionKind, find_span, is_same_pair, likeness, relocate
from kg.store.corrections.log import Logged, changes_to, log_change, read_log, unlog_change
from kg.store.extractions import derive, get_extraction
from kg.store.lookup import find_mechanism, find_paper
from kgctl.jobs.graph import sync_if_configured
from kgctl.jobs.home import Home, open_store

Words = str | Span  # words of the abstract, or a span where the very occurrence matters
LONGEST_NOTE = 2000


@dataclass(frozen=True, slots=True, kw_only=True)
class Correction:
    id: int
    paper_id: str
    kind: CorrectionKind
    description: str  # one line
    made_at: str  # UTC, ISO 8601
    note: str
    before: Claim | None  # what was rejected or edited
    after: Claim | None  # what was added, or the result of the edit
    tasks: tuple[str, ...] | None
    mechanism_id: str | None  # of `after`
    applies: bool  # false while its words are missing from a changed abstract


def _describe(change: Change) -> str:
    def claim(each: Claim) -> str:
        return f"“{each.operation.text}” → “{each.effect.text}” ({each.direction})"

    def words(span: Span | None) -> str:
        return f"“{span.text}”" if span else "none"

    before, after = change.before, change.after
    if before and after:
        edits = [f"direction {after.direction}"] if after.direction != before.direction else []
        edits += [f"{n} {words(getattr(after, n))}" for n in SPANS if getattr(after, n) != getattr(before, n)]
        return f"edited {claim(before)}: {', '.join(edits)}"
    if either := before or after:
        return f"{'rejected' if before else 'added'} {claim(either)}"
    return f"set the tasks to {', '.join(change.tasks or ()) or 'none'}"


def _correction(logged: Logged, paper: Paper) -> Correction:
    change = logged.change
    subject = change.after or change.before
    return Correction(
        id=logged.id,
        paper_id=paper.id,
        kind=change.kind,
        description=" ".join(_describe(change).split()),
        made_at=change.made_at,
        note=change.note,
        before=change.before,
        after=change.after,
        tasks=change.tasks,
        mechanism_id=id_of(paper.id, change.after) if change.after else None,
        applies=subject is None or relocate(paper.abstract, subject) is not None,
    )


@contextmanager
def _correcting(home: Home, progress: Progress) -> Iterator[Store]:
    """The search index follows the store's revision by itself; Neo4j is told."""
    with open_store(home) as store, store.transaction():
        yield store
    sync_if_configured(home=home, progress=progress)


def _current(store: Store, paper: Paper) -> Extraction:
    return get_extraction(store, paper.id) or Extraction(paper)


def _record(
    store: Store,
    paper: Paper,
    note: str,
    *,
    before: Claim | None = None,
    after: Claim | None = None,
    tasks: tuple[str, ...] | None = None,
) -> Correction:
    if len(note) > LONGEST_NOTE:
        raise InputError(f"A note may have {LONGEST_NOTE} characters at most.")
    settled = [claim for claim in (before, after) if claim]
    spared = tuple(
        other
        for other in _current(store, paper).mechanisms
        if any(likeness(other, claim) for claim in settled)
        and not any(is_same_pair(other, claim) for claim in settled)
    )
    # A clock that is behind must not put this change before an earlier one.
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    made_at = max([now, *(earlier.made_at for earlier in changes_to(store, paper.id))])
    note = note.encode(errors="replace").decode()
    change = Change(made_at=made_at, before=before, after=after, spared=spared, tasks=tasks, note=note)
    logged = log_change(store, paper.id, change)
    derive(store, paper)
    return _correction(logged, paper)


def _span(paper: Paper, name: str, given: Words, near: int) -> Span:
    if isinstance(given, Span):
        span = given if paper.abstract[given.start : given.end] == given.text else None
    else:
        span = find_span(paper.abstract, given, near)
    if span is None or span.text.isspace():
        place = f"{given.text!r} at {given.start}" if isinstance(given, Span) else repr(given)
        raise InputError(
            f"The {name} {place} is not in the abstract of {paper.id}.",
            f"Copy the words from it: `kgctl correct show {paper.id}` prints it.",
        )
    return span


def _direction(given: Direction | str) -> Direction:
    try:
        return Direction(given)
    except ValueError:
        raise InputError(f"There is no direction {given!r}.", f"Use {', '.join(Direction)}.") from None


def _with_arguments(paper: Paper, claim: Claim, **given: Words | None) -> Claim:
    """None keeps a span, and the empty string clears it."""
    spans = {name: getattr(claim, name) for name in OPTIONAL_SPANS}
    for name, words in given.items():
        if words is not None:
            spans[name] = _span(paper, name, words, claim.effect.start) if words else None
    return replace(claim, **spans)


def reject_mechanism(
    mechanism_id: str, *, note: str = "", home: Home = None, progress: Progress = SILENT
) -> Correction:
    """Take a mechanism out, and keep it out when a later model finds it again."""
    with _correcting(home, progress) as store:
        paper, mechanism = find_mechanism(store, mechanism_id)
        return _record(store, paper, note, before=relocate(paper.abstract, mechanism))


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
    note: str = "",
    home: Home = None,
    progress: Progress = SILENT,
) -> Correction:
    """Change the parts that are given. An empty string clears a trigger, amount, baseline or dataset."""
    with _correcting(home, progress) as store:
        paper, mechanism = find_mechanism(store, mechanism_id)
        before = after = relocate(paper.abstract, mechanism) or mechanism
        if operation is not None:
            after = replace(after, operation=_span(paper, "operation", operation, before.operation.start))
        if effect is not None:
            after = replace(after, effect=_span(paper, "effect", effect, before.effect.start))
        if direction is not None and _direction(direction) != before.direction:
            # The old trigger stated the old direction, and would still sway the outcome.
            after = replace(after, direction=_direction(direction), trigger=None)
        after = _with_arguments(
            paper, after, trigger=trigger, amount=amount, baseline=baseline, dataset=dataset
        )
        if after == before:
            raise InputError("That edit changes nothing.", "Give a part with its new value.")
        return _record(store, paper, note, before=before, after=replace(after, confidence=1.0))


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
    note: str = "",
    home: Home = None,
    progress: Progress = SILENT,
) -> Correction:
    """Add a claim that the models missed. It takes the place of one with the same operation and effect."""
    with _correcting(home, progress) as store:
        paper = find_paper(store, paper_id)
        # Results come last in an abstract, and the operation is the mention nearest to them.
        effect_span = _span(paper, "effect", effect, len(paper.abstract))
        operation_span = _span(paper, "operation", operation, effect_span.start)
        claim = Claim(operation=operation_span, effect=effect_span, direction=_direction(direction))
        claim = _with_arguments(
            paper, claim, trigger=trigger, amount=amount, baseline=baseline, dataset=dataset
        )
        return _record(store, paper, note, after=claim)


def _task(name: str, held: Sequence[str]) -> str:
    hierarchy = load_hierarchy()
    if task := name if name in held else hierarchy.resolve(name):
        return task
    close = get_close_matches(name[:200].title(), hierarchy.names, n=3)
    fix = f"Did you mean {' or '.join(map(repr, close))}?" if close else "`kgctl tasks` lists them."
    raise InputError(f"There is no task {name!r}.", fix)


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
    with _correcting(home, progress) as store:
        paper = find_paper(store, paper_id)
        held = [task.name for task in _current(store, paper).tasks]
        wanted = held if tasks is None else [tasks] if isinstance(tasks, str) else tasks
        names = dict.fromkeys(_task(name, held) for name in (*wanted, *add))
        for name in {_task(name, held) for name in remove}:
            if name not in names:
                raise InputError(f"{paper.id} doesn't have the task {name!r}.")
            del names[name]
        return _record(store, paper, note, tasks=tuple(names))


def undo_correction(
    correction_id: int | None = None, *, home: Home = None, progress: Progress = SILENT
) -> Correction:
    """Take back a correction, by default the latest, and return it."""
    with _correcting(home, progress) as store:
        log = {logged.id: logged for logged in read_log(store)}
        logged = log.get(max(log, default=0) if correction_id is None else correction_id)
        if logged is None:
            which = "to undo" if correction_id is None else correction_id
            raise InputError(f"There is no correction {which}.", "`kgctl correct list` shows them.")
        paper = find_paper(store, logged.paper_id)
        unlog_change(store, logged.id)
        derive(store, paper)
        return _correction(logged, paper)


def list_corrections(paper_id: str | None = None, *, home: Home = None) -> tuple[Correction, ...]:
    """One paper's corrections, or all, oldest first."""
    with open_store(home) as store, store.snapshot():
        log = read_log(store, None if paper_id is None else find_paper(store, paper_id).id)
        return tuple(_correction(logged, find_paper(store, logged.paper_id)) for logged in log)


def show_paper(paper_id: str, *, home: Home = None) -> Extraction:
    """A paper with its tasks and mechanisms as they stand, by its id, DOI, arXiv id or citation key."""
    with open_store(home) as store, store.snapshot():
        return _current(store, find_paper(store, paper_id))
