"""The pages for surveys, comparisons, methods and datasets."""

from collections.abc import Iterator
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from kg.entities import method_named, method_names
from kg.errors import InputError
from kgctl.jobs.analysis import run_survey, scope_of
from kgctl.web.failures import plain
from kgctl.web.lookups import find_comparison, find_dataset, find_evidence, find_method
from kgctl.web.pages.alternatives import names_instead
from kgctl.web.pages.conditions import Condition, corrected_filters
from kgctl.web.parameters.analysis import PAGE_SIZE, CellParameters, Name, Sides, Topic
from kgctl.web.rendering.templates import link, render
from kgctl.web.rendering.years import wide_periods
from kgctl.web.site import CurrentSite, Site
from queries import records
from queries.analysis.surveys import wording
from queries.analysis.surveys.catalogue import dataset_counts, method_tree
from queries.analysis.surveys.compare import near_names
from queries.analysis.surveys.periods import chart_periods
from queries.analysis.surveys.records import Comparison, credits_of
from queries.exports.scope import conditions
from queries.ranking.refusals import unknown_names

router = APIRouter(default_response_class=HTMLResponse)


def _page(template: str, problem: str | None = None, **values: object) -> Response:
    page = render(
        f"analysis/{template}.html", problem=problem, wording=wording, conditions=conditions, **values
    )
    return HTMLResponse(page, 400 if problem else 200)


def _tidied(request: Request, asked: Topic) -> Response | None:
    """A redirect to the same URL without the empty parameters that a form submits, if it has any."""
    is_untidy = any(not value.strip() for _, value in request.query_params.multi_items())
    return RedirectResponse(link(request.url.path, asked.given), 303) if is_untidy else None


def _other_topics(site: Site, asked: Topic) -> list[Condition]:
    """For an empty survey: other filters or, if those are sound, other topics."""
    if corrected := list(corrected_filters(asked.given, site.searcher, "/survey")):
        return corrected
    topics = names_instead(site, records.Slot.TASK, asked.q or "")
    return [Condition("Topic", each, link("/survey", q=each)) for each in topics]


def _other_sides(site: Site, sides: Sides, comparison: Comparison) -> Iterator[Condition]:
    if not all(each.papers for each in comparison.sides):
        yield from corrected_filters(sides.given, site.searcher, "/compare")
    for key, typed in (("a", sides.a), ("b", sides.b)):
        if typed and not method_named(typed):
            for name in near_names(typed, method_names()):
                yield Condition("Method", name, link("/compare", sides.given | {key: name}))


@router.get("/survey")
def survey_page(request: Request, site: CurrentSite, asked: Annotated[Topic, Query()]) -> Response:
    if redirect := _tidied(request, asked):
        return redirect
    try:
        survey = run_survey(site.searcher, asked.query())
    except InputError as error:
        return _page("survey", plain(error, site.home), search=asked, survey=None)
    periods = chart_periods(survey.held_by_year)
    ways_on = [] if survey.papers else _other_topics(site, asked)
    return _page(
        "survey", search=asked, survey=survey, periods=periods, ways_on=ways_on, credits=survey.credits
    )


@router.get("/compare")
def compare_page(request: Request, site: CurrentSite, sides: Annotated[Sides, Query()]) -> Response:
    if redirect := _tidied(request, sides):
        return redirect
    if not (sides.a or sides.b):
        return _page("compare", search=sides, comparison=None)
    try:
        comparison = find_comparison(site, sides)
    except InputError as error:
        return _page("compare", plain(error, site.home), search=sides, comparison=None)
    return _page(
        "compare",
        search=sides,
        comparison=comparison,
        ways_on=list(_other_sides(site, sides, comparison)),
        scope=sides.given | {"a": None, "b": None},
        periods=chart_periods(comparison.held_by_year),
        credits=comparison.credits,
    )


@router.get("/method")
def method_page(site: CurrentSite, name: Name = "") -> Response:
    if not name.strip():
        with scope_of(site.searcher, records.Query()) as scope:
            return _page("methods", tree=method_tree(scope))
    record = find_method(site, name)
    credits = credits_of([*record.used.best, *record.as_baseline.best])
    return _page("method", record=record, periods=wide_periods(record.held_by_year), credits=credits)


@router.get("/dataset")
def dataset_page(site: CurrentSite, name: Name = "") -> Response:
    if not name.strip():
        with scope_of(site.searcher, records.Query()) as scope:
            return _page("datasets", datasets=dataset_counts(scope))
    profile, held = find_dataset(site, name)
    return _page("dataset", profile=profile, periods=wide_periods(held), credits=credits_of(profile.best))


@router.get("/evidence")
def evidence_page(site: CurrentSite, asked: Annotated[CellParameters, Query()]) -> Response:
    found = find_evidence(site, asked)
    pages = -(-found.papers // PAGE_SIZE)
    notes, ways_on = [], []
    if not found.papers:
        with site.searcher.searching() as (_, search):
            notes = list(unknown_names(search.table, found.query.filters))
        ways_on = list(corrected_filters(asked.given, site.searcher, "/evidence"))
    return _page(
        "evidence",
        notes=notes,
        ways_on=ways_on,
        search=asked,
        found=found,
        pages=pages,
        credits=found.credits,
    )
