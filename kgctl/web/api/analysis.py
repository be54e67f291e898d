"""The JSON API's routes for surveys, comparisons, methods and datasets."""

import io
from typing import Annotated

from fastapi import APIRouter, Query, Response
from typing_extensions import TypedDict  # before Python 3.12, pydantic can't read typing's

from kg.entities import MethodKind
from kgctl.jobs.analysis import run_survey, scope_of, write_survey
from kgctl.web.lookups import find_comparison, find_dataset, find_evidence, find_method
from kgctl.web.parameters.analysis import CellParameters, ExportedSurvey, Name, Sides, SurveyParameters
from kgctl.web.site import CurrentSite
from queries import records
from queries.analysis.surveys.as_json import (
    ComparisonJson,
    ProfileJson,
    SurveyJson,
    comparison_json,
    profile_json,
    survey_json,
    years_json,
)
from queries.analysis.surveys.catalogue import DatasetCount, MethodNode, dataset_counts, method_tree
from queries.analysis.surveys.records import credits_of
from queries.exports import ExportFormat
from queries.views.as_json import HitJson, RelatedJson, hit_json, related_json

router = APIRouter()


class MethodJson(ProfileJson):
    as_baseline: ProfileJson
    kind: MethodKind | None
    parents: list[str]
    kinds: list[MethodNode]
    aliases: list[str]
    held_by_year: dict[str, int]
    credits: list[str]


class DatasetJson(ProfileJson):
    held_by_year: dict[str, int]
    credits: list[str]


class EvidenceJson(TypedDict):
    papers: int
    hits: list[HitJson]
    related: list[RelatedJson]
    credits: list[str]


@router.get("/survey")
def survey(site: CurrentSite, asked: Annotated[SurveyParameters, Query()]) -> SurveyJson:
    """A topic's method families, counted over all matching papers. Without a topic, over all papers."""
    return survey_json(run_survey(site.searcher, asked.query(), asked.best))


@router.get("/export/survey", response_class=Response)
def export_survey(site: CurrentSite, asked: Annotated[ExportedSurvey, Query()]) -> Response:
    """A survey as a file, with every paper unless it is `brief`."""
    out, format = io.StringIO(), ExportFormat.named(asked.format)
    write_survey(site.searcher, asked.query(), out, format, asked.brief)
    headers = {"Content-Disposition": f'attachment; filename="kgctl-survey{format.suffix}"'}
    return Response(out.getvalue(), media_type="text/plain", headers=headers)


@router.get("/compare")
def compare(site: CurrentSite, sides: Annotated[Sides, Query()]) -> ComparisonJson:
    """The claims that measure two methods against each other, and the record of each."""
    return comparison_json(find_comparison(site, sides))


@router.get("/methods")
def methods(site: CurrentSite) -> tuple[MethodNode, ...]:
    """The tree of methods that claims link to, with counts that include each one's kinds."""
    with scope_of(site.searcher, records.Query()) as scope:
        return method_tree(scope)


@router.get("/method")
def method(site: CurrentSite, name: Name) -> MethodJson:
    """The claims that use a method or a kind of it, and those measured against it."""
    record = find_method(site, name)
    return {
        **profile_json(record.used),
        "as_baseline": profile_json(record.as_baseline),
        "kind": record.kind,
        "parents": list(record.parents),
        "kinds": list(record.kinds),
        "aliases": list(record.aliases),
        "held_by_year": years_json(record.held_by_year),
        "credits": list(credits_of([*record.used.best, *record.as_baseline.best])),
    }


@router.get("/datasets")
def datasets(site: CurrentSite) -> tuple[DatasetCount, ...]:
    """The datasets that claims link to, the most used first."""
    with scope_of(site.searcher, records.Query()) as scope:
        return dataset_counts(scope)


@router.get("/dataset")
def dataset(site: CurrentSite, name: Name) -> DatasetJson:
    """The claims on a dataset, by method, baseline, metric and task."""
    profile, held = find_dataset(site, name)
    return {
        **profile_json(profile),
        "held_by_year": years_json(held),
        "credits": list(credits_of(profile.best)),
    }


@router.get("/evidence")
def evidence(site: CurrentSite, asked: Annotated[CellParameters, Query()]) -> EvidenceJson:
    """The papers behind one count of a survey, comparison, method or dataset, the best-evidenced first."""
    found = find_evidence(site, asked)
    return {
        "papers": found.papers,
        "hits": [hit_json(hit) for hit in found.hits],
        "related": [related_json(each) for each in found.related],
        "credits": list(found.credits),
    }
