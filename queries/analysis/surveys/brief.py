"""A survey cut down to a table for one page of a paper. Its rows still add up to the whole."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace

from kg.entities import is_efficiency_method
from queries.analysis.surveys.records import Survey, SurveyFamily
from queries.analysis.surveys.shifts import notes_beside
from queries.records import OutcomeCounts

FAMILIES, CITED = 15, 3


def _total(outcomes: Iterable[OutcomeCounts]) -> OutcomeCounts:
    return OutcomeCounts(**sum((Counter(asdict(each)) for each in outcomes), Counter[str]()))


def _as_one_row(families: Sequence[SurveyFamily], survey: Survey) -> SurveyFamily:
    counts = {year: sum(each.by_year.get(year, 0) for each in families) for year in survey.by_year}
    by_year = {year: count for year, count in counts.items() if count}
    return SurveyFamily(
        name=f"{len(families):,} further families",
        paper_ids=tuple(paper for each in families for paper in each.paper_ids),
        by_year=by_year,
        share_by_year={year: count / survey.held_by_year[year] for year, count in by_year.items()},
        outcomes=_total(each.outcomes for each in families),
        other_outcomes=_total(each.other_outcomes for each in families),
        area=None,
        is_broad=False,
    )


def in_brief(survey: Survey) -> Survey:
    """Keep the largest families, and fold the others into one row. `survey` has `CITED` hits a family."""
    named = [family for family in survey.families if family.area]
    unnamed = [replace(family, best=()) for family in survey.families if not family.area]
    note = f"A family cites its {CITED} best-evidenced papers at most."
    if len(named) <= FAMILIES + 1:
        return replace(survey, families=(*named, *unnamed), notes=(*survey.notes, note))
    is_of_efficiency = survey.is_of_efficiency
    if is_of_efficiency:  # otherwise the families that are large in any topic would take the rows
        named.sort(key=lambda each: not is_efficiency_method(each.name))
    shown, folded = named[:FAMILIES], named[FAMILIES:]
    which = "families, efficiency techniques first," if is_of_efficiency else "families"
    return replace(
        survey,
        families=(*shown, _as_one_row(folded, survey), *unnamed),
        folded=len(folded),
        notes=(*notes_beside(survey, shown), f"The {FAMILIES} largest {which} have a row each. {note}"),
    )
