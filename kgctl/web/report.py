"""The overview of a home's graph, as records or as one HTML file."""

import os
from pathlib import Path

from kg.errors import InputError
from kg.progress import SILENT, Progress
from kg.store.overview import sample_mentions
from kg.text.controls import printable
from kgctl.jobs.home import Home, open_store
from kgctl.jobs.output import writing
from kgctl.web.rendering import render_report
from queries.analysis.operation_map import SAMPLE, map_operations
from queries.analysis.overview import Overview, read_overview


def overview(*, home: Home = None) -> Overview:
    """The share of papers with a mechanism per year, the directions, and the top effects and tasks."""
    with open_store(home) as store:
        return read_overview(store)


def report_html(*, home: Home = None, progress: Progress = SILENT) -> str:
    with open_store(home) as store, store.snapshot():
        counts = read_overview(store)
        mentions = sample_mentions(store, SAMPLE)
    if not counts.stats.papers:
        raise InputError(f"There are no papers in {store.home}.", "Run `kgctl ingest` or `kgctl demo` first.")
    with progress.stage("Clustering", len(mentions), "operations") as advance:
        operations = map_operations(mentions)
        advance(len(mentions))
    return printable(render_report(counts, operations).replace("\r\n", "\n"))


def report(output: str | os.PathLike[str], *, home: Home = None, progress: Progress = SILENT) -> Path:
    """Write the overview and the map of operations as one HTML file that needs nothing else."""
    with writing(output) as out:
        out.write(report_html(home=home, progress=progress))
    return Path(output).expanduser()
