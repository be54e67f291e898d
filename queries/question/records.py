"""What a question was understood to ask."""

from dataclasses import dataclass

from kg.metrics import Metric
from kg.records import Outcome
from queries.records import Intent as Intent
from queries.records import Query


@dataclass(frozen=True, slots=True)
class Frame:
    """What the form of a question says, whatever its subject."""

    intent: Intent = Intent.FIND
    operation: str | None = None
    outcome: Outcome | None = None
    sides: tuple[str, ...] = ()
    baseline: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Reading:
    query: Query  # the caller's, with its open slots and filters filled from the question
    metric: Metric | None
    tasks: tuple[str, ...]  # without their subtasks; empty if the slot is open or its task unknown
    topics: tuple[str, ...]  # the qualifiers that are the question's subject, and not only a preference
    typos: tuple[tuple[str, str], ...]
    intent: Intent = Intent.FIND
    sides: tuple[str, ...] = ()  # of a comparison; "what beats B" has one
    further_metrics: tuple[Metric, ...] = ()  # where the question names several effects
    conceded: tuple[str, ...] = ()  # metrics that are to get worse, as in "faster, with worse BLEU"
    text: str = ""  # to search by: typos mended, and without filler, years, venues and excluded methods
    implied: tuple[str, ...] = ()  # the field's terms for what the question describes in lay words
