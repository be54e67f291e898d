"""What is asked and what is answered."""

import re
from dataclasses import dataclass, field
from enum import StrEnum
from textwrap import shorten

from kg.amounts import read_threshold
from kg.attribution import attribution
from kg.errors import InputError
from kg.records import Direction, Mechanism, Outcome, Paper
from kg.serialise import Json
from kg.text.wording import counted

LONGEST_QUESTION = 1000

_YEARS = re.compile(r"([0-9]{4})|([0-9]{4})?\s*[-–]\s*([0-9]{4})?")


@dataclass(frozen=True, slots=True, kw_only=True)
class Filters:
    """Conditions that every hit meets. They apply before the best hits are chosen."""

    year: int | str | None = None  # 2021, "2019-2021", "2019-" or "-2021"
    venue: str | None = None  # a short name, such as "acl"
    dataset: str | None = None  # a dataset's name, or part of it
    min_confidence: float = 0.0
    has_amount: bool = False
    collection: str | None = None
    outside_collection: str | None = None
    method: str | None = None  # claims that use this method, or a kind of it
    baseline: str | None = None  # claims measured against this method
    metric: str | None = None  # claims with this very metric, and none like it

    def __post_init__(self) -> None:
        if not 0 <= self.min_confidence <= 1:
            raise InputError(f"The confidence {self.min_confidence} is not between 0 and 1.")
        if self.years and self.years[0] > self.years[1]:
            raise InputError(f"The years {self.year} run backwards.", "Put the earlier year first.")

    @property
    def years(self) -> tuple[int, int] | None:
        """The first and last year, both included."""
        if self.year is None or self.year == "":
            return None
        found = _YEARS.fullmatch(str(self.year).strip())
        if not found or not any(found.groups()):
            raise InputError(f"Can't read the year {self.year!r}.", "Write 2021, 2019-2021 or 2019-.")
        only, first, last = found.groups()
        return int(only or first or 0), int(only or last or 9999)


@dataclass(frozen=True, slots=True, kw_only=True)
class Constraints:
    """What a gain may not cost, may not use, and must reach."""

    keep: tuple[str, ...] = ()  # metrics that must not get worse
    without: tuple[str, ...] = ()  # methods to leave out
    at_least: str | None = None  # an amount, such as "2x" or "10%"

    def __post_init__(self) -> None:
        if self.at_least and read_threshold(self.at_least) is None:
            raise InputError(f"Can't read the amount {self.at_least!r}.", "Write 2x, 10% or 1.5 points.")


@dataclass(frozen=True, slots=True, kw_only=True)
class Query:
    """A question, its slots, or both. A slot that is given wins over the question; None is open."""

    question: str | None = None
    effect: str | None = None
    direction: Direction | None = None  # only claims with this very label
    task: str | None = None
    operation: str | None = None
    outcome: Outcome | None = None  # claims with this outcome, then those that state no change
    movement: Direction | None = None  # the way that the question wants the effect to go; not a filter
    qualifiers: tuple[str, ...] = ()  # words that fill no slot and affect the ranking
    filters: Filters = field(default_factory=Filters)
    constraints: Constraints = field(default_factory=Constraints)
    ignored: tuple[str, ...] = ()  # words of the question that took no part in the search
    dropped: tuple[str, ...] = ()  # parts of the question to leave out, such as "task" or "keep:BLEU"

    def __post_init__(self) -> None:
        slots = (self.question, self.effect, self.task, self.operation, *self.qualifiers)
        names = (self.filters.dataset, self.filters.method, self.filters.baseline, self.filters.metric)
        for text in (*slots, *names, *self.constraints.keep, *self.constraints.without):
            if text and len(text) > LONGEST_QUESTION:
                raise InputError(f"A question or slot may have {LONGEST_QUESTION} characters at most.")


class Intent(StrEnum):
    """The kind of answer that a question asks for."""

    FIND = "find"
    HARMS = "harms"  # "does X ever hurt?"
    COMPARE = "compare"  # "A vs B", "what beats B"
    SURVEY = "survey"  # "what changed in X"


class CostVerdict(StrEnum):
    KEPT = "kept"
    LOST = "lost"
    NOT_STATED = "not_stated"


