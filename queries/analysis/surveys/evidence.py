"""The papers behind any one count of a survey, comparison or profile."""

from queries.analysis.surveys.compare import claims_of, side_name, unmatched_papers
from queries.analysis.surveys.facets import grouped_by
from queries.analysis.surveys.families import FamilySorter
from queries.analysis.surveys.mentions import with_sentences
from queries.analysis.surveys.records import Cell, Evidence, Facet
from queries.analysis.surveys.scope import Scope
from queries.index.columns import Rows
from queries.matching.text import search_text
from queries.records import Filters


def _claims(scope: Scope, cell: Cell) -> Rows:
    rows, name = claims_of(scope, cell.uses, cell.against, cell.apart_from), cell.name or ""
    if cell.by is Facet.FAMILY:
        sorter = FamilySorter(scope)
        rows = sorter.families(rows).get(name, rows[:0])
        if cell.other_metrics:
            rows = sorter.on_other_metrics(name, rows)
    elif cell.by:
        rows = grouped_by(scope.table, cell.by, rows).get(name, rows[:0])
    if span := Filters(year=cell.years).years:
        years = scope.table.years[scope.table.papers[rows]]
        rows = rows[(span[0] <= years) & (years <= span[1])]
    if cell.outcome and not cell.other_metrics:
        rows = scope.tallied(rows)
    return scope.with_outcome(rows, cell.outcome) if cell.outcome else rows


def _without_claim(scope: Scope, cell: Cell, page: slice) -> Evidence:
    papers, words = scope.without_claim, [search_text(scope.matches.reading)]
    if cell.uses and cell.apart_from:
        papers, words = (
            unmatched_papers(scope, cell.uses, cell.apart_from),
            [side_name(cell.uses), side_name(cell.apart_from)],
        )
    return Evidence(query=scope.query, papers=len(papers), related=with_sentences(scope, papers[page], words))


def evidence_for(scope: Scope, cell: Cell, page: slice) -> Evidence:
    if cell.without_claim:
        return _without_claim(scope, cell, page)
    first = scope.first_of_each_paper(_claims(scope, cell))
    return Evidence(query=scope.query, papers=len(first), hits=scope.hits(first[page]))
