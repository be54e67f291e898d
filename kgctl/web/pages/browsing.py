"""The pages for searches, papers, corrections, tasks, the graph and the overview."""

from collections.abc import Iterable
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from kg.attribution import attribution
from kg.errors import InputError
from kg.records import Paper
from kgctl.jobs.corrections import list_corrections
from kgctl.web.failures import plain
from kgctl.web.pages.alternatives import names_instead, years_instead
from kgctl.web.pages.conditions import conditions, corrected_filters
from kgctl.web.pages.examples import example_questions
from kgctl.web.parameters.browsing import CentreMetric, CentreTask, Expanded, PaperId
from kgctl.web.parameters.search import MOST_HITS, SearchRequest
from kgctl.web.rendering.templates import link, render
from kgctl.web.report import report_page
from kgctl.web.site import CurrentSite
from queries.analysis.neighbourhood import UnknownCentre
from queries.records import LONGEST_QUESTION, Slot

router = APIRouter(default_response_class=HTMLResponse)


def _credits(papers: Iterable[Paper]) -> list[str]:
    return [credit] if (credit := attribution(papers)) else []


@router.get("/")
def search_page(request: Request, site: CurrentSite, search: Annotated[SearchRequest, Query()]) -> Response:
    parameters = request.query_params.multi_items()
    if search.is_blank:
        was_sent_empty = any(name == "q" for name, _ in parameters)
        with site.searcher.searching() as (_, graph):
            examples = list(example_questions(graph))
        page = render("start.html", search=search, examples=examples, was_sent_empty=was_sent_empty)
        return HTMLResponse(page)
    if any(not value.strip() for _, value in parameters):
        return RedirectResponse(link("/", search.given), 303)  # the address bar then holds a tidy link
    answer, problem = None, None
    try:
        answer = site.ask(search)
    except InputError as error:
        problem = plain(error, site.home)
    is_dead_end = not (answer and answer.hits)
    page = render(
        "search.html",
        search=search,
        answer=answer,
        problem=problem,
        conditions=list(conditions(search, answer)),
        corrected=list(corrected_filters(search.given, site.searcher)) if is_dead_end else [],
        other_years=years_instead(site, answer.query.filters) if answer and is_dead_end else [],
        most_hits=MOST_HITS,
        credits=answer.credits if answer else (),
    )
    return HTMLResponse(page, 400 if problem else 200)


@router.get("/paper")
def paper_page(site: CurrentSite, paper_id: PaperId) -> str:
    extraction = site.paper(paper_id)
    return render(
        "paper.html",
        extraction=extraction,
        corrections=list_corrections(extraction.paper.id, home=site.home),
        credits=_credits([extraction.paper]),
    )


@router.get("/corrections")
def corrections_page(site: CurrentSite) -> str:
    return render("corrections.html", corrections=list_corrections(home=site.home))


@router.get("/tasks")
def tasks_page(site: CurrentSite, under: Annotated[str, Query(max_length=LONGEST_QUESTION)] = "") -> Response:
    try:
        tree = site.searcher.tasks(under.strip() or None)
    except InputError as error:
        branches = {name: link("/tasks", under=name) for name in names_instead(site, Slot.TASK, under)}
        page = render("tasks.html", under=under, tree=(), problem=error.cause, branches=branches)
        return HTMLResponse(page, 400)
    return HTMLResponse(render("tasks.html", under=under, tree=tree, problem=None))


@router.get("/graph")
def graph_page(
    site: CurrentSite, task: CentreTask = "", metric: CentreMetric = "", expand: Expanded = ()
) -> Response:
    task, metric = task.strip(), metric.strip()
    if not (task or metric):
        overview = site.overview()
        if not overview.effects:
            return HTMLResponse(render("graph.html", graph=None, problem=None))
        centre = {"task": overview.tasks[0].name} if overview.tasks else {"metric": overview.effects[0].name}
        return RedirectResponse(link("/graph", centre), 303)
    try:
        graph = site.neighbourhood(task, metric, expand)
    except UnknownCentre as error:
        kind, slot = ("task", Slot.TASK) if task else ("metric", Slot.EFFECT)
        names = names_instead(site, slot, task or metric, error.near)
        centres = {name: link("/graph", {kind: name}) for name in names}
        page = render(
            "graph.html", graph=None, problem=error.cause, centres=centres, typed={kind: task or metric}
        )
        return HTMLResponse(page, 400)
    leaves = (leaf for branch in graph.branches for leaf in (*branch.methods, *branch.operations))
    papers = (claim.paper for leaf in leaves for claim in leaf.claims)
    return HTMLResponse(
        render("graph.html", graph=graph, expanded=list(expand), problem=None, credits=_credits(papers))
    )


@router.get("/overview")
def overview_page(site: CurrentSite) -> str:
    overview = site.overview()
    return render("overview.html", overview=overview, credits=overview.credits)


@router.get("/overview/map")
def map_fragment(site: CurrentSite) -> str:
    return render("map.html", map=site.operation_map())


@router.get("/report")
def report_file(site: CurrentSite) -> Response:
    page = report_page(site.searcher)
    return HTMLResponse(page, headers={"Content-Disposition": 'attachment; filename="kgctl-report.html"'})


@router.get("/api")
def api_page(request: Request) -> str:
    return render("api.html", spec=request.app.openapi())
