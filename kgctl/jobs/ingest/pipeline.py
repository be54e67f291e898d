"""An ingest's resumable stages: store the records, predict, then update the index and Neo4j."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from extractors.pipeline import Extractors
from extractors.runtime.memory import release_dropped_weights
from kg.errors import InputError, KgctlError
from kg.progress import Advance, Progress
from kg.records import Paper, Skipped
from kg.store import Store
from kg.store.intake import Intake
from kg.store.merging.records import Record
from kgctl.jobs.home import Home, open_store
from kgctl.jobs.ingest.cluster import check_cluster
from kgctl.jobs.ingest.predicting import Predictor, open_readings, precomputed_version
from kgctl.jobs.ingest.summary import UNUSABLE_ABSTRACTS, WITHDRAWALS, IngestSummary, RecordCounter

Entry = tuple[str, Paper | Skipped]  # with its origin
Source = Callable[[Store], Iterable[Entry]]
Models = str | os.PathLike[str] | None

RECORDS_PER_COMMIT = 1000
_MINUTES_OF_WORK = 1000  # so many papers take the models minutes


@dataclass(frozen=True, slots=True, kw_only=True)
class IngestOptions:
    """The options that every source shares."""

    limit: int | None
    collection: str | None
    device: str
    models: Models
    recompute: bool
    run_models: bool
    ray: str | None
    sync: bool
    home: Home
    progress: Progress

    def __post_init__(self) -> None:
        if self.limit is not None and self.limit < 1:
            raise InputError(f"The limit is {self.limit}.", "Give a number from 1 up.")
        if self.collection is not None and not (self.collection.strip() and self.collection.isprintable()):
            raise InputError(f"{self.collection!r} can't name a collection.", "Give a word or a few.")
        if not self.run_models and (self.recompute or self.ray is not None):
            option = "--recompute" if self.recompute else "--ray"
            raise InputError(f"{option} runs the models, and --no-models forbids that.", "Leave one out.")

    @property
    def uses_readings(self) -> bool:
        return not (self.recompute or self.models is not None or os.environ.get("KGCTL_MODELS"))


def open_extractors(device: str, models: Models) -> Extractors:
    extractors = Extractors(device, None if models is None else Path(models).expanduser())
    _ = extractors.version  # missing weights are better reported before a download than after it
    return extractors


def _record(origin: str, entry: Paper | Skipped, collections: tuple[str, ...]) -> Record | None:
    """The record to store. One with no usable abstract is kept, as it may merge with or retract another."""
    if isinstance(entry, Paper):
        return Record(entry, origin, None, collections)
    if entry.paper is None or entry.reason not in (*WITHDRAWALS, *UNUSABLE_ABSTRACTS):
        return None
    withdrawn = entry.reason if entry.reason in WITHDRAWALS else None
    return Record(replace(entry.paper, abstract=""), origin, withdrawn, collections)


class _Batches:
    """Entries in batches, up to the limit. A failing source ends them, and its error is kept for later."""

    def __init__(self, entries: Iterable[Entry], limit: int | None, intake: Intake) -> None:
        self._entries = entries
        self._intake = intake
        self._limit = limit
        self.failure: KgctlError | None = None

    def __iter__(self) -> Iterator[list[Entry]]:
        batch = []
        usable = 0
        entries = iter(self._entries)
        try:
            for entry in entries:
                batch.append(entry)
                usable += isinstance(entry[1], Paper)
                if usable == self._limit:
                    break
                if len(batch) >= self._intake.batch_size(RECORDS_PER_COMMIT):
                    yield batch
                    batch = []
        except KgctlError as failure:
            self.failure = failure
        finally:
            getattr(entries, "close", lambda: None)()  # ends the source's progress bar
        yield batch


def _store(intake: Intake, batch: list[Entry], collections: tuple[str, ...], tally: RecordCounter) -> None:
    kept = []
    for origin, entry in batch:
        if record := _record(origin, entry, collections):
            kept.append((entry, record))
        elif isinstance(entry, Skipped):
            tally.skip(entry)
    for (entry, _), receipt in zip(kept, intake.add([record for _, record in kept]), strict=True):
        tally.count(entry, receipt)


def _take_records(
    entries: Iterable[Entry],
    intake: Intake,
    tally: RecordCounter,
    options: IngestOptions,
    show_progress: bool,
) -> KgctlError | None:
    """Returns the error that cut the source short, if one did."""
    collections = (options.collection.strip(),) if options.collection else ()
    batches = _Batches(entries, options.limit, intake)
    stage: AbstractContextManager[Advance] = (
        options.progress.stage("Reading", None, "records") if show_progress else nullcontext(lambda _: None)
    )
    with stage as advance:
        for batch in batches:
            _store(intake, batch, collections, tally)
            advance(len(batch))
    if batches.failure:
        if not tally.summary().records:
            raise batches.failure
        options.progress.warn(f"{batches.failure.cause} Going on with what was read.")
    return batches.failure


def _update_projections(store: Store, sync: bool, progress: Progress) -> None:
    """Update the index and Neo4j. Both can be rebuilt, so a failure is only a warning."""

    def search_index() -> None:
        from kgctl.jobs.ask import update_index_if_worth_it

        update_index_if_worth_it(store, progress)

    def neo4j() -> None:
        from kgctl.jobs.graph import sync_if_configured

        if sync:
            sync_if_configured(home=store.home, progress=progress)

    for name, update in (("The search index", search_index), ("Neo4j", neo4j)):
        try:
            update()
        except Exception as error:
            progress.warn(f"{name} was not brought up to date, but the papers are stored. {error}")


def run_ingest(
    source: Source, options: IngestOptions, *, source_shows_progress: bool = False
) -> IngestSummary:
    """If the source fails midway, what it gave is stored and extracted before its error is raised."""
    progress = options.progress
    extractors = open_extractors(options.device, options.models)
    version = extractors.version
    readings = open_readings(version, progress) if options.uses_readings else None
    accepted = (version, precomputed_version(version)) if options.uses_readings else (version,)
    if options.ray is not None:
        check_cluster(options.ray)
    tally = RecordCounter(progress)
    with open_store(options.home, create=True) as store, store.sole_ingest():
        intake = Intake(store)
        failure = _take_records(source(store), intake, tally, options, not source_shows_progress)
        predictor = Predictor(store, intake, tally, progress)
        if readings:
            predictor.take_readings(readings, accepted)
        waiting = intake.count_unread(accepted)
        is_long = waiting >= _MINUTES_OF_WORK
        if options.uses_readings and not readings and waiting and (is_long or not options.run_models):
            progress.note(
                "No precomputed readings are installed for these models, so they must read every paper."
            )
        del readings
        if waiting and options.run_models:
            if is_long and tally.summary().precomputed:
                _update_projections(store, False, progress)
                progress.note(
                    f"You can ask questions already, while the models read {waiting:,} more papers."
                )
            predictor.run_models(extractors, accepted, options.ray)
            del extractors  # the index loads a model of its own
            release_dropped_weights()
        summary = tally.summary(0 if options.run_models else waiting)
        _update_projections(store, options.sync, progress)
    if failure:
        kept = summary.added + summary.updated + summary.unchanged + summary.merged
        failure.cause += f" Of the {summary.records:,} records that were read, {kept:,} are in the store."
        raise failure
    return summary
