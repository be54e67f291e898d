"""The JSON API's routes for searches, papers, tasks, the graph and the overview."""

from typing import Annotated

from fastapi import APIRouter, Query

from kg.attribution import attribution
from kg.serialise import Json, extraction_json
from kg.store.stats import Stats
from kgctl.web.api.schemas import AnswerReply, PaperReply
from kgctl.web.parameters.browsing import CentreMetric, CentreTask, Expanded, PaperId
from kgctl.web.parameters.search import SearchRequest
from kgctl.web.site import CurrentSite
from queries.analysis.neighbourhood import Neighbourhood
from queries.analysis.operation_map import OperationMap
from queries.analysis.overview import Overview
from queries.records import LONGEST_QUESTION, Completion, Slot, TaskNode
from queries.views.as_json import AnswerJson, answer_json

router = APIRouter()


@router.get("/ask", response_model=AnswerReply)
def ask(site: CurrentSite, search: Annotated[SearchRequest, Query()]) -> AnswerJson:
    """Answer a question, its slots, or both. No match is an empty list of hits."""
    return answer_json(site.ask(search))


@router.get("/complete")
def complete(
    site: CurrentSite,
    slot: Annotated[Slot, Query(description="What to complete.")],
    text: Annotated[str, Query(max_length=LONGEST_QUESTION, description="What has been typed so far.")] = "",
    limit: Annotated[int, Query(ge=1, le=100, description="The most names to return.")] = 10,
) -> tuple[Completion, ...]:
    """Names that could fill a slot, with their numbers of papers."""
    return site.searcher.complete(slot, text, limit=limit)


@router.get("/paper", response_model=PaperReply)
def paper(site: CurrentSite, paper_id: PaperId) -> Json:
    """A paper with its tasks and mechanisms."""
    extraction = site.paper(paper_id)
    credit = attribution([extraction.paper])
    return extraction_json(extraction) | {"credits": [credit] if credit else []}


@router.get("/tasks")
def tasks(
    site: CurrentSite,
    under: Annotated[str | None, Query(max_length=LONGEST_QUESTION, description="Start here.")] = None,
    depth: Annotated[int | None, Query(ge=1, description="The most levels to return.")] = None,
) -> tuple[TaskNode, ...]:
    """The task tree, with counts that include subtasks."""
    return site.searcher.tasks(under or None, depth=depth)


@router.get("/graph")
def graph(
    site: CurrentSite, task: CentreTask = "", metric: CentreMetric = "", expand: Expanded = ()
) -> Neighbourhood:
    """A task's top metrics, or a metric's top tasks, each with some families of methods and operations."""
    return site.neighbourhood(task, metric, expand)


@router.get("/stats")
def stats(site: CurrentSite) -> Stats:
    """How many papers, mechanisms and relations there are."""
    return site.overview().stats


@router.get("/overview")
def overview(site: CurrentSite) -> Overview:
    """The share of papers with a mechanism per year, the directions, and the top effects and tasks."""
    return site.overview()


@router.get("/overview/map")
def operation_map(site: CurrentSite) -> OperationMap:
    """The largest families of methods, placed on a plane."""
    return site.operation_map()
