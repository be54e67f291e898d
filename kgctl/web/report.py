"""The overview of a home's graph as one HTML file."""

import os
from pathlib import Path

from kg.errors import InputError
from kg.progress import SILENT, Progress
from kg.text.controls import printable
from kgctl.jobs.ask import Searcher
from kgctl.jobs.home import Home
from kgctl.jobs.output import writing
from kgctl.web.rendering.templates import render_report
from queries.analysis.operation_map import map_operations
from queries.analysis.overview import read_overview
from queries.analysis.surveys.scope import Scope
from queries.analysis.surveys.survey import survey_of
from queries.records import Query


def report_page(searcher: Searcher) -> str:
    with searcher.searching() as (store, search):
        counts = read_overview(store, search)
        if not counts.stats.papers:
            fix = "Run `kgctl ingest` or `kgctl demo` first."
            raise InputError(f"There are no papers in {store.home}.", fix)
        survey = survey_of(Scope(store, search, Query()), "all papers", best=0)
        page = render_report(counts, map_operations(search.table), survey)
    return printable(page.replace("\r\n", "\n"))


def report_html(*, home: Home = None, progress: Progress = SILENT) -> str:
    return report_page(Searcher(home, progress=progress))


def report(output: str | os.PathLike[str], *, home: Home = None, progress: Progress = SILENT) -> Path:
    """Write the overview, the map of methods and their trends as one HTML file that needs nothing else."""
    with writing(output) as out:
        out.write(report_html(home=home, progress=progress))
    return Path(output).expanduser()
