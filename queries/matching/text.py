"""Hybrid retrieval over every paper: BM25 for the question's words, and embeddings for its meaning."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from kg.text.terms import pairs, stems
from queries.index.columns import Mask, Rows, Weights
from queries.index.embedding import embed_query
from queries.index.table import Table
from queries.matching.phrases import denials, other_wordings, spelt_out
from queries.matching.unknown import is_anchored
from queries.question import Reading
from queries.question.languages import languages_in
from queries.records import Intent

_K1, _B = 1.2, 0.5
_PAIR, _SECONDARY = 0.3, 0.5  # the weights of such terms, beside 1 for a word of the question
_CANDIDATES = 1000  # from each of the two searches
_WORDS_SHARE = 0.5
_FEEDBACK_PAPERS, _FEEDBACK_WEIGHT = 5, 2.0
_UNRELATED, _FAINT, _SAME_MEANING = 0.1, 0.2, 0.5  # cosines with the question
# Fractions of the top score that make a paper on topic: in general, and within the top ten.
_NEAR_THE_BEST, _WORTH_A_PLACE, _PLACES = 0.7, 0.4, 10
_HARM_WORDS = "degrade drop hurt harm worse fail negative detrimental"
_ABBREVIATION = re.compile(r"\b[A-Za-z]*[A-Z][a-z]*[A-Z][A-Za-z]*\b")


@dataclass(frozen=True, slots=True)
class Relevance:
    scores: Weights  # for each paper, from 0 to 1 for the best
    near_the_best: Mask
    closeness: float = 0  # the highest cosine among the top papers, which is low for a nonsense question


def search_text(reading: Reading) -> str:
    query = reading.query
    slots = (query.operation, query.effect, *query.qualifiers, query.task)
    return reading.text or query.question or " ".join(filter(None, slots))


def harm_words(reading: Reading) -> str:
    """Words to look for as well, where harms are asked about. They are often found outside any claim."""
    return _HARM_WORDS if reading.intent is Intent.HARMS else ""


def _as_typed(reading: Reading) -> str:
    """The whole question, with typos mended and without the words that are ignored."""
    query = reading.query
    if not query.question or query.dropped:
        return search_text(reading)
    text = query.question
    for typed, meant in (*reading.typos, *((word, "") for word in query.ignored if is_anchored(reading))):
        text = meant.join(re.split(rf"(?<!\w){re.escape(typed)}(?!\w)", text))
    return text


def _weighted(words: list[str], weight: float) -> dict[str, float]:
    return dict.fromkeys(pairs(words), weight * _PAIR) | dict.fromkeys(words, weight)


def _term_weights(reading: Reading) -> dict[str, float]:
    """The question's content words count in full. The rest of it, and other wordings, count for less."""
    query, words = reading.query, stems(search_text(reading))
    weights = _weighted(stems(_as_typed(reading)), _SECONDARY)
    for word in stems(" ".join([*query.constraints.without, str(query.filters.year or "")])):
        weights.pop(word, None)
    weights |= {term: _SECONDARY for method in query.constraints.without for term in denials(method)}
    weights |= dict.fromkeys(stems(harm_words(reading)), _SECONDARY)
    spans = (words[start : start + size] for size in (1, 2, 3) for start in range(len(words)))
    others = [wording for span in spans for wording in other_wordings(span)]
    for wording in filter(None, [*others, *map(stems, (*reading.implied, *reading.tasks[:1]))]):
        weights |= _weighted(wording, _SECONDARY / len(wording) ** 0.5)
    names = " ".join(name for language in languages_in(query.qualifiers) for name in language)
    return weights | dict.fromkeys(stems(names), 1) | _weighted(words, 1)


def _idf(papers: int, with_the_term: int) -> float:
    return math.log(1 + (papers - with_the_term + 0.5) / (with_the_term + 0.5))


def specificity(table: Table, phrases: Iterable[str]) -> float:
    """The summed IDF of the phrases' words, divided by the IDF of a word that only one paper has."""
    size, words = len(table.paper_ids), {word for phrase in phrases for word in stems(phrase)}
    return sum(_idf(size, len(table.words.find(word)[0])) for word in sorted(words)) / _idf(size, 1)


def _bm25(table: Table, weights: dict[str, float]) -> Weights:
    size = len(table.paper_ids)
    damping = _K1 * (1 - _B + _B * table.lengths / max(table.lengths.mean(), 1))
    scores = np.zeros(size, np.float32)
    for term, weight in weights.items():
        rows, counts = table.words.frequencies(term)
        scores[rows] += weight * _idf(size, len(rows)) * counts / (counts + damping[rows])
    return scores


def _best(scores: Weights, count: int) -> Rows:
    """The rows with the highest positive scores, with any that tie for the last place."""
    floor = np.partition(scores, -count)[-count] if len(scores) > count else 0
    return np.flatnonzero((scores > 0) & (scores >= floor))


def _scaled(scores: Weights, zero: float = 0) -> Weights:
    above: Weights = np.maximum(scores - np.float32(zero), 0)
    return above / best if (best := above.max()) else above


def _sentence(reading: Reading) -> str:
    """What is embedded. The encoder does better on a sentence than on keywords, and knows few acronyms."""
    text = _ABBREVIATION.sub(lambda found: spelt_out(found[0]), _as_typed(reading))
    return " ".join([text, *reading.implied])


def relevance(table: Table, reading: Reading, allowed: Mask) -> Relevance:
    """How well each allowed paper fits the question's text."""
    found = Relevance(np.zeros(len(allowed), np.float32), np.zeros(len(allowed), bool))
    if not search_text(reading):
        return found
    by_words = _bm25(table, _term_weights(reading)) * allowed
    vector = embed_query(_sentence(reading))
    nearest = table.nearest_papers(vector, _CANDIDATES)
    papers = np.union1d(_best(by_words, _CANDIDATES), nearest[allowed[nearest]])
    if not len(papers):
        return found
    vectors, words = table.vectors_of(papers), _scaled(by_words[papers])

    def blended(cosines: Weights) -> Weights:
        return _scaled(_WORDS_SHARE * words + (1 - _WORDS_SHARE) * _scaled(cosines, _UNRELATED))

    cosines = vectors @ vector
    if not (scores := blended(cosines)).any():
        return found
    # Pseudo-relevance feedback (Rocchio): move the question toward its best papers.
    best = _best(scores, _FEEDBACK_PAPERS)
    moved = vector + _FEEDBACK_WEIGHT * np.average(vectors[best], axis=0, weights=scores[best] ** 4)
    found.scores[papers] = scores = blended(vectors @ (moved / np.linalg.norm(moved)))

    is_near, first = scores >= _NEAR_THE_BEST, _best(scores, _PLACES)
    is_near[first] = scores[first] >= _WORTH_A_PLACE
    has_support = (cosines >= np.where(words > 0, _FAINT, _SAME_MEANING)) | (words >= _WORTH_A_PLACE)
    found.near_the_best[papers] = is_near & has_support
    return replace(found, closeness=float(cosines[best].max()))
