"""Two ordinary searches over titles and abstracts, to compare `kgctl ask` with."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from kg.records import Paper
from kg.text.terms import stems
from queries.index.embedding import embed, embed_query


def _text(paper: Paper) -> str:
    return f"{paper.title}. {paper.abstract}"


class Bm25:
    """Okapi BM25 with Lucene's settings, on the same stems and stop words that kgctl uses."""

    K1, B = 1.2, 0.75

    def __init__(self, papers: Sequence[Paper]) -> None:
        self._ids = [paper.id for paper in papers]
        counts = [Counter(stems(_text(paper))) for paper in papers]
        mean_length = sum(each.total() for each in counts) / len(counts)
        self._postings: dict[str, list[tuple[int, float]]] = defaultdict(list)
        for row, each in enumerate(counts):
            damping = self.K1 * (1 - self.B + self.B * each.total() / mean_length)
            for stem, count in each.items():
                self._postings[stem].append((row, count / (count + damping)))

    def search(self, question: str, count: int) -> list[str]:
        scores: dict[int, float] = defaultdict(float)
        for stem in stems(question):
            found = self._postings.get(stem, [])
            rarity = math.log(1 + (len(self._ids) - len(found) + 0.5) / (len(found) + 0.5))
            for row, weight in found:
                scores[row] += rarity * weight
        return [self._ids[row] for row in sorted(scores, key=lambda row: (-scores[row], row))[:count]]


class EmbeddingSearch:
    """Cosine between the question and each whole text, by the same model that kgctl uses."""

    def __init__(self, papers: Sequence[Paper]) -> None:
        self._ids = [paper.id for paper in papers]
        self._vectors = embed([_text(paper) for paper in papers])

    def search(self, question: str, count: int) -> list[str]:
        order = np.argsort(-(self._vectors @ embed_query(question)), kind="stable")
        return [self._ids[row] for row in order[:count]]
