"""What the pages and the API share: one home, its searcher, and summaries kept until the store changes."""

from collections.abc import Collection
from typing import Annotated

from fastapi import Depends, Request

from kg.errors import InputError
from kg.progress import SILENT, Progress
from kg.records import Extraction
from kg.store.database import Position
from kgctl.jobs.ask import Searcher
from kgctl.jobs.corrections import show_paper
from kgctl.jobs.home import Home, resolve_home
from kgctl.web.parameters.search import SearchRequest
from queries.analysis.neighbourhood import Neighbourhood, around_metric, around_task
from queries.analysis.operation_map import OperationMap, map_operations
from queries.analysis.overview import Overview, read_overview
from queries.records import Answer


class NotFound(InputError):
    """The store has nothing under that id. `offers` has a page for each name that may have been meant."""

    def __init__(self, cause: str, fix: str | None = None, offers: dict[str, str] | None = None) -> None:
        super().__init__(cause, fix)
        self.offers = offers or {}


class Site:
    def __init__(self, home: Home = None, progress: Progress = SILENT) -> None:
        self.home = resolve_home(home)
        self.progress = progress
        self.searcher = Searcher(self.home, progress=progress)
        self._overview: tuple[Position, Overview] | None = None
        self._map: tuple[Position, OperationMap] | None = None

    def ask(self, search: SearchRequest) -> Answer:
        return self.searcher.ask(search.query(), limit=search.limit, group=search.group)

    def overview(self) -> Overview:
        with self.searcher.searching() as (store, search):
            if self._overview is None or self._overview[0] != store.position:
                self._overview = store.position, read_overview(store, search)
            return self._overview[1]

    def operation_map(self) -> OperationMap:
        with self.searcher.searching() as (store, search):
            if self._map is None or self._map[0] != store.position:
                self._map = store.position, map_operations(search.table)
            return self._map[1]

    def paper(self, paper_id: str) -> Extraction:
        try:
            return show_paper(paper_id, home=self.home)
        except InputError as error:
            raise NotFound(error.cause, error.fix) from error

    def neighbourhood(self, task: str, metric: str, expanded: Collection[str]) -> Neighbourhood:
        if bool(task) == bool(metric):
            raise InputError("A graph has one centre.", "Give either a task or a metric.")
        with self.searcher.searching() as (store, search):
            return (around_task if task else around_metric)(store, search, task or metric, expanded)


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


CurrentSite = Annotated[Site, Depends(_site)]
