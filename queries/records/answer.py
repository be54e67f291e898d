"""What is answered: hits, related papers and families, or the reason why there are none."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from textwrap import shorten

from kg.attribution import attribution
from kg.records import Mechanism, Paper
from kg.serialise import Json
from kg.text.wording import counted
from queries.records.query import Query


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
    MENTIONED = "mentioned"  # no claim decides, but the quoted evidence names the metric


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
    other_effects: tuple[Mechanism, ...] = ()  # the paper's other claims, worse outcomes first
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
        limits = asdict(query.filters) | asdict(query.constraints)
        named = (f"{name}: {value}" for name, value in limits.items() if value)
        slots = (query.operation, query.effect, query.task, *query.qualifiers, *named)
        asked = query.question or ", ".join(filter(None, slots))
        found = self.reason or f"{len(self.hits)} of {counted(self.papers, 'paper')}"
        return f"<Answer to {shorten(asked, 80)!r}: {found}, {len(self.related)} related>"

    def _repr_html_(self) -> str:
        from queries.views.notebook import answer_html

        return answer_html(self)
