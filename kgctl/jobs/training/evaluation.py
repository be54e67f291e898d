"""Scoring the detector and the extractor against labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from extractors.detector.model import THRESHOLD
from extractors.pipeline import Extractors
from extractors.training.scoring.detection import detection_scores
from extractors.training.scoring.intervals import Score
from extractors.training.scoring.matching import pair_up, strict_match
from extractors.training.scoring.mechanisms import pipeline_scores
from extractors.training.scoring.outcomes import outcome_scores
from extractors.training.seq2seq.protocol import CONVENTIONS_NOTE, protocol_scores
from kg.mechanisms import to_mechanisms
from kg.progress import Progress
from kg.records import Claim, Prediction

T = TypeVar("T")

_ABSTRACTS_AT_ONCE = 128


@dataclass(frozen=True, slots=True)
class Mistake:
    paper: str
    kind: str
    detail: str


@dataclass(frozen=True)
class Evaluation:
    abstracts: int
    scores: list[Score]
    mistakes: list[Mistake]
    notes: tuple[str, ...] = ()


def run_over(
    model: Callable[[Sequence[str]], Sequence[T]], labelled: Sequence[Prediction], progress: Progress
) -> list[T]:
    """A model's output for each labelled abstract."""
    results: list[T] = []
    with progress.stage("Reading", len(labelled)) as advance:
        for start in range(0, len(labelled), _ABSTRACTS_AT_ONCE):
            chunk = labelled[start : start + _ABSTRACTS_AT_ONCE]
            results += model([labels.paper.abstract for labels in chunk])
            advance(len(chunk))
    return results


def evaluate_detection(models: Extractors, labelled: Sequence[Prediction], progress: Progress) -> Evaluation:
    probabilities = run_over(models.detector.probabilities, labelled, progress)
    mistakes = [
        Mistake(
            labels.paper.id, "missed" if labels.claims else "false alarm", f"probability {probability:.2f}"
        )
        for labels, probability in zip(labelled, probabilities, strict=True)
        if (probability >= THRESHOLD) != bool(labels.claims)
    ]
    gold = [bool(labels.claims) for labels in labelled]
    scores = detection_scores("detector", [probability >= THRESHOLD for probability in probabilities], gold)
    return Evaluation(len(labelled), scores, mistakes)


def _mistakes(labels: Prediction, predicted: Sequence[Claim]) -> list[Mistake]:
    pairs = pair_up(predicted, labels.claims, strict_match)
    unpaired = [("spurious", claim) for claim in predicted if all(claim is not ours for ours, _ in pairs)]
    unpaired += [("missed", claim) for claim in labels.claims if all(claim is not gold for _, gold in pairs)]
    return [
        Mistake(labels.paper.id, kind, f"{claim.operation.text} | {claim.effect.text} | {claim.direction}")
        for kind, claim in unpaired
    ]


def evaluate_mechanisms(models: Extractors, labelled: Sequence[Prediction], progress: Progress) -> Evaluation:
    predicted = run_over(models.claims, labelled, progress)
    gold = [labels.claims for labels in labelled]
    shown = [to_mechanisms(labels.paper, claims) for labels, claims in zip(labelled, predicted, strict=True)]
    scores = [
        *protocol_scores(models.extractor, labelled),
        *pipeline_scores(predicted, gold),
        *outcome_scores(shown, gold),
        *detection_scores("pipeline detection", list(map(bool, predicted)), list(map(bool, gold))),
    ]
    mistakes = [mistake for pair in zip(labelled, predicted, strict=True) for mistake in _mistakes(*pair)]
    return Evaluation(len(labelled), scores, mistakes, (CONVENTIONS_NOTE,))
