"""Exporting the graph, an answer, or the corrected papers as training labels."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, replace

from extractors.training.corpus.labels import labels_json
from kg.errors import InputError, StoreError
from kg.progress import SILENT, Progress
from kg.records import Prediction
from kg.store import Store
from kg.store.corrections.log import read_log
from kg.store.extractions import extracted_by, get_extraction
from kgctl.jobs.home import Home, open_store
from kgctl.jobs.output import Output, has_contents, output_path, writing
from queries.exports import ExportedPaper, ExportFormat, select_answer, select_graph, write_export
from queries.exports.json_lines import json_line
from queries.records import Answer

__all__ = ["ExportFormat", "ExportReport", "export", "export_labels", "export_text"]

_WITH_UNCLAIMED_PAPERS = (ExportFormat.JSONL, ExportFormat.GRAPHML)


@dataclass(frozen=True, slots=True)
class ExportReport:
    papers: int
    mechanisms: int


def _require_store(store: Store, output: Output) -> None:
    if not store.exists and output_path(output):
        raise StoreError(f"There is no store in {store.home}.", "Run `kgctl ingest`, or check --home.")


def _spare_existing_file(output: Output, papers: int) -> None:
    """A mistyped home or filter must not put an empty export in the place of a good one."""
    if not papers and has_contents(output):
        raise InputError(
            f"There is nothing to export, so {output_path(output)} is left as it was.",
            "Check --home and any filters, or name a new file.",
        )


def export(
    output: Output,
    format: ExportFormat | str | None = None,
    *,
    answer: Answer | None = None,
    home: Home = None,
    progress: Progress = SILENT,
) -> ExportReport:
    """Write an answer, or else the whole graph, to a file or a text stream.

    Without `format`, the file's suffix decides, and a stream gets JSON Lines.
    """
    path = output_path(output)
    chosen = ExportFormat.of_file(path) if path and not format else ExportFormat.named(format or "jsonl")
    papers = mechanisms = 0
    with open_store(home) as store, store.snapshot(), progress.stage("Exporting") as advance:
        _require_store(store, output)
        selection = select_graph(store) if answer is None else select_answer(store, answer)

        def counted() -> Iterator[ExportedPaper]:
            nonlocal papers, mechanisms
            papers = mechanisms = 0  # LaTeX goes through the entries twice
            for entry in selection.entries():
                papers += bool(entry.extraction.mechanisms) or chosen in _WITH_UNCLAIMED_PAPERS
                mechanisms += len(entry.extraction.mechanisms)
                advance(1)
                yield entry

        with writing(output) as out:
            write_export(replace(selection, entries=counted), chosen, out)
            _spare_existing_file(output, papers)
    return ExportReport(papers, mechanisms)


def export_text(format: ExportFormat | str, *, answer: Answer | None = None, home: Home = None) -> str:
    """What `export` writes, as a string."""
    out = io.StringIO()
    export(out, format, answer=answer, home=home)
    return out.getvalue()


def export_labels(output: Output, *, home: Home = None, progress: Progress = SILENT) -> ExportReport:
    """Each corrected paper as it now stands, in the form that `kgctl train` reads."""
    papers = mechanisms = 0
    with open_store(home) as store, store.snapshot():
        _require_store(store, output)
        with writing(output) as out:
            for paper_id in sorted({logged.paper_id for logged in read_log(store)}):
                now = get_extraction(store, paper_id)
                if now is None or extracted_by(store, paper_id) is None:
                    # Its labels would be incomplete, and the missing claims would train as negatives.
                    progress.warn(f"Left out {paper_id}: the models have not read its abstract yet.")
                    continue
                out.write(json_line(labels_json(Prediction(now.paper, now.tasks, now.mechanisms))))
                papers += 1
                mechanisms += len(now.mechanisms)
            _spare_existing_file(output, papers)
    return ExportReport(papers, mechanisms)
