"""Surveys and comparisons as JSON and as flat rows. OpenAPI describes the replies from these types."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import TypeVar

from typing_extensions import TypedDict  # before Python 3.12, pydantic can't read typing's

from kg.entities import is_the_method
from kg.records import Outcome
from kg.serialise import Json
from queries.analysis.surveys.records import Comparison, Matchup, PaperGroup, Profile, Survey
from queries.records import Hit
from queries.views.as_json import (
    HitJson,
    QueryJson,
    RelatedJson,
    SearchedJson,
    hit_json,
    query_json,
    related_json,
)
from queries.views.rows import claim_row

Number = TypeVar("Number", int, float)


class CountsJson(TypedDict):
    name: str
    papers: int
    by_year: dict[str, int]
    """Papers for each year, and under "unknown" those without one."""
    share_by_year: dict[str, float]
    """Each count divided by the papers held for its year."""
    outcomes: dict[str, int]
    """Papers with a claim of each outcome. One paper may count under several."""
    paper_ids: list[str]
    """All of the papers, the best-evidenced first."""


class SurveyFamilyJson(CountsJson):
    area: str | None
    """Null for the papers that name no method of the catalogue."""
    is_broad: bool
    other_outcomes: dict[str, int]
    """The same methods' outcomes on metrics other than the topic's."""
    best: list[HitJson]


class SurveyJson(TypedDict):
    topic: str
    query: QueryJson
    searched: SearchedJson
    papers: int
    by_year: dict[str, int]
    share_by_year: dict[str, float]
    held_by_year: dict[str, int]
    outcomes: dict[str, int]
    families: list[SurveyFamilyJson]
    """All families, the largest first. Each paper is in exactly one."""
    without_claim: list[str]
    """Further papers on the topic, with no fitting claim. No count includes them."""
    notes: list[str]
    credits: list[str]


class ProfileJson(CountsJson):
    metrics: list[CountsJson]
    tasks: list[CountsJson]
    datasets: list[CountsJson]
    methods: list[CountsJson]
    baselines: list[CountsJson]
    best: list[HitJson]


class MatchupJson(CountsJson):
    method: str | None
    baseline: str


class HeadToHeadJson(HitJson):
    side: str | None
    """The side that the operation uses."""
    against: str
    favours: str | None
    """The side that the outcome speaks for, if either."""
    is_direct: bool
    """Whether the operation is that method itself, and not something built on it."""


class ComparisonJson(TypedDict):
    query: QueryJson
    head_to_head: list[HeadToHeadJson]
    matchups: list[MatchupJson]
    """The tallies of `head_to_head`, for each direction."""
    sides: list[ProfileJson]
    without_claim: list[str]
    """All other papers that name both sides."""
    related: list[RelatedJson]
    """The first of those, each with a sentence."""
    held_by_year: dict[str, int]
    notes: list[str]
    credits: list[str]


def years_json(by_year: Mapping[int | None, Number]) -> dict[str, Number]:
    return {str(year or "unknown"): value for year, value in by_year.items()}


def counts_json(group: PaperGroup) -> CountsJson:
    return {
        "name": group.name,
        "papers": group.papers,
        "by_year": years_json(group.by_year),
        "share_by_year": years_json(group.share_by_year),
        "outcomes": asdict(group.outcomes),
        "paper_ids": list(group.paper_ids),
    }


def survey_json(survey: Survey) -> SurveyJson:
    return {
        "topic": survey.name,
        "query": query_json(survey.query),
        "searched": {"metrics": list(survey.metrics), "tasks": list(survey.tasks)},
        "papers": survey.papers,
        "by_year": years_json(survey.by_year),
        "share_by_year": years_json(survey.share_by_year),
        "held_by_year": years_json(survey.held_by_year),
        "outcomes": asdict(survey.outcomes),
        "families": [
            {
                **counts_json(family),
                "area": family.area,
                "is_broad": family.is_broad,
                "other_outcomes": asdict(family.other_outcomes),
                "best": [hit_json(hit) for hit in family.best],
            }
            for family in survey.families
        ],
        "without_claim": list(survey.without_claim),
        "notes": list(survey.notes),
        "credits": list(survey.credits),
    }


def profile_json(profile: Profile) -> ProfileJson:
    return {
        **counts_json(profile),
        "metrics": [counts_json(each) for each in profile.metrics],
        "tasks": [counts_json(each) for each in profile.tasks],
        "datasets": [counts_json(each) for each in profile.datasets],
        "methods": [counts_json(each) for each in profile.methods],
        "baselines": [counts_json(each) for each in profile.baselines],
        "best": [hit_json(hit) for hit in profile.best],
    }


def _favoured(matchup: Matchup, hit: Hit) -> str | None:
    return {Outcome.BETTER: matchup.method, Outcome.WORSE: matchup.baseline}.get(hit.mechanism.outcome)


def comparison_json(comparison: Comparison) -> ComparisonJson:
    return {
        "query": query_json(comparison.query),
        "head_to_head": [
            {
                **hit_json(hit),
                "side": matchup.method,
                "against": matchup.baseline,
                "favours": _favoured(matchup, hit),
                "is_direct": is_the_method(hit.mechanism.operation.text, matchup.method or ""),
            }
            for matchup in comparison.matchups
            for hit in matchup.best
        ],
        "matchups": [
            {**counts_json(each), "method": each.method, "baseline": each.baseline}
            for each in comparison.matchups
        ],
        "sides": [profile_json(side) for side in comparison.sides],
        "without_claim": list(comparison.without_claim),
        "related": [related_json(each) for each in comparison.related],
        "held_by_year": years_json(comparison.held_by_year),
        "notes": list(comparison.notes),
        "credits": list(comparison.credits),
    }


def family_rows(survey: Survey) -> list[Json]:
    """Every row has the same keys, with a count and a share for each year held."""
    years = [(year, year or "unknown") for year in survey.held_by_year]
    return [
        {"family": family.name, "area": family.area, "papers": family.papers, **asdict(family.outcomes)}
        | {f"other_{name}": n for name, n in asdict(family.other_outcomes).items() if survey.metrics}
        | {f"papers_{label}": family.by_year.get(year, 0) for year, label in years}
        | {f"share_{label}": family.share_by_year.get(year, 0.0) for year, label in years}
        | {"paper_ids": list(family.paper_ids)}
        for family in survey.families
    ]


def head_to_head_rows(comparison: Comparison) -> list[Json]:
    return [
        {"side": matchup.method, "against": matchup.baseline, "favours": _favoured(matchup, hit)}
        | claim_row(hit.paper, hit.mechanism, hit.tasks)
        for matchup in comparison.matchups
        for hit in matchup.best
    ]
