"""Importing another home's export, with no model run."""

import json
import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import astuple, dataclass, replace
from itertools import islice
from operator import add
from pathlib import Path

from ftfy import fix_encoding

from ingest.files.limits import LONGEST_ABSTRACT, LONGEST_RECORD, LONGEST_TITLE
from kg.errors import InputError, KgctlError, StoreError
from kg.files.reading import Text, open_bytes
from kg.mechanisms import deduplicate
from kg.progress import SILENT, Progress
from kg.records import Paper, Prediction
from kg.store import Store
from kg.store.corrections.log import changes_to, log_change
from kg.store.extractions import derive, extracted_by, save_predictions, stored_prediction
from kg.store.intake import Intake
from kg.store.merging.records import Record
from kg.store.papers import get_paper
from kg.store.records import same_record
from kg.text.wording import counted
from kgctl.jobs.graph import sync_if_configured
from kgctl.jobs.home import Home, open_store
from queries.exports.shared_papers import SharedPaper, read_shared_paper

_BATCH = 200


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
    own = changes_to(store, paper.id) if shared.changes else []
    known = {digest for change in own for digest in (change.digest, *change.undone_digests)}
    new = [change for change in shared.changes if change.digest not in known]
    for change in new:
        log_change(store, paper.id, change)
    if new:
        derive(store, paper)
    return len(new)


def _content(prediction: Prediction) -> object:
    """A prediction in a form to compare, since an export reorders and de-duplicates claims."""
    return set(prediction.tasks), set(deduplicate(prediction.claims))


def _take_output(store: Store, paper: Paper, shared: SharedPaper) -> None:
    prediction = replace(shared.prediction, paper=paper)
    if paper.title != shared.prediction.paper.title:  # the vector is of the title too
        prediction = replace(prediction, vector=None)
    if shared.models and (
        extracted_by(store, paper.id) != shared.models
        or _content(stored_prediction(store, paper)) != _content(prediction)
    ):
        save_predictions(store, [prediction], shared.models)


def _take_batch(store: Store, intake: Intake, batch: list[SharedPaper], origin: str) -> ImportReport:
    mechanisms = corrections = kept_own = 0
    records = [Record(each.prediction.paper, origin, collections=each.collections) for each in batch]
    with store.transaction():
        intake.add(records)
        for shared, record in zip(batch, records, strict=True):
            paper = _merged_into(store, record)
            if paper and paper.abstract == record.paper.abstract:
                _take_output(store, paper, shared)
                mechanisms += len(shared.prediction.claims)
            else:
                kept_own += 1
            corrections += _take_corrections(store, paper, shared) if paper else 0
    return ImportReport(len(batch), mechanisms, corrections, kept_own)


def _refuse_over(limit: int, text: str, what: str, where: str) -> None:
    if len(text) > limit:
        raise InputError(f"{where} can't be used: the {what} has over {limit:,} characters.", "Take it out.")


def _read(where: str, line: str) -> SharedPaper:
    _refuse_over(LONGEST_RECORD, line, "record", where)
    shared = read_shared_paper(line, where)
    _refuse_over(LONGEST_ABSTRACT, shared.prediction.paper.abstract, "abstract", where)
    _refuse_over(LONGEST_TITLE, shared.prediction.paper.title, "title", where)
    return shared


def _lines(path: str) -> Iterator[tuple[str, str]]:
    """The place and text of each line that isn't blank, read as a library of JSON Lines is."""
    with open_bytes(path) as (content, name):
        text = Text(content, name, legacy=True)
        for where, line in text.filled_lines():
            yield where, line if text.is_unicode else fix_encoding(line)


def _checked_lines(path: str, stack: ExitStack, progress: Progress) -> tuple[int, Iterable[tuple[str, str]]]:
    """Check every line, and return the count and the lines again. A pipe is spooled to disk for that."""
    is_file = path != "-" and Path(path).expanduser().is_file()
    count = 0
    with progress.stage("Checking") as advance:
        spool = None if is_file else stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        for where, line in _lines(path):
            _read(where, line)
            if spool:
                spool.write(json.dumps([where, line]).encode() + b"\n")
            count += 1
            advance(1)
    if spool is None:
        return count, _lines(path)
    spool.seek(0)
    return count, map(json.loads, spool)


def _batches(lines: Iterable[tuple[str, str]], intake: Intake) -> Iterator[list[SharedPaper]]:
    papers = (_read(where, line) for where, line in lines)
    while batch := list(islice(papers, intake.batch_size(_BATCH))):
        yield batch


def import_graph(
    path: str | os.PathLike[str], *, home: Home = None, progress: Progress = SILENT
) -> ImportReport:
    """Merge a JSON Lines export into a home. "-" is stdin.

    Every line is checked first, so a bad one changes nothing. Papers are then committed in batches, between
    which other writers take their turn. After a failure, importing the same file again finishes the job.
    """
    origin = ascii(str(Path(path).expanduser().resolve()))[1:-1]
    report = ImportReport(0, 0, 0, 0)
    try:
        with ExitStack() as stack:
            total, lines = _checked_lines(os.fspath(path), stack, progress)
            store = stack.enter_context(open_store(home, create=True))
            stack.enter_context(store.sole_ingest())
            intake = Intake(store)
            with progress.stage("Importing", total) as advance:
                for batch in _batches(lines, intake):
                    taken = _take_batch(store, intake, batch, origin)
                    report = ImportReport(*map(add, astuple(report), astuple(taken)))
                    advance(len(batch))
    except (KgctlError, OSError) as error:
        kept = "Nothing was imported."
        if report.papers:
            kept = f"The first {report.papers:,} of {counted(total, 'paper')} were imported, and are kept."
        if isinstance(error, KgctlError):
            raise type(error)(error.cause, f"{kept} {error.fix or ''}".rstrip()) from error
        raise StoreError(
            f"Can't write {error.filename or 'a temporary file'}: {error.strerror}.", kept
        ) from error
    sync_if_configured(home=home, progress=progress)
    return report
