"""The shapes of the API's replies, for OpenAPI. Keys that the command line adds later pass through."""

from pydantic import BaseModel, ConfigDict, Field

from kg.amounts import AmountBound, AmountKind, AmountScale, AmountShape
from kg.records import Direction, Outcome, Span, TaskScore
from queries.records import NoAnswer


class Failure(BaseModel):
    error: str
    fix: str | None


class _Reply(BaseModel):
    model_config = ConfigDict(extra="allow")


class ParsedAmount(_Reply):
    """What an amount's words say. Null is not stated."""

    value: float | None = Field(description="The number, where there is only one.")
    numbers: list[float]
    shape: AmountShape
    unit: str | None
    bound: AmountBound | None
    kind: AmountKind | None = Field(description="The size of a change, or the score that was reached.")
    scale: AmountScale | None


class Mechanism(_Reply):
    """One paper's claim. Spans count Unicode code points in the abstract, as Python does."""

    id: str
    operation: Span
    effect: Span
    direction: Direction
    confidence: float
    metric: str
    outcome: Outcome
    trigger: Span | None
    amount: Span | None
    baseline: Span | None
    dataset: Span | None
    parsed_amount: ParsedAmount | None


class Citation(_Reply):
    id: str
    title: str
    year: int | None
    url: str | None


class Paper(Citation):
    abstract: str
    tasks: list[TaskScore]
    mechanisms: list[Mechanism]
    credits: list[str] = Field(description="Notices that must be shown with this paper.")


class Hit(Mechanism):
    score: float
    evidence: str
    tasks: list[str]
    definition: str | None = Field(description="What a coined name stands for.")
    other_effects: list[Mechanism]
    paper: Citation


class Family(_Reply):
    name: str
    papers: int
    hits: list[Hit]


class Reading(_Reply):
    """The slots as they were read; null is open."""

    question: str | None
    effect: str | None
    direction: Direction | None
    task: str | None
    operation: str | None
    outcome: Outcome | None
    qualifiers: list[str]


class Answer(_Reply):
    query: Reading
    hits: list[Hit]
    papers: int = Field(description="How many papers match, before the limit.")
    families: list[Family]
    reason: NoAnswer | None = Field(description="Why there are no hits.")
    notes: list[str]
    suggestions: list[str]
    credits: list[str] = Field(description="Notices that must be shown with these hits.")
