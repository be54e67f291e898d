"""The claims and papers that answer a query, before they are ordered.

A claim answers if it fits every slot, filter and constraint, and its paper is on topic. A paper is on topic
if it mentions the question's other words, or if words and meaning put it near the best paper. Papers on topic
that have no such claim are related: they must meet only what the caller gave outside the question.
"""

from dataclasses import dataclass

import numpy as np

from kg.records import Outcome
from kg.text.spelling import plain_words
from kg.text.terms import stems
from queries.index.columns import Mask, Weights
from queries.index.embedding import is_common_word
from queries.index.table import OUTCOMES, Table
from queries.matching.constraints import in_the_other_unit, reaching, using_any
from queries.matching.filtering import naming_dataset, passing_claims
from queries.matching.slots import SlotFit, mentioning, naming_language
from queries.matching.text import Relevance, relevance
from queries.matching.unknown import is_anchored, names_a_subject
from queries.question import Reading
from queries.question.languages import languages_in
from queries.records import Query

_MORE_THAN_IN_PASSING = 0.6  # see `prominence`: above a single mention in the abstract
_CLOSE, _CLOSE_WITH_AN_EFFECT = 0.35, 0.25  # cosines between a question and its best papers
_IN_ANOTHER_LANGUAGE = 0.7  # scales relevance: an embedding hardly tells Arabic from Uyghur
_WITHOUT_THE_SETTING = 0.85  # scales relevance: in "POS tagging for tweets", the task's words drown the last


@dataclass(frozen=True, slots=True, kw_only=True)
class QueryCandidates:
    claims: Mask
    related: Mask  # this and the next: for each paper
    relevance: Weights
    ignored: tuple[str, ...]  # qualifiers that were dropped, since nothing would have been left
    in_another_unit: int  # papers left out only because they give % where points were asked, or the reverse


def _fitting_claims(table: Table, query: Query, fit: SlotFit) -> tuple[Mask, Mask, Mask]:
    """The claims that meet the query, those that contradict it, and those that miss only by their unit."""
    on_subject = (fit.effect > 0) & (fit.operation > 0)
    contrary = using_any(table, query.constraints.without)
    if query.effect and query.outcome:
        opposite = Outcome.WORSE if query.outcome is Outcome.BETTER else Outcome.BETTER
        contrary |= on_subject & (fit.outcome == 0) & (table.claims["outcome"] == OUTCOMES[opposite])
    fitting = on_subject & (fit.outcome > 0) & (table.claims["merit"] > 0) & ~contrary
    fitting &= passing_claims(table, query.filters) & (fit.task > 0).take(table.papers)
    by_unit = np.zeros(len(fitting), bool)
    if at_least := query.constraints.at_least:
        enough, short = reaching(table, at_least, fitting)
        if other := in_the_other_unit(at_least):
            by_unit, _ = reaching(table, other, fitting & ~enough & ~short)
        fitting, contrary = enough, contrary | short
    return fitting, contrary, by_unit


def _may_be_related(table: Table, given: Query, query: Query) -> Mask:
    """The papers that meet the caller's own slots and filters, as far as a paper without a claim can."""
    filters = given.filters
    needs_a_claim = any(
        (filters.has_amount, filters.min_confidence, filters.baseline, filters.method, filters.metric)
    )
    if needs_a_claim or given.direction or given.outcome or given.constraints.at_least:
        return np.zeros(len(table.paper_ids), bool)
    papers = mentioning(table, given.effect and query.effect, given.operation and query.operation)
    return papers & naming_dataset(table, filters.dataset) if filters.dataset else papers


def _makes_sense(reading: Reading, by_text: Relevance) -> bool:
    """Whether a question is about the papers' field. "Cheap flights to Rome" names a metric, but is not."""
    query = reading.query
    if names_a_subject(reading) or not query.question:
        return True
    if is_anchored(reading):
        return not query.qualifiers or by_text.closeness >= _CLOSE_WITH_AN_EFFECT
    # Embeddings of coined names are unreliable, so a question with a rare word passes anyway.
    return by_text.closeness >= _CLOSE or not all(map(is_common_word, plain_words(reading.text)))


