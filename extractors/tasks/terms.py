"""TF-IDF over words and word pairs, and ridge regression on it."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from extractors.tasks.encoder import Floats
from kg.hierarchy.names import plain_words
from kg.records import Paper

_MOST_TERMS = 2**16 - 1  # so that an index fits two bytes
_FEWEST_PAPERS = 3
_TITLE_WEIGHT = 3
_RIDGE = 1.0
_BLOCK = 512


def _terms(paper: Paper) -> Counter[str]:
    title, abstract = plain_words(paper.title), plain_words(paper.abstract)
    return Counter(
        [*title, *map(" ".join, pairwise(title))] * _TITLE_WEIGHT
        + [*abstract, *map(" ".join, pairwise(abstract))]
    )


class TermVocabulary:
    def __init__(self, terms: Sequence[str], rarity: Floats) -> None:
        self.terms = terms
        self.rarity = rarity
        self._index = {term: index for index, term in enumerate(terms)}

    @classmethod
    def fit(cls, papers: Sequence[Paper]) -> "TermVocabulary":
        counts = Counter(term for paper in papers for term in _terms(paper).keys())  # noqa: SIM118
        common = [(term, count) for term, count in counts.most_common(_MOST_TERMS) if count >= _FEWEST_PAPERS]
        rarity = np.log(len(papers) / np.array([count for _, count in common])) + 1
        return cls([term for term, _ in common], rarity.astype(np.float32))

    def vectors(self, papers: Sequence[Paper]) -> sparse.csr_array:
        """An L2-normalised TF-IDF row for each paper."""
        columns, values = [], []
        for paper in papers:
            known = {self._index[term]: count for term, count in _terms(paper).items() if term in self._index}
            columns.append(np.fromiter(known, np.int32))
            weights = (1 + np.log(np.fromiter(known.values(), np.float32))) * self.rarity[columns[-1]]
            values.append(weights / np.linalg.norm(weights))
        starts = np.cumsum([0, *map(len, columns)], dtype=np.int32)
        shape = len(papers), len(self.terms)
        return sparse.csr_array((np.concatenate(values), np.concatenate(columns), starts), shape=shape)


def _inverse_kernel(vectors: sparse.csr_array) -> Floats:
    """The lower triangle of (X X' + ridge)^-1."""
    count = vectors.shape[0]
    kernel = np.zeros((count, count), np.float32, order="F")
    for start in range(0, count, _BLOCK):
        kernel[start:, start : start + _BLOCK] = (
            vectors[start:] @ vectors[start : start + _BLOCK].T
        ).toarray()
    kernel[np.diag_indices(count)] += _RIDGE
    factor, _ = lapack.spotrf(kernel, lower=True, overwrite_a=True)
    inverse: Floats = lapack.spotri(factor, lower=True, overwrite_c=True)[0]
    return inverse


def _strongest(weights: sparse.coo_array, spread: Floats, most: int) -> sparse.coo_array:
    kept = np.argsort(-np.abs(weights.data) * spread[weights.col], kind="stable")[:most]
    return sparse.coo_array((weights.data[kept], (weights.row[kept], weights.col[kept])), shape=weights.shape)


def fit_ridge(
    vectors: sparse.csr_array, labels: sparse.csr_array, most: int
) -> tuple[sparse.csr_array, Floats]:
    """The `most` strongest weights (tasks by terms), and each paper's leave-one-out scores.

    Ridge regression has those scores in closed form, so one fit is enough.
    """
    shape = labels.shape[1], vectors.shape[1]
    if not vectors.nnz or not labels.nnz:
        return sparse.csr_array(shape, dtype=np.float32), np.zeros(labels.shape, np.float32)
    inverse = _inverse_kernel(vectors)
    diagonal = inverse.diagonal().copy()
    dual = labels.T @ inverse.T + labels.T @ inverse - (labels.T * diagonal).toarray()
    del inverse
    left_out = labels.toarray() - dual.T / diagonal[:, None]

    by_term = vectors.T.tocsr()
    spread = np.sqrt(by_term.power(2).sum(1)) ** 0.5
    used = np.flatnonzero(labels.sum(0))
    kept, floor = sparse.coo_array(shape, dtype=np.float32), 0.0
    for start in range(0, len(used), _BLOCK // 4):
        tasks = used[start : start + _BLOCK // 4]
        block = by_term @ dual[tasks].T
        strength = np.abs(block) * spread[:, None]
        if not floor and strength.size > most:
            floor = float(np.partition(strength, -most, axis=None)[-most])
        terms, columns = np.nonzero(strength > floor)
        fresh = sparse.coo_array((block[terms, columns], (tasks[columns], terms)), shape=shape)
        kept = _strongest((kept + fresh).tocoo(), spread, most)
        if kept.nnz == most:
            floor = float(abs(kept.data[-1]) * spread[kept.col[-1]])
    return kept.tocsr(), left_out
