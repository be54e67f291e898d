"""The trained task classifier."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from extractors.runtime.cards import read_card
from extractors.runtime.precision import Hardware
from extractors.tasks.candidates import find_candidates
from extractors.tasks.encoder import Encoder, Floats
from extractors.tasks.experts import Experts
from extractors.tasks.recipe import Thresholds
from extractors.tasks.scorer import Scorer, probabilities
from extractors.tasks.weights import load_weights
from kg import vectors
from kg.errors import ModelError
from kg.records import Paper, Prediction, TaskScore

_PAPERS_AT_ONCE = 256
_LONG_WORDS = 250
_PASSAGE_WORDS = 80
_SURE_OF_A_PASSAGE = 0.6  # high, since the best of many passages is often a false positive


def _passages(paper: Paper) -> list[Paper]:
    """Windows of the abstract that overlap by half, from the last to the first."""
    words = paper.abstract.split()
    ends = range(len(words), _PASSAGE_WORDS // 2, -_PASSAGE_WORDS // 2)
    return [replace(paper, abstract=" ".join(words[max(0, end - _PASSAGE_WORDS) : end])) for end in ends]


class TaskClassifier:
    """A sigmoid for each task, so a paper may have several or none."""

    def __init__(self, encoder: Encoder, experts: Experts, scorer: Scorer, thresholds: Thresholds) -> None:
        self._encoder = encoder
        self._experts = experts
        self._scorer = scorer.double()  # so that rounding doesn't depend on the batch size
        self._thresholds = thresholds
        self.hierarchy = experts.hierarchy

    @classmethod
    def load(cls, weights: Path, hardware: Hardware) -> "TaskClassifier":
        card = read_card(weights)
        experts, scorer = load_weights(weights)
        try:
            thresholds = Thresholds(**card.settings["thresholds"])
        except (KeyError, TypeError) as error:
            raise ModelError(
                f"The card of {weights} has no usable thresholds.", "Train the model again."
            ) from error
        if card.backbone is None:
            raise ModelError(f"The card of {weights} names no backbone.", "Train the model again.")
        return cls(Encoder(card.backbone, hardware), experts, scorer, thresholds)

    def _rank_whole(self, papers: Sequence[Paper], embeddings: Floats) -> list[tuple[TaskScore, ...]]:
        names = self.hierarchy.names
        rankings = []
        for start in range(0, len(papers), _PAPERS_AT_ONCE):
            chunk = slice(start, start + _PAPERS_AT_ONCE)
            candidates, _ = find_candidates(self._experts, papers[chunk], embeddings[chunk])
            for tasks, scores in zip(candidates.tasks, probabilities(self._scorer, candidates), strict=True):
                order = np.argsort(-scores, kind="stable")
                rankings.append(tuple(TaskScore(names[tasks[i]], round(float(scores[i]), 3)) for i in order))
        return rankings

    def rank(self, papers: Sequence[Paper]) -> list[tuple[TaskScore, ...]]:
        """Each paper's candidate tasks, best first, before any threshold."""
        return self._rank(papers, self._encoder.papers(papers))

    def _rank(self, papers: Sequence[Paper], embeddings: Floats) -> list[tuple[TaskScore, ...]]:
        rankings = self._rank_whole(papers, embeddings)
        for index, paper in enumerate(papers):
            # A long text can dilute the one passage that names its task, so try its passages singly.
            if not self.choose(rankings[index]) and len(paper.abstract.split()) > _LONG_WORDS:
                passages = _passages(paper)
                by_passage = self._rank_whole(passages, self._encoder.papers(passages))
                best = max(by_passage, key=lambda ranking: ranking[0].score)
                if best[0].score >= _SURE_OF_A_PASSAGE:
                    rankings[index] = best
        return rankings

    def choose(self, ranking: Sequence[TaskScore]) -> tuple[TaskScore, ...]:
        limits = self._thresholds
        needed = max(limits.least, min(limits.sure, limits.share_of_best * ranking[0].score))
        return tuple(task for task in ranking[: limits.most] if task.score >= needed)

    def predict(self, papers: Sequence[Paper]) -> list[Prediction]:
        """Each paper's own tasks, best first, and its search vector if the backbone is the search's."""
        embeddings = self._encoder.papers(papers)
        searchable = self._encoder.backbone == vectors.MODEL
        return [
            Prediction(paper, self.choose(ranking), vector=vectors.pack_vector(whole) if searchable else None)
            for paper, ranking, whole in zip(
                papers, self._rank(papers, embeddings), embeddings[:, 0], strict=True
            )
        ]
