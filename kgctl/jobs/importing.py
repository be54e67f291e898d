"""Importing another home's export, with no model run."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from ingest.files import read_lines
from kg.progress import SILENT, Progress
from kg.records import Paper
from kg.store import Store
from kg.store.corrections.changes import change_json
from kg.store.corrections.log import changes_to, log_change
from kg.store.extractions import derive, extracted_by, save_predictions, stored_prediction
from kg.store.intake import Intake
from kg.store.merging.records import Record
from kg.store.papers import get_paper
from kg.store.records import same_record
from kgctl.jobs.graph import sync_if_configured
from kgctl.jobs.home import Home, open_store
from queries.exports.shared_papers import SharedPaper, read_shared_paper

_BATCH = 500


@dataclass(frozen=True, slots=True)
class ImportReport:
    papers: int  # lines read
    mechanisms: int  # that came with the papers whose text was taken, before corrections
    corrections: int  # that were new to this home
    kept_own: int  # papers that this home holds with another abstract, or knows to be retracted


def _merged_into(store: Store, record: Record) -> Paper | None:
    stored = same_record(store, record)
    return get_paper(store, stored.paper_id) if stored and stored.paper_id else None


def _take_corrections(store: Store, paper: Paper, shared: SharedPaper) -> int:
    held = [change_json(change) for change in changes_to(store, paper.id)] if shared.changes else []
    new = [change for change in shared.changes if change_json(change) not in held]
    for change in new:
        log_change(store, paper.id, change)
    if new:
        derive(store, paper)
    return len(new)


def _take_output(store: Store, paper: Paper, shared: SharedPaper) -> None:
    prediction = replace(shared.prediction, paper=paper)
    if shared.models and (
        extracted_by(store, paper.id) != shared.models or stored_prediction(store, paper) != prediction
    ):
        save_predictions(store, [prediction], shared.models)


def _batches(path: str | Path) -> Iterator[list[SharedPaper]]:
    papers = (read_shared_paper(line, where) for where, line in read_lines(path))
    while batch := list(islice(papers, _BATCH)):
        yield batch


def import_graph(
    path: str | os.PathLike[str], *, home: Home = None, progress: Progress = SILENT
) -> ImportReport:
    """Merge a JSON Lines export into a home: all of it or, if any line is bad, none. "-" is stdin."""
    origin = ascii(str(Path(path).expanduser().resolve()))[1:-1]
    papers = mechanisms = corrections = kept_own = 0
    with open_store(home, create=True) as store, store.sole_ingest():
        intake = Intake(store)
        with store.transaction(), progress.stage("Importing") as advance:
            for batch in _batches(os.fspath(path)):
                records = [
                    Record(each.prediction.paper, origin, collections=each.collections) for each in batch
                ]
                intake.add(records)
                for shared, record in zip(batch, records, strict=True):
                    paper = _merged_into(store, record)
                    if paper and paper.abstract == record.paper.abstract:
                        _take_output(store, paper, shared)
                        mechanisms += len(shared.prediction.claims)
                    else:
                        kept_own += 1
                    corrections += _take_corrections(store, paper, shared) if paper else 0
                papers += len(batch)
                advance(len(batch))
    sync_if_configured(home=home, progress=progress)
    return ImportReport(papers, mechanisms, corrections, kept_own)