@dataclass(frozen=True, slots=True, kw_only=True)
class Cost:
    """What a hit's paper says of a metric that the query wants kept."""

    metric: str
    verdict: CostVerdict
    mechanism: Mechanism | None = None  # the claim that says so


@dataclass(frozen=True, slots=True, kw_only=True)
class Hit:
    """One paper's best claim for a query."""

    mechanism: Mechanism
    paper: Paper
    score: float  # 0 to 1; hits come in falling order
    evidence: str
    tasks: tuple[str, ...] = ()  # the paper's own
    definition: str | None = None  # where the operation is a coined name, the phrase that says what it is
    other_effects: tuple[Mechanism, ...] = ()  # the paper's other claims, bad news first
    costs: tuple[Cost, ...] = ()  # one for each metric to keep


@dataclass(frozen=True, slots=True, kw_only=True)
class RelatedPaper:
    """A paper that answers the question but has no fitting claim."""

    paper: Paper
    evidence: str  # the sentence that states its result
    score: float


@dataclass(frozen=True, slots=True, kw_only=True)
class OutcomeCounts:
    """How many matching papers have a claim with each outcome. A paper may count under several."""

    better: int = 0
    preserved: int = 0
    worse: int = 0
    unknown: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Family:
    """Hits whose operations are alike."""

    name: str
    papers: int  # distinct papers; `hits` may hold only the best of them
    hits: tuple[Hit, ...]


class NoAnswer(StrEnum):
    """Why an answer has no hits."""

    NOTHING_INGESTED = "nothing_ingested"
    NOT_UNDERSTOOD = "not_understood"
    UNKNOWN_TASK = "unknown_task"
    UNKNOWN_EFFECT = "unknown_effect"
    UNKNOWN_OPERATION = "unknown_operation"
    NO_SUCH_CLAIM = "no_such_claim"
    FILTERED_OUT = "filtered_out"


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Answer:
    query: Query  # with the slots as they were read
    hits: tuple[Hit, ...] = ()
    papers: int = 0  # how many papers match, before the limit
    metrics: tuple[str, ...] = ()  # the metric names searched, best match first; empty if the slot is open
    tasks: tuple[str, ...] = ()  # the task names searched, subtasks included; empty if the slot is open
    families: tuple[Family, ...] = ()  # only when grouping was asked for
    reason: NoAnswer | None = None  # set when there are no hits
    notes: tuple[str, ...] = ()  # sentences for the reader: why it is empty, what was corrected
    suggestions: tuple[str, ...] = ()  # questions to try instead
    related: tuple[RelatedPaper, ...] = ()
    intent: Intent = Intent.FIND
    sides: tuple[str, ...] = ()  # of a comparison; "what beats B" has one
    outcomes: OutcomeCounts = OutcomeCounts()

    @property
    def credits(self) -> tuple[str, ...]:
        """Notices that must be shown with these hits."""
        hits = (*self.hits, *(hit for family in self.families for hit in family.hits))
        credit = attribution([*(hit.paper for hit in hits), *(each.paper for each in self.related)])
        return (credit,) if credit else ()

    def to_records(self) -> list[Json]:
        """A flat row for each hit, then for each related paper, as `pandas.DataFrame` takes them."""
        from queries.views.rows import answer_rows

        return answer_rows(self)

    def __repr__(self) -> str:
        query = self.query
        asked = query.question or ", ".join(filter(None, (query.operation, query.effect, query.task)))
        found = self.reason or f"{len(self.hits)} of {counted(self.papers, 'paper')}"
        return f"<Answer to {shorten(asked, 80)!r}: {found}, {len(self.related)} related>"

    def _repr_html_(self) -> str:
        from queries.views.notebook import answer_html

        return answer_html(self)


class Slot(StrEnum):
    """What can be completed."""

    EFFECT = "effect"
    TASK = "task"
    OPERATION = "operation"
    VENUE = "venue"
    DATASET = "dataset"
    COLLECTION = "collection"
    METHOD = "method"
    BASELINE = "baseline"


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    papers: int  # papers with a mechanism


@dataclass(frozen=True, slots=True, kw_only=True)
class TaskNode:
    """A task with the counts that a search for it finds. A task with several parents appears under each."""

    name: str
    papers: int
    mechanisms: int
    children: tuple["TaskNode", ...] = ()
