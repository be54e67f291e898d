"""From a source to the store: records first, then the models, then the projections. Each step resumes."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path

from extractors.pipeline import Extractors
from extractors.runtime.memory import release_dropped_weights
from kg.errors import InputError, KgctlError
from kg.mechanisms import deduplicate
from kg.progress import Advance, Progress
from kg.records import Paper, Prediction, Skipped
from kg.store import Store
from kg.store.extractions import save_predictions
from kg.store.intake import Intake
from kg.store.merging.records import Record
from kgctl.jobs.home import Home, open_store
from kgctl.jobs.ingest.cluster import Chunks, check_cluster, predict_on_cluster
from kgctl.jobs.ingest.summary import UNUSABLE_ABSTRACTS, WITHDRAWALS, IngestSummary, Tally

Entry = tuple[str, Paper | Skipped]  # with its origin
Source = Callable[[Store], Iterable[Entry]]
Models = str | os.PathLike[str] | None

RECORDS_PER_COMMIT = 1000


def open_extractors(device: str, models: Models) -> Extractors:
    extractors = Extractors(device, None if models is None else Path(models).expanduser())
    _ = extractors.version  # missing weights are better reported before a download than after it
    return extractors


def _record(origin: str, entry: Paper | Skipped, collections: tuple[str, ...]) -> Record | None:
    """Records with no usable abstract are kept too, since another may bring it, or be retracted by them."""
    if isinstance(entry, Paper):
        return Record(entry, origin, None, collections)
    if entry.paper is None or entry.reason not in (*WITHDRAWALS, *UNUSABLE_ABSTRACTS):
        return None
    withdrawn = entry.reason if entry.reason in WITHDRAWALS else None
    return Record(replace(entry.paper, abstract=""), origin, withdrawn, collections)


class _Batches:
    """Entries in batches, up to the limit. A failing source ends them, and its error is kept for later."""

    def __init__(self, entries: Iterable[Entry], limit: int | None) -> None:
        self._entries = entries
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
                if len(batch) == RECORDS_PER_COMMIT:
                    yield batch
                    batch = []
        except KgctlError as failure:
            self.failure = failure
        finally:
            getattr(entries, "close", lambda: None)()  # ends the source's progress bar
        yield batch


def _store(intake: Intake, batch: list[Entry], collections: tuple[str, ...], tally: Tally) -> None:
    kept = []
    for origin, entry in batch:
        if record := _record(origin, entry, collections):
            kept.append((entry, record))
        elif isinstance(entry, Skipped):
            tally.skip(entry)
    for (entry, _), receipt in zip(kept, intake.add([record for _, record in kept]), strict=True):
        tally.count(entry, receipt)


def _predict_here(unread: Chunks, extractors: Extractors) -> Generator[list[Prediction]]:
    return (extractors.predict(chunk) for chunk in unread(extractors.papers_per_chunk))


def _extract(
    store: Store, intake: Intake, extractors: Extractors, ray: str | None, progress: Progress
) -> tuple[int, int]:
    papers = mechanisms = 0
    if total := intake.count_unread(extractors.version):
        unread = partial(intake.unread, extractors.version)
        predicted = (
            _predict_here(unread, extractors) if ray is None else predict_on_cluster(ray, unread, extractors)
        )
        with progress.stage("Extracting", total) as advance, closing(predicted):
            for predictions in predicted:
                save_predictions(store, predictions, extractors.version)
                papers += len(predictions)
                mechanisms += sum(len(deduplicate(prediction.claims)) for prediction in predictions)
                advance(len(predictions))
    return papers, mechanisms


def _update_projections(store: Store, sync: bool, progress: Progress) -> None:
    """Both can be rebuilt from the store, so no failure of theirs may fail the ingest."""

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
    source: Source,
    *,
    limit: int | None,
    collection: str | None,
    device: str,
    models: Models,
    ray: str | None,
    sync: bool,
    home: Home,
    progress: Progress,
    source_shows_progress: bool = False,
) -> IngestSummary:
    """If the source fails midway, what it gave is stored and extracted before its error is raised."""
    if limit is not None and limit < 1:
        raise InputError(f"The limit is {limit}.", "Give a number from 1 up.")
    if collection is not None and not (collection.strip() and collection.isprintable()):
        raise InputError(f"{collection!r} can't name a collection.", "Give a word or a few.")
    collections = (collection.strip(),) if collection else ()
    extractors = open_extractors(device, models)
    if ray is not None:
        check_cluster(ray)
    tally = Tally(progress)
    with open_store(home, create=True) as store, store.sole_ingest():
        intake = Intake(store)
        batches = _Batches(source(store), limit)
        reading: AbstractContextManager[Advance] = (
            nullcontext(lambda count: None)
            if source_shows_progress
            else progress.stage("Reading", None, "records")
        )
        with reading as advance:
            for batch in batches:
                _store(intake, batch, collections, tally)
                advance(len(batch))
        failure = batches.failure
        if failure and not tally.summary(0, 0).records:
            raise failure
        if failure:
            progress.warn(f"{failure.cause} Going on with what was read.")
        summary = tally.summary(*_extract(store, intake, extractors, ray, progress))
        del extractors  # the index loads a model of its own
        if summary.extracted:
            release_dropped_weights()
        _update_projections(store, sync, progress)
    if failure:
        kept = summary.added + summary.updated + summary.unchanged + summary.merged
        failure.cause += f" Of the {summary.records:,} records that were read, {kept:,} are in the store."
        raise failure
    return summary
