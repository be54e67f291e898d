"""What surveys, comparisons and profiles hold. Every count is of distinct papers."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from textwrap import shorten

from kg.attribution import attribution
from kg.metrics import Aspect, name_metric
from kg.records import Outcome, Paper
from kg.serialise import Json
from kg.text.wording import counted
from queries.records import Hit, OutcomeCounts, Query, RelatedPaper

ByYear = Mapping[int | None, int]  # in rising order, and then None for papers without a year


class Facet(StrEnum):
    """What claims can be grouped by."""

    FAMILY = "family"
    METRIC = "metric"
    TASK = "task"
    METHOD = "method"
    BASELINE = "baseline"
    DATASET = "dataset"


def credits_of(found: Iterable[Hit | RelatedPaper]) -> tuple[str, ...]:
    return tuple(filter(None, [attribution(each.paper for each in found)]))


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class PaperGroup:
    """The papers whose claims share a method, metric, task or dataset."""

    name: str
    paper_ids: tuple[str, ...]  # all of them, the best-evidenced first
    by_year: ByYear
    share_by_year: Mapping[int | None, float]  # of the papers held for each year
    outcomes: OutcomeCounts
    best: tuple[Hit, ...] = ()  # a claim from each of the first papers

    @property
    def papers(self) -> int:
        return len(self.paper_ids)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {shorten(self.name, 80)!r}: {counted(self.papers, 'paper')}>"


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class SurveyFamily(PaperGroup):
    area: str | None  # of the catalogue; None for the papers that name no method of it
    is_broad: bool  # a model or a method that most papers use, such as Fine-Tuning
    other_outcomes: OutcomeCounts  # of the same methods, on metrics other than the topic's


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Survey(PaperGroup):
    """The method families of a topic. Each paper is in exactly one."""

    query: Query  # with the slots as they were read
    families: tuple[SurveyFamily, ...]  # all of them, the largest first
    held_by_year: ByYear  # all read papers that pass the filters on year, venue and collection
    without_claim: tuple[str, ...]  # ids of further papers on the topic, which no count includes
    metrics: tuple[str, ...]  # the names searched; empty if any metric counts
    tasks: tuple[str, ...]
    notes: tuple[str, ...]
    credits: tuple[str, ...]  # notices that must be shown with these papers
    folded: int = 0  # in a brief survey, the number of families that share one row

    @property
    def is_of_efficiency(self) -> bool:
        return any(name_metric(each).aspect is Aspect.EFFICIENCY for each in self.metrics)

    def cited_papers(self) -> Iterator[Paper]:
        return (hit.paper for family in self.families for hit in family.best)

    def to_records(self) -> list[Json]:
        """A flat row for each family, as `pandas.DataFrame` takes them."""
        from queries.analysis.surveys.as_json import family_rows

        return family_rows(self)

    def __repr__(self) -> str:
        largest = ", ".join([f"{each.name} {each.papers:,}" for each in self.families if each.area][:3])
        found = f"{counted(self.papers, 'paper')} in {counted(len(self.families), 'group')}"
        return f"<Survey of {shorten(self.name, 80)!r}: {found}{largest and f' ({largest})'}>"


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Profile(PaperGroup):
    """The record of one method or dataset. Each list is complete, with the largest group first."""

    metrics: tuple[PaperGroup, ...]
    tasks: tuple[PaperGroup, ...]
    datasets: tuple[PaperGroup, ...]
    methods: tuple[PaperGroup, ...]
    baselines: tuple[PaperGroup, ...]


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Matchup(PaperGroup):
    """The claims in which one method is measured against another. Its outcomes are the method's."""

    method: str | None  # None for any
    baseline: str


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Comparison:
    query: Query
    sides: tuple[Profile, ...]
    matchups: tuple[Matchup, ...]  # one for each direction, with a claim of each sentence in `best`
    without_claim: tuple[str, ...]  # ids of all other papers that name both sides
    related: tuple[RelatedPaper, ...]  # the first of those
    held_by_year: ByYear
    notes: tuple[str, ...]
    unconditional: int = 0  # where the conditions leave no head-to-head claim, the papers with one otherwise

    @property
    def head_to_head(self) -> tuple[Hit, ...]:
        """A claim of each sentence that sets the sides against each other. Amounts are not comparable."""
        return tuple(hit for matchup in self.matchups for hit in matchup.best)

    @property
    def credits(self) -> tuple[str, ...]:
        return credits_of(
            [*self.head_to_head, *self.related, *(hit for side in self.sides for hit in side.best)]
        )

    def to_records(self) -> list[Json]:
        """A flat row for each claim of `head_to_head`."""
        from queries.analysis.surveys.as_json import head_to_head_rows

        return head_to_head_rows(self)

    def __repr__(self) -> str:
        sides = " and ".join(f"{shorten(s.name, 40)!r} ({counted(s.papers, 'paper')})" for s in self.sides)
        return f"<Comparison of {sides}: {counted(len(self.head_to_head), 'claim')} head to head>"


@dataclass(frozen=True, slots=True, kw_only=True)
class Cell:
    """Which of a query's claims one count stands for."""

    uses: str | None = None
    against: str | None = None
    apart_from: str | None = None  # the other side of a comparison, where `uses` might include it
    by: Facet | None = None
    name: str | None = None  # of a group under `by`
    other_metrics: bool = False  # the same methods' claims on metrics other than the topic's
    years: str | None = None  # as in `Filters`, with "0000" for papers without a year
    outcome: Outcome | None = None
    without_claim: bool = False  # the papers on the topic, or that name both sides, with no fitting claim


@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence:
    """One page of the papers behind a count."""

    query: Query
    papers: int
    hits: tuple[Hit, ...] = ()
    related: tuple[RelatedPaper, ...] = ()

    @property
    def credits(self) -> tuple[str, ...]:
        return credits_of([*self.hits, *self.related])
