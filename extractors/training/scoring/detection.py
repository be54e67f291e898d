"""Detection F1, at the class ratio of the paper's test set whatever the ratio of the data."""

from collections.abc import Sequence

from extractors.training.scoring.intervals import Score, bootstrap, micro_f1, ratio

_POSITIVES, _NEGATIVES = 136, 199


def _f1(hits: float, positives: float, false_alarms: float, negatives: float) -> float:
    found = _POSITIVES * ratio(hits, positives)
    return micro_f1(found, found + _NEGATIVES * ratio(false_alarms, negatives), _POSITIVES)


def detection_scores(name: str, predicted: Sequence[bool], gold: Sequence[bool]) -> list[Score]:
    counts = [
        (said and true, true, said and not true, not true) for said, true in zip(predicted, gold, strict=True)
    ]
    return [
        bootstrap(f"{name} F1", counts, _f1),
        bootstrap(f"{name} recall", [row[:2] for row in counts], ratio),
        bootstrap(f"{name} false alarms", [row[2:] for row in counts], ratio),
    ]
