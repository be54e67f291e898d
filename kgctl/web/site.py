"""What the pages and the API share: one home, its searcher, and summaries kept until the store changes."""

import threading
from collections.abc import Collection
from functools import lru_cache
from typing import Annotated

from fastapi import Depends, Request

from kg.errors import InputError
from kg.metrics import name_metric
from kg.progress import SILENT, Progress
from kg.records import Extraction
from kg.store.database import Position
from kg.store.extractions import get_extraction
from kg.store.neighbourhood import stored_metric
from kg.store.overview import sample_mentions
from kgctl.jobs.ask import Searcher
from kgctl.jobs.home import Home, open_store, resolve_home
from kgctl.web.search import Search
from queries.analysis.neighbourhood import Neighbourhood, round_metric, round_task
from queries.analysis.operation_map import SAMPLE, OperationMap, map_operations
from queries.analysis.overview import Overview, read_overview
from queries.records import Answer


class NotFound(InputError):
    """The store has nothing under that id."""


class Site:
    def __init__(self, home: Home = None, progress: Progress = SILENT) -> None:
        self.home = resolve_home(home)
        self.progress = progress
        self.searcher = Searcher(self.home, progress=progress)
        self._overview: tuple[Position, Overview] | None = None
        self._map_of = lru_cache(1)(map_operations)
        self._mapping = threading.Lock()  # a second tab waits for the first one's map

    def ask(self, search: Search) -> Answer:
        return self.searcher.ask(search.query(), limit=search.limit, group=search.group)

    def overview(self) -> Overview:
        with open_store(self.home) as store, store.snapshot():
            kept = self._overview
            if kept is None or kept[0] != store.position:
                kept = self._overview = store.position, read_overview(store)
            return kept[1]

    def operation_map(self) -> OperationMap:
        with open_store(self.home) as store:
            mentions = sample_mentions(store, SAMPLE)
        with self._mapping:
            return self._map_of(mentions)

    def paper(self, paper_id: str) -> Extraction:
        with open_store(self.home) as store:
            extraction = get_extraction(store, paper_id)
        if extraction is None:
            raise NotFound(f"No paper has the id {paper_id!r}.")
        return extraction

    def neighbourhood(self, task: str, metric: str, expanded: Collection[str]) -> Neighbourhood:
        if bool(task) == bool(metric):
            raise InputError("A graph has one centre.", "Give either a task or a metric.")
        with open_store(self.home) as store:
            if task:
                return round_task(store, task, expanded)
            known = stored_metric(store, metric) or stored_metric(store, name_metric(metric).name)
            return round_metric(store, known or metric, expanded)


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


CurrentSite = Annotated[Site, Depends(_site)]
