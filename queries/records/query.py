"""What is asked: a question, its slots, filters and constraints."""

import re
from dataclasses import dataclass, field

from kg.amounts import read_threshold
from kg.errors import InputError
from kg.records import Direction, Outcome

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
