"""Scores of predicted tasks, on exact names and without ancestors."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from extractors.training.scoring.intervals import Score, bootstrap, f1_of_means, ratio


@dataclass(frozen=True, slots=True)
class TaskResult:
    """One paper's labels, the tasks that it was given, and the three that ranked highest."""

    paper_id: str
    title: str
    gold: tuple[str, ...]
    predicted: tuple[str, ...]
    top_three: tuple[str, ...]


def _shared(some: Collection[str], others: Collection[str]) -> int:
    return len(set(some) & set(others))


def score_tasks(results: Sequence[TaskResult]) -> tuple[Score, ...]:
    """Precision and recall are means over the labelled papers. One given no task counts 0 in both."""
    labelled = [each for each in results if each.gold]
    means = [
        (ratio(right, len(set(each.predicted))), right / len(set(each.gold)), 1)
        for each in labelled
        for right in [_shared(each.gold, each.predicted)]
    ]

    def share(name: str, hits: Sequence[object]) -> Score:
        return bootstrap(name, [(bool(hit), 1) for hit in hits], ratio)

    scores = [
        bootstrap("F1", means, f1_of_means),
        bootstrap("precision", means, lambda precisions, _, count: ratio(precisions, count)),
        bootstrap("recall", means, lambda _, recalls, count: ratio(recalls, count)),
        share("first task is gold", [_shared(each.gold, each.predicted[:1]) for each in labelled]),
        share("gold in the top three given", [_shared(each.gold, each.predicted[:3]) for each in labelled]),
        share("gold in the top three ranked", [_shared(each.gold, each.top_three) for each in labelled]),
    ]
    if unlabelled := [not each.predicted for each in results if not each.gold]:
        scores.append(share("no task where none fits", unlabelled))
    return tuple(scores)
