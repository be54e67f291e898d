"""A topic's method families, counted over all its papers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from kg.attribution import SEMANTIC_SCHOLAR, SEMANTIC_SCHOLAR_CREDIT
from kg.store.overview import has_source
from kg.text.wording import counted
from queries.analysis.surveys.facets import grouped_by
from queries.analysis.surveys.families import FamilySorter, area_of, is_broad_family
from queries.analysis.surveys.periods import thin_years
from queries.analysis.surveys.records import Facet, Survey, SurveyFamily
from queries.analysis.surveys.scope import Scope
from queries.analysis.surveys.shifts import trends
from queries.matching.tasks import with_subtasks
from queries.ranking.notes import on_constraints
from queries.records import Query

_METRICS_NAMED = 6


def topic_of(query: Query) -> str:
    filters = query.filters
    slots = (query.operation, filters.method, query.effect, query.task, filters.dataset, *query.qualifiers)
    return query.question or ", ".join(filter(None, slots)) or "all papers"


def notes_on(scope: Scope) -> Iterator[str]:
    for typed, meant in scope.matches.reading.typos:
        yield f"Read “{typed}” as “{meant}”."
    if scope.query.ignored and len(scope.rows):
        yield f"Ignored: {', '.join(f'“{each}”' for each in scope.query.ignored)}."
    yield from on_constraints(scope.matches)
    if scope.unread:
        yield (
            f"The models have yet to read {counted(scope.unread, 'paper')}, so some counts are too low."
            " Shares are of the papers that they have read."
        )
    if scope.too_costly:
        kept = " or ".join(scope.query.constraints.keep)
        yield f"Left out {counted(scope.too_costly, 'paper')} with worse {kept}."


def _metrics_counted(scope: Scope) -> Iterator[str]:
    """A metric brings in its narrower and kindred ones, which the conditions alone don't show."""
    if not (metric := scope.matches.reading.metric):
        return
    groups = scope.groups(grouped_by(scope.table, Facet.METRIC, scope.tallied(scope.rows)))
    if any(each.name != metric.name for each in groups):
        first = sorted(groups, key=lambda each: each.name != metric.name)[:_METRICS_NAMED]
        named = ", ".join(f"{each.name} ({each.papers:,})" for each in first)
        more = f" and {len(groups) - len(first):,} more" if len(groups) > len(first) else ""
        yield f"Metrics counted, with their papers: {named}{more}."


def _untallied(scope: Scope) -> Iterator[str]:
    papers, tallied = (
        len(scope.first_of_each_paper(each)) for each in (scope.rows, scope.tallied(scope.rows))
    )
    if papers > tallied:
        yield (
            f"Counted, but in no tally on the topic: {counted(papers - tallied, 'paper')} where it is"
            " mentioned and only performance is claimed."
        )


def _families(scope: Scope, best: int | None) -> tuple[SurveyFamily, ...]:
    sorter = FamilySorter(scope)
    families = (
        SurveyFamily(
            **scope.counts(name, rows, best),
            area=area_of(name),
            is_broad=is_broad_family(name),
            other_outcomes=scope.outcomes(sorter.on_other_metrics(name, rows)),
        )
        for name, rows in sorter.families(scope.rows).items()
    )
    return tuple(sorted(families, key=lambda family: -family.papers))  # ties stay in the order of evidence


def survey_of(scope: Scope, topic: str, best: int | None, reasons: Sequence[str] = ()) -> Survey:
    """`best` is the number of hits for each family, or None for one from every paper."""
    matches, families = scope.matches, _families(scope, best)
    counts = scope.counts(topic, scope.rows)
    notes = [
        *notes_on(scope),
        *reasons,
        *thin_years(scope.held_by_year, counts["by_year"]),
        *_metrics_counted(scope),
        *_untallied(scope),
    ]
    survey = Survey(
        **counts,
        query=scope.query,
        families=families,
        held_by_year=scope.held_by_year,
        without_claim=scope.ids_of(scope.without_claim),
        metrics=matches.metrics,
        tasks=with_subtasks(matches.reading.tasks),
        notes=tuple(dict.fromkeys(notes)),
        credits=(SEMANTIC_SCHOLAR_CREDIT,) if has_source(scope.store, SEMANTIC_SCHOLAR) else (),
    )
    return replace(survey, notes=(*survey.notes, *trends(survey)))
