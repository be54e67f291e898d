"""Every claim that a query covers, whatever its outcome, and the counts over any part of them."""

from dataclasses import replace
from typing import Any

import numpy as np

from kg.entities import method_ancestors, method_descendants, method_named, method_names, method_since
from kg.metrics import Aspect
from kg.records import Outcome
from kg.store import Store
from kg.store.stats import unread_ids
from kg.text.terms import spaced_stems, stems
from queries.analysis.surveys.records import ByYear, PaperGroup
from queries.analysis.surveys.strength import evidence_strength, naming_the_metric
from queries.answer import Search
from queries.index.columns import Mask, Rows
from queries.index.table import IN_TITLE, OUTCOMES, Table
from queries.matching.filtering import passing_papers
from queries.matching.methods import using
from queries.matching.phrases import phrase_levels
from queries.matching.slots import mentioning
from queries.ranking.hits import hit_for
from queries.records import Hit, OutcomeCounts, Query


def _with_method_as_operation(query: Query) -> Query:
    """A topic that is a method's name is not read as a question, which might take it for a task or metric."""
    if query.question and not query.operation and method_named(query.question):
        return replace(query, question=None, operation=query.question)
    return query


def _by_year(years: Rows) -> ByYear:
    found = zip(*(each.tolist() for each in np.unique(years, return_counts=True)), strict=True)
    return {year or None: count for year, count in sorted(found, key=lambda pair: not pair[0])}


def _unread(store: Store, table: Table) -> Mask:
    """The papers that no model has read, and to which the user has added no claim."""
    papers = np.zeros(len(table.paper_ids), bool)
    papers[[table.row_of_paper[each] for each in unread_ids(store)]] = True
    papers[table.papers] = False
    return papers


def _using_a_namesake(table: Table, method: str) -> Mask:
    """The papers on an unrelated method with this one's name in its own, such as Vector Quantization."""
    kin, words = {method, *method_ancestors(method), *method_descendants(method)}, spaced_stems(method)
    names = [name for name in method_names() if name not in kin and words in spaced_stems(name)]
    linked = table.links.having((f"method {name}" for name in names), len(table.mechanism_ids))
    papers: Mask = phrase_levels(table.words, len(table.paper_ids), map(stems, names)) == IN_TITLE
    return papers | table.papers_with(linked)


class Scope:
    """Claims are rows of the table. Every list of them keeps the order of `rows`: best-evidenced first."""

    def __init__(self, store: Store, search: Search, query: Query) -> None:
        self.store, self.table = store, search.table
        self.given = query = _with_method_as_operation(query)
        if not self.table.paper_ids:  # there is nothing to search by words or meaning
            query = Query()
        reading = search.read(query)
        # "Faster decoding" asks for gains, but a tally needs the losses too.
        read = replace(reading.query, outcome=query.outcome, movement=None)
        # Retrieval by meaning is relative to the best paper, so the papers are filtered only afterwards.
        # Otherwise one year alone could have more papers than all years together.
        any_paper = replace(read.filters, year=None, venue=None, collection=None, outside_collection=None)
        reading = replace(reading, query=replace(read, filters=any_paper))
        self.matches = matches = search.matches(store, query, reading)
        self.query = replace(read, ignored=tuple(dict.fromkeys([*read.ignored, *matches.ignored])))
        self.is_about_efficiency = reading.metric is not None and reading.metric.aspect is Aspect.EFFICIENCY
        held = passing_papers(store, self.table, read.filters)
        # Unread papers are mostly the newest, so in the denominator they would make every share seem to fall.
        unread = held & _unread(store, self.table)
        self.unread = int(np.count_nonzero(unread))
        self.held_by_year = _by_year(self.table.years[held & ~unread])
        self.without_claim: Rows = matches.related[held[matches.related]]  # rows of papers

        lost = np.zeros(len(held), bool)
        for metric in matches.kept:
            lost |= metric.lost & (not metric.is_conceded)
        self.too_costly = int(np.count_nonzero((held & lost)[matches.papers]))  # they lose a metric to keep
        rows = matches.claims[(held & ~lost)[self.table.papers[matches.claims]]]
        if read.operation and (method := method_named(read.operation)):
            # Not the methods that merely sound like it, nor older things of the same name.
            years = self.table.years
            can_mean_it = (years == 0) | (years >= method_since(method))
            self.without_claim = self.without_claim[can_mean_it[self.without_claim]]
            is_named = mentioning(self.table, read.operation) & ~_using_a_namesake(self.table, method)
            is_named = (is_named & can_mean_it)[self.table.papers]
            rows = rows[(using(self.table, read.operation) | is_named)[rows]]
        self._names_the_metric = naming_the_metric(matches)
        self.rows: Rows = rows[np.argsort(-self.strength(rows), kind="stable")]

    def strength(self, rows: Rows) -> Rows:
        return evidence_strength(self.table, self._names_the_metric, rows)

    def tallied(self, rows: Rows) -> Rows:
        """The claims whose outcomes are counted. For an efficiency topic, bare "performance" is not."""
        return rows[self._names_the_metric[rows]] if self.is_about_efficiency else rows

    def where(self, claims: Mask) -> Rows:
        return self.rows[claims[self.rows]]

    def ids_of(self, papers: Rows) -> tuple[str, ...]:
        return tuple(self.table.paper_ids[paper] for paper in papers.tolist())

    def first_of_each_paper(self, rows: Rows) -> Rows:
        return rows[np.sort(np.unique(self.table.papers[rows], return_index=True)[1])]

    def with_outcome(self, rows: Rows, outcome: Outcome) -> Rows:
        having: Rows = rows[self.table.claims["outcome"][rows] == OUTCOMES[outcome]]
        return having

    def outcomes(self, rows: Rows) -> OutcomeCounts:
        papers = {each.value: self.table.papers[self.with_outcome(rows, each)] for each in Outcome}
        return OutcomeCounts(**{name: len(set(found.tolist())) for name, found in papers.items()})

    def hits(self, rows: Rows) -> tuple[Hit, ...]:
        scores = self.matches.paper_scores[self.table.papers[rows]]
        return tuple(hit_for(self.store, self.matches, *each) for each in zip(rows, scores, strict=True))

    def counts(self, name: str, rows: Rows, best: int | None = 0) -> dict[str, Any]:
        """The fields of a `PaperGroup`, with hits for the first `best` papers, or for all if None."""
        first = self.first_of_each_paper(rows)
        papers = self.table.papers[first]
        by_year = _by_year(self.table.years[papers])
        return {
            "name": name,
            "paper_ids": self.ids_of(papers),
            "by_year": by_year,
            "share_by_year": {year: count / self.held_by_year[year] for year, count in by_year.items()},
            "outcomes": self.outcomes(self.tallied(rows)),
            "best": self.hits(first[:best]),
        }

    def groups(self, named: dict[str, Rows]) -> tuple[PaperGroup, ...]:
        found = (PaperGroup(**self.counts(name, rows)) for name, rows in named.items())
        return tuple(sorted(found, key=lambda group: (-group.papers, group.name)))
