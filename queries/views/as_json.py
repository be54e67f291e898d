"""An answer as JSON. The types here are its one definition: OpenAPI describes the replies from them."""

from dataclasses import asdict
from typing import cast

from typing_extensions import TypedDict  # before Python 3.12, pydantic can't read typing's

from kg.amounts import AmountBound, AmountKind, AmountScale, AmountShape
from kg.records import Direction, Mechanism, Outcome, Paper
from kg.serialise import Json, mechanism_json
from queries.records import Answer, CostVerdict, Hit, Intent, NoAnswer, Query, RelatedPaper


class SpanJson(TypedDict):
    """A slice of the abstract. Offsets count Unicode code points, as Python does."""

    text: str
    start: int
    end: int


class AmountJson(TypedDict):
    """What an amount's words say. Null is not stated."""

    value: float | None
    """The number, where there is only one."""
    numbers: list[float]
    shape: AmountShape
    unit: str | None
    bound: AmountBound | None
    kind: AmountKind | None
    """The size of a change, or the score that was reached."""
    scale: AmountScale | None


class MechanismJson(TypedDict):
    """One paper's claim."""

    id: str
    operation: SpanJson
    effect: SpanJson
    direction: Direction
    confidence: float
    metric: str
    outcome: Outcome
    trigger: SpanJson | None
    amount: SpanJson | None
    baseline: SpanJson | None
    dataset: SpanJson | None
    definition: str | None
    """What a coined name stands for."""
    methods: list[str]
    datasets: list[str]
    baselines: list[str]
    parsed_amount: AmountJson | None


class CitationJson(TypedDict):
    id: str
    title: str
    year: int | None
    url: str | None


class CitedPaperJson(CitationJson):
    source: str


class CostJson(TypedDict):
    """What the paper says of a metric to keep."""

    metric: str
    verdict: CostVerdict
    mechanism: MechanismJson | None


class HitJson(MechanismJson):
    score: float
    evidence: str
    tasks: list[str]
    other_effects: list[MechanismJson]
    costs: list[CostJson]
    paper: CitedPaperJson


class RelatedJson(TypedDict):
    """A paper that answers the question but has no fitting claim, with the sentence of its result."""

    paper: CitedPaperJson
    evidence: str
    score: float


class FamilyJson(TypedDict):
    name: str
    papers: int
    hits: list[HitJson]


class ConstraintsJson(TypedDict):
    keep: list[str]
    without: list[str]
    at_least: str | None


class QueryJson(TypedDict):
    """The slots as they were read; null is open."""

    question: str | None
    effect: str | None
    direction: Direction | None
    task: str | None
    operation: str | None
    outcome: Outcome | None
    qualifiers: list[str]
    filters: Json
    """Each filter in force, under its parameter's name."""
    constraints: ConstraintsJson
    ignored: list[str]
    """Words of the question that took no part in the search."""


class SearchedJson(TypedDict):
    metrics: list[str]
    tasks: list[str]


class AnswerJson(TypedDict):
    query: QueryJson
    intent: Intent
    sides: list[str]
    hits: list[HitJson]
    related: list[RelatedJson]
    papers: int
    """How many papers have a fitting claim, before the limit."""
    outcomes: dict[str, int]
    """How many of those have such a claim with each outcome."""
    searched: SearchedJson
    families: list[FamilyJson]
    reason: NoAnswer | None
    """Why there are no hits."""
    notes: list[str]
    suggestions: list[str]
    credits: list[str]
    """Notices that must be shown with these papers."""


def _claim(paper: Paper, mechanism: Mechanism) -> MechanismJson:
    return cast(MechanismJson, mechanism_json(paper.abstract, mechanism))


def citation_json(paper: Paper) -> CitedPaperJson:
    return {
        "id": paper.id,
        "title": paper.title,
        "year": paper.year,
        "url": paper.url,
        "source": paper.source,
    }


def hit_json(hit: Hit) -> HitJson:
    paper = hit.paper
    return {
        **_claim(paper, hit.mechanism),
        "score": hit.score,
        "evidence": hit.evidence,
        "tasks": list(hit.tasks),
        "definition": hit.definition,
        "other_effects": [_claim(paper, other) for other in hit.other_effects],
        "costs": [
            {
                "metric": c.metric,
                "verdict": c.verdict,
                "mechanism": _claim(paper, c.mechanism) if c.mechanism else None,
            }
            for c in hit.costs
        ],
        "paper": citation_json(paper),
    }


def related_json(related: RelatedPaper) -> RelatedJson:
    return {"paper": citation_json(related.paper), "evidence": related.evidence, "score": related.score}


def query_json(query: Query) -> QueryJson:
    limits = query.constraints
    return {
        "question": query.question,
        "effect": query.effect,
        "direction": query.direction or query.movement,
        "task": query.task,
        "operation": query.operation,
        "outcome": query.outcome,
        "qualifiers": list(query.qualifiers),
        "filters": {"direction": query.direction, **asdict(query.filters)},
        "constraints": {
            "keep": list(limits.keep),
            "without": list(limits.without),
            "at_least": limits.at_least,
        },
        "ignored": list(query.ignored),
    }


def answer_json(answer: Answer) -> AnswerJson:
    """What `kgctl ask --format json` prints, and /api/ask returns."""
    return {
        "query": query_json(answer.query),
        "intent": answer.intent,
        "sides": list(answer.sides),
        "hits": [hit_json(hit) for hit in answer.hits],
        "related": [related_json(each) for each in answer.related],
        "papers": answer.papers,
        "outcomes": asdict(answer.outcomes),
        "searched": {"metrics": list(answer.metrics), "tasks": list(answer.tasks)},
        "families": [
            {"name": family.name, "papers": family.papers, "hits": [hit_json(hit) for hit in family.hits]}
            for family in answer.families
        ],
        "reason": answer.reason,
        "notes": list(answer.notes),
        "suggestions": list(answer.suggestions),
        "credits": list(answer.credits),
    }
