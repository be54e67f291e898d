"""Which claims use a method, or are measured against it, by linked name or by words."""

import numpy as np

from kg.entities import method_descendants, method_named
from kg.hierarchy import load_hierarchy
from kg.text.terms import stems
from queries.index.columns import Mask, Postings, Weights
from queries.index.embedding import embed, embed_query
from queries.index.names import with_coined_words
from queries.index.table import IN_TITLE, Table
from queries.matching.phrases import other_wordings, phrase_levels, word_levels, wordings

# By level: absent, unused, in the definition, in the operation.
_AS_A_PHRASE = np.array([0, 0, 0.92, 1], np.float32)
_SCATTERED = np.array([0, 0, 0.75, 0.8], np.float32)
_LINKED, _IN_THE_TITLE, _FILED_UNDER_IT, _ALIKE = 0.9, 0.78, 0.6, 0.8
_ENOUGH = 20  # with fewer matches by words, embeddings look for more
_NEAREST_PAPERS = 10
_SAME_OPERATION = 0.68  # cosine


def _linked(table: Table, kind: str, name: str) -> Mask:
    terms = (f"{kind} {each}" for each in (name, *method_descendants(name)))
    return table.links.having(terms, len(table.mechanism_ids))


def _named(table: Table, kind: str, words: Postings, text: str) -> Mask:
    if name := method_named(text):
        return _linked(table, kind, name)
    claims = phrase_levels(words, len(table.mechanism_ids), wordings(text)) > 0
    if not other_wordings(stems(text)):
        claims &= with_coined_words(table, text).take(table.papers)
    return claims


def using(table: Table, method: str) -> Mask:
    """The claims that use a method or a kind of it. A name that the catalogue lacks matches by its words."""
    return _named(table, "method", table.operation_words, method)


def against(table: Table, baseline: str) -> Mask:
    """As `using`, for what the claims are measured against."""
    return _named(table, "baseline", table.baseline_words, baseline)


def _by_meaning(table: Table, operation: str) -> Weights:
    vector = embed_query(operation)
    rows = np.flatnonzero(np.isin(table.papers, table.nearest_papers(vector, _NEAREST_PAPERS)))
    texts = list(dict.fromkeys(table.descriptions.at(rows)))
    cosines = zip(texts, (embed(texts) @ vector).tolist(), strict=True)
    return table.descriptions.weights({text: _ALIKE * c for text, c in cosines if c >= _SAME_OPERATION})


def operation_weights(table: Table, operation: str) -> Weights:
    """How surely each claim's operation is the one asked about."""
    claims, papers, phrases = len(table.mechanism_ids), len(table.paper_ids), wordings(operation)
    in_title = phrase_levels(table.words, papers, phrases) == IN_TITLE
    filed = table.labels.levels(f"task {load_hierarchy().resolve(operation)}", papers) > 0
    found = [
        _AS_A_PHRASE.take(phrase_levels(table.operation_words, claims, phrases)),
        _SCATTERED.take(word_levels(table.operation_words, claims, operation)),
        np.maximum(in_title * np.float32(_IN_THE_TITLE), filed * np.float32(_FILED_UNDER_IT))[table.papers],
    ]
    if name := method_named(operation):
        found.append(_linked(table, "method", name) * np.float32(_LINKED))
    weights: Weights = np.maximum.reduce(found)
    if phrases and np.count_nonzero(weights) < _ENOUGH:
        return np.maximum(weights, _by_meaning(table, operation))
    return weights