def _with_the_other_words(table: Table, reading: Reading) -> Mask:
    """The papers that mention the words which fill no slot."""
    query = reading.query
    if not query.question:
        return mentioning(table, *reading.topics)
    if is_anchored(reading):
        return mentioning(table, *query.qualifiers)
    return mentioning(table, *query.qualifiers, least=_MORE_THAN_IN_PASSING) & bool(query.qualifiers)


def _about_the_slots(table: Table, query: Query, fit: SlotFit) -> Mask:
    papers = (fit.task > 0) & mentioning(table, query.effect, query.operation, query.filters.baseline)
    return papers & naming_dataset(table, query.filters.dataset) if query.filters.dataset else papers


def _in_the_languages(table: Table, query: Query, fit: SlotFit) -> Mask | None:
    """The papers on the task that name every language asked about. None if there is no such paper."""
    named = [naming_language(table, language) for language in languages_in(query.qualifiers)]
    papers: Mask = np.all([fit.task > 0, *named], axis=0)
    return papers if named and papers.any() else None


def _in_the_setting(query: Query, fit: SlotFit, mentioning_it: Mask) -> Mask | None:
    """The papers that mention a question's one phrase beside its task. None if none on the task does."""
    is_a_setting = query.question and query.task and len(query.qualifiers) == 1
    return mentioning_it if is_a_setting and (mentioning_it & (fit.task > 0)).any() else None


def find_candidates(
    table: Table, given: Query, reading: Reading, fit: SlotFit, allowed: Mask
) -> QueryCandidates:
    """`given` is the query as the caller passed it, and `allowed` marks the papers that pass its filters."""
    query, has_slots = reading.query, is_anchored(reading)
    if given.task:
        allowed = allowed & (fit.task > 0)
    else:  # a classifier's tasks may be wrong, but a user's are final
        allowed = allowed & ((fit.task > 0) | ~table.has_corrected_tasks)
    by_text = relevance(table, reading, allowed)
    allowed = allowed & _makes_sense(reading, by_text)
    fitting, contrary, by_unit = _fitting_claims(table, query, fit)
    fitting &= allowed.take(table.papers)

    by_words = _with_the_other_words(table, reading)
    scores = by_text.scores
    if (in_the_languages := _in_the_languages(table, query, fit)) is not None:
        scores = np.where(in_the_languages, scores, scores * np.float32(_IN_ANOTHER_LANGUAGE))
        if len(stems(" ".join(query.qualifiers))) == 1:  # the language is the only other word
            by_words |= in_the_languages
    elif (in_the_setting := _in_the_setting(query, fit, by_words)) is not None:
        scores = np.where(in_the_setting, scores, scores * np.float32(_WITHOUT_THE_SETTING))
    is_close = by_text.closeness >= (_CLOSE_WITH_AN_EFFECT if has_slots else _CLOSE)
    by_meaning = by_text.near_the_best & (bool(query.question) and is_close)
    claims = fitting & (by_words | by_meaning).take(table.papers)
    related = allowed & (by_words & _about_the_slots(table, query, fit) | by_meaning)
    related &= _may_be_related(table, given, query) & ~table.papers_with(contrary)
    ignored: tuple[str, ...] = ()
    if query.question and has_slots and fitting.any() and not (claims.any() or related.any()):
        claims, ignored = fitting, query.qualifiers
    related &= ~table.papers_with(claims)
    left_out = table.papers_with(by_unit) & allowed & (by_words | by_meaning) & ~table.papers_with(claims)
    return QueryCandidates(
        claims=claims, related=related, relevance=scores, ignored=ignored, in_another_unit=int(left_out.sum())
    )
