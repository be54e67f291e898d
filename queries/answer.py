"""One question's stages, in order: read it, find the candidates, rank them, and present the best."""

from dataclasses import replace

from kg.store import Store
from queries.index import Index
from queries.matching.candidates import find_candidates
from queries.matching.completion import Completer
from queries.matching.constraints import KeptMetric
from queries.matching.effects import EffectNames
from queries.matching.filtering import passing_papers
from queries.matching.methods import operation_weights
from queries.matching.slots import fit_slots
from queries.matching.tasks import TaskNames, with_subtasks
from queries.matching.unknown import without_unknown_words
from queries.question import Reading, Speller, read_query
from queries.question.dropping import without_dropped
from queries.ranking import hits, notes, refusals
from queries.ranking.matches import Matches, rank
from queries.records import Answer, Constraints, Filters, Query


class Search:
    """Searches one revision of the index. The store passed to its methods must be held at that revision."""

    def __init__(self, index: Index) -> None:
        self.table = index.table
        self.speller, self.effects, self.tasks = Speller(self.table), EffectNames(index), TaskNames(index)
        self.completer = Completer(self.table, self.tasks)

    def answer(self, store: Store, query: Query, limit: int, group: bool) -> Answer:
        if not self.table.paper_ids:
            return refusals.nothing_ingested(Answer(query=query))
        matches = self.matches(store, query)
        reading = matches.reading
        answer = Answer(
            query=replace(
                reading.query, ignored=tuple(dict.fromkeys([*reading.query.ignored, *matches.ignored]))
            ),
            intent=reading.intent,
            sides=reading.sides,
            metrics=matches.metrics,
            tasks=with_subtasks(reading.tasks),
            papers=len(matches.best),
            outcomes=matches.outcomes,
            hits=hits.best_hits(store, matches, limit),
            related=hits.related_papers(store, matches, limit) if query.question else (),
            families=hits.families(store, matches, limit) if group else (),
        )
        answer = replace(answer, notes=tuple(notes.on_reading(answer, matches)))
        if not answer.hits:
            return self._explained(store, query, reading, answer)
        return replace(answer, notes=(*answer.notes, *notes.on_hits(answer, matches)))

    def read(self, given: Query) -> Reading:
        reading = read_query(given, self.speller, self.effects, self.tasks)
        return without_dropped(given, without_unknown_words(self.table, reading))

    def matches(self, store: Store, given: Query, reading: Reading | None = None) -> Matches:
        """Every claim and paper that answers a query, ranked, with no limit. The table must have a paper."""
        reading = reading or self.read(given)
        table, query = self.table, reading.query
        allowed = passing_papers(store, table, query.filters)
        if given.task and query.task and not reading.tasks:  # an unknown task
            allowed[:] = False
        fit = fit_slots(table, self.effects, self.tasks, reading)
        candidates = find_candidates(table, given, reading, fit, allowed)
        kept = tuple(
            KeptMetric(table, self.effects, name, is_conceded=name not in query.constraints.keep)
            for name in (*query.constraints.keep, *reading.conceded)
        )
        return rank(table, reading, fit, kept, candidates)

    def _explained(self, store: Store, given: Query, reading: Reading, answer: Answer) -> Answer:
        """The answer, with the reason why it has no hits."""
        table, query = self.table, reading.query
        if query.task and not reading.tasks and not answer.related:
            return refusals.unknown_task(answer, query.task, self.tasks)
        limited = given if answer.related else query
        if (limited.filters, limited.constraints) != (Filters(), Constraints()):
            unfiltered = replace(reading, query=replace(query, filters=Filters(), constraints=Constraints()))
            found = self.matches(store, replace(given, filters=Filters()), unfiltered)
            if papers := len(found.best) or (not answer.related and given.question and len(found.related)):
                return refusals.filtered_out(answer, table, papers)
        if not answer.related:
            if query.question and not (query.effect or query.task or query.operation):
                return refusals.not_understood(answer, self.tasks)
            if query.operation and not operation_weights(table, query.operation).any():
                return refusals.unknown_operation(answer)
        in_task = (self.tasks.weights(reading.tasks) > 0).take(table.papers) if reading.tasks else None
        return refusals.no_such_claim(answer, reading, table, in_task, self.effects, self.tasks)
