"""Scores for outcomes as users see them: the extractor's, or the rules' where it states none."""

from collections.abc import Iterator, Sequence

from extractors.training.scoring.intervals import Score, bootstrap, ratio
from extractors.training.scoring.mechanisms import Claims, same_effect
from kg.records import Claim, Mechanism, Outcome


def _agree(found: Mechanism, label: Claim) -> bool:
    return found.outcome is label.stated_outcome and same_effect(found, label)


def outcome_scores(predicted: Sequence[Sequence[Mechanism]], gold: Claims) -> Iterator[Score]:
    """A missed effect counts against recall, and an unlabelled one against precision."""
    papers = [
        (ours, theirs)
        for ours, theirs in zip(predicted, gold, strict=True)
        if all(label.stated_outcome for label in theirs)
    ]
    for outcome in (Outcome.BETTER, Outcome.WORSE, Outcome.PRESERVED):
        recall, precision = [], []
        for ours, theirs in papers:
            found = [each for each in ours if each.outcome is outcome]
            labels = [each for each in theirs if each.stated_outcome is outcome]
            recall.append((sum(any(_agree(one, label) for one in found) for label in labels), len(labels)))
            precision.append((sum(any(_agree(one, label) for label in labels) for one in found), len(found)))
        if any(labelled for _, labelled in recall):
            yield bootstrap(f"outcome {outcome}: recall", recall, ratio)
            yield bootstrap(f"outcome {outcome}: precision", precision, ratio)
