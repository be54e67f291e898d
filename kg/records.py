"""The records that cross package borders."""

import hashlib
from dataclasses import dataclass, field
from enum import StrEnum


class Direction(StrEnum):
    """How the abstract says that an effect moved."""

    POSITIVE = "positive"
    NEGATIVE = "negative"
    OTHER = "other"


class Outcome(StrEnum):
    """Whether that movement is good news."""

    BETTER = "better"
    WORSE = "worse"
    UNKNOWN = "unknown"
    PRESERVED = "preserved"  # said to stay level, as in "no loss in BLEU"


@dataclass(frozen=True, slots=True)
class Span:
    """A slice of an abstract, by Python string offsets."""

    text: str
    start: int
    end: int

    def __post_init__(self) -> None:
        if self.start < 0 or not self.text or self.end - self.start != len(self.text):
            raise ValueError(f"{self.text!r} does not fill the offsets {self.start} to {self.end}")

    @classmethod
    def of(cls, abstract: str, start: int, end: int) -> "Span":
        return cls(abstract[start:end], start, end)

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(frozen=True, slots=True, kw_only=True)
class Paper:
    """A paper's record. An absent abstract is the empty string."""

    id: str
    abstract: str
    title: str = ""
    year: int | None = None
    url: str | None = None
    authors: tuple[str, ...] = ()  # each as "Last, First"
    venues: tuple[str, ...] = ()  # short lower-case names, such as "acl"
    published_in: str | None = None  # the title of the proceedings or journal
    acl_id: str | None = None
    doi: str | None = None
    arxiv_id: str | None = None
    citation_key: str | None = None
    source: str = "file"


@dataclass(frozen=True, slots=True)
class Skipped:
    """A record that a source read but that can't be used."""

    reason: str
    where: str  # a paper id, or a file and line
    paper: Paper | None = None  # set where the record itself was readable


@dataclass(frozen=True, slots=True, kw_only=True)
class Claim:
    """What a model or a label says of an abstract, before de-duplication and naming."""

    operation: Span
    effect: Span
    direction: Direction
    confidence: float = 1.0
    trigger: Span | None = None
    amount: Span | None = None
    baseline: Span | None = None
    dataset: Span | None = None
    definition: Span | None = None  # where the operation is a coined name, the phrase that says what it is
    stated_outcome: Outcome | None = None  # a model's or a label's; None leaves the outcome to the rules


@dataclass(frozen=True, slots=True, kw_only=True)
class Mechanism(Claim):
    """One paper's claim that an operation moves an effect, with its id, outcome and canonical names."""

    id: str
    metric: str
    outcome: Outcome
    methods: tuple[str, ...] = ()
    datasets: tuple[str, ...] = ()
    baselines: tuple[str, ...] = ()  # names of methods


@dataclass(frozen=True, slots=True)
class TaskScore:
    name: str
    score: float


@dataclass(frozen=True, slots=True)
class Prediction:
    """What the models, or a set of labels, say of a paper."""

    paper: Paper
    tasks: tuple[TaskScore, ...] = ()
    claims: tuple[Claim, ...] = ()
    vector: bytes | None = field(default=None, compare=False, repr=False)  # see `kg.vectors`


@dataclass(frozen=True, slots=True)
class Extraction:
    """A paper with its tasks, best first, and its mechanisms."""

    paper: Paper
    tasks: tuple[TaskScore, ...] = ()
    mechanisms: tuple[Mechanism, ...] = ()


def span_gap(one: Span, other: Span) -> int:
    """The number of characters between two spans, or 0 if they touch or overlap."""
    return max(0, one.start - other.end, other.start - one.end)


def text_hash(*parts: str) -> str:
    """A short, stable digest of some texts."""
    return hashlib.sha256("\x00".join(parts).encode()).hexdigest()[:16]
