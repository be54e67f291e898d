"""Answering a query from one revision of the index."""

from dataclasses import replace

import numpy as np

from kg.hierarchy import load_hierarchy
from kg.metrics import Aspect, name_metric
from kg.records import Outcome
from kg.store import Store
from kg.store.extractions import get_extraction
from kg.text.definitions import find_definition
from kg.text.sentences import evidence
from queries.analysis.families import find_families
from queries.index import Index
from queries.matching.completion import Completer
from queries.matching.effects import EffectNames
from queries.matching.filtering import passing
from queries.matching.phrases import prominence
from queries.matching.tasks import TaskNames, with_subtasks
from queries.question import Reading, Speller, read_query
from queries.ranking import refusals
from queries.ranking.claims import Ranking, operation_weights, qualifier_weights, rank, with_direction
from queries.records import Answer, Family, Filters, Hit, Query

GROUPED_PAPERS = 200
_HITS_IN_A_FAMILY = 5
_BAD_NEWS_FIRST = [Outcome.WORSE, Outcome.BETTER, Outcome.PRESERVED, Outcome.UNKNOWN]


class Search:
    """Make a new one when the index's table changes: it keeps what it has worked out about the old."""

    def __init__(self, index: Index) -> None:
        self._index, self.table = index, index.table
        self.speller, self.effects, self.tasks = Speller(self.table), EffectNames(index), TaskNames(index)
        self.completer = Completer(self.table, self.tasks)

    def answer(self, store: Store, query: Query, limit: int, group: bool) -> Answer:
        """The store must be at the index's revision."""
        if not self.table.paper_ids:
            return refusals.nothing_to_search(Answer(query=query), store)
        allowed = passing(store, self.table, query.filters)
        reading = read_query(query, self.speller, self.effects, self.tasks)
        query, table, index = reading.query, self.table, self._index
        typos = tuple(f"Read “{typed}” as “{meant}”." for typed, meant in reading.typos)
        answer = Answer(query=query, tasks=with_subtasks(reading.tasks), notes=typos)
        if query.question and not (query.effect or query.task or query.operation or query.qualifiers):
            return refusals.not_understood(answer)
        if query.task and not reading.tasks:
            return refusals.unknown_task(answer, query.task, self.tasks)

        by_paper = qualifier_weights(index, reading)
        if not by_paper.any() and not query.task:
            if not (query.effect or query.operation):
                return refusals.unknown_subject(answer, ", ".join(reading.topics), self.tasks)
            return refusals.unknown_task(answer, ", ".join(reading.topics), self.tasks)
        in_task = None
        if reading.tasks:
            by_task = self.tasks.weights(reading.tasks)
            by_paper, in_task = by_paper * by_task, (by_task > 0).take(table.papers)
        metrics, weights = self.effects.weights(reading.metric, in_task)
        answer = replace(answer, metrics=metrics)
        weights = weights * by_paper.take(table.papers) * table.claims["merit"]
        if query.operation:
            by_operation = operation_weights(index, query.operation)
            if not by_operation.any():
                return refusals.unknown_operation(answer)
            weights *= by_operation

        wanted, after = with_direction(table, query)
        count = max(limit, GROUPED_PAPERS) if group else limit
        ranking = rank(index, reading, weights * allowed, wanted, after, count)
        if not ranking.papers:
            if (
                query.filters != Filters()
                and (unfiltered := rank(index, reading, weights, wanted, after, 1)).papers
            ):
                return refusals.filtered_out(answer, unfiltered.papers)
            return refusals.no_such_claim(answer, reading, table, in_task, self.effects, self.tasks)
        hits = tuple(self._hit(store, ranking, place) for place in range(min(limit, len(ranking.rows))))
        return replace(
            answer,
            hits=hits,
            papers=ranking.papers,
            families=self._families(store, reading, ranking, limit) if group else (),
            notes=(*answer.notes, *self._caveats(reading, ranking, hits)),
        )

    def _caveats(self, reading: Reading, ranking: Ranking, hits: tuple[Hit, ...]) -> list[str]:
        papers = self.table.papers[ranking.rows[: len(hits)]]
        unmet = [each for each in reading.query.qualifiers if not prominence(self.table, each)[papers].any()]
        notes = [f"None of these papers mentions “{phrase}”." for phrase in unmet]
        metric = reading.metric
        is_generic = any(name_metric(hit.mechanism.metric).aspect is Aspect.GENERIC for hit in hits)
        if metric and metric.aspect is Aspect.SCORE and is_generic:
            notes.append(
                f"Some of these abstracts speak of performance or quality without naming {metric.name}."
            )
        return notes

    def _hit(self, store: Store, ranking: Ranking, place: int) -> Hit:
        row = ranking.rows[place]
        extraction = get_extraction(store, self.table.paper_ids[self.table.papers[row]])
        assert extraction is not None
        paper = extraction.paper
        mechanism = next(each for each in extraction.mechanisms if each.id == self.table.mechanism_ids[row])
        others = {
            (each.metric, each.outcome): each
            for each in sorted(extraction.mechanisms, key=lambda each: each.amount is not None)
            if (each.metric, each.outcome) != (mechanism.metric, mechanism.outcome)
        }
        return Hit(
            mechanism=mechanism,
            paper=paper,
            score=float(ranking.scores[place]),
            evidence=evidence(paper.abstract, mechanism),
            tasks=tuple(task.name for task in extraction.tasks),
            definition=find_definition(paper, mechanism.operation.text),
            other_effects=tuple(
                sorted(others.values(), key=lambda each: _BAD_NEWS_FIRST.index(each.outcome))
            ),
        )

    def _families(self, store: Store, reading: Reading, ranking: Ranking, limit: int) -> tuple[Family, ...]:
        rows = ranking.rows[:GROUPED_PAPERS]
        # Leave out claims that state no change, and those far below the best.
        rows = rows[ranking.scores[: len(rows)] >= _grouping_floor(reading, ranking.scores[0])]
        phrases = self.table.descriptions.at(rows)
        hierarchy = load_hierarchy()
        subject = [each for task in reading.tasks for each in (task, *hierarchy.aliases(task))]
        subject += [*reading.query.qualifiers, reading.query.operation or ""]
        titles = [self.table.titles[row] for row in self.table.papers[rows]]
        found = find_families(phrases, self._index.operations.of(phrases), " ".join(subject), titles)
        return tuple(
            Family(
                name=name,
                papers=len(places),
                hits=tuple(self._hit(store, ranking, place) for place in places[:_HITS_IN_A_FAMILY]),
            )
            for name, places in found[:limit]
        )


def _grouping_floor(reading: Reading, best: np.float64) -> float:
    if reading.query.outcome is Outcome.BETTER and best > 0.5:
        return float(0.51 + (best - 0.51) * 0.55)
    return float(best * 0.55)
