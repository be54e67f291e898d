"""Scores for extracted mechanisms. `predicted` and `gold` always have one entry for each paper."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from extractors.training.scoring.intervals import Score, bootstrap, f1_of_means, micro_f1, ratio
from extractors.training.scoring.matching import overlap_match, overlaps, pair_up, paper_match, strict_match
from kg.records import Claim
from kg.text.phrases import is_pronoun_phrase

Claims = Sequence[Sequence[Claim]]
_CONFIDENCE_BINS = 5
_HIGH_CONFIDENCE = 0.8


@dataclass(frozen=True, slots=True)
class Answered:
    """One query's answers beside the gold ones, which are never empty."""

    predicted: Sequence[str]
    gold: Sequence[str]


def protocol_f1(name: str, papers: Sequence[Sequence[Answered]]) -> Score:
    """The paper's protocol: F1 from the means over queries. An empty answer has precision 0."""

    def counts(queries: Sequence[Answered]) -> tuple[float, float, int]:
        matched = [(len(pair_up(query.predicted, query.gold, paper_match)), query) for query in queries]
        return (
            sum(ratio(count, len(query.predicted)) for count, query in matched),
            sum(count / len(query.gold) for count, query in matched),
            len(queries),
        )

    return bootstrap(name, [counts(queries) for queries in papers], f1_of_means)


def triple_f1(name: str, predicted: Claims, gold: Claims, match: Callable[[Claim, Claim], bool]) -> Score:
    counts = [
        (len(pair_up(ours, theirs, match)), len(ours), len(theirs))
        for ours, theirs in zip(predicted, gold, strict=True)
    ]
    return bootstrap(name, counts, micro_f1)


def same_effect(one: Claim, other: Claim) -> bool:
    return overlaps(one.effect, other.effect)


def _argument_f1(name: str, predicted: Claims, gold: Claims) -> Score:
    """One argument's F1 among mechanisms whose effect was found, so that a miss isn't counted twice."""
    counts = []
    for ours, theirs in zip(predicted, gold, strict=True):
        pairs = pair_up(ours, theirs, same_effect)
        spans = [(getattr(one, name), getattr(other, name)) for one, other in pairs]
        counts.append(
            (
                sum(bool(one and other and overlaps(one, other)) for one, other in spans),
                sum(one is not None for one, _ in spans),
                sum(other is not None for _, other in spans),
            )
        )
    return bootstrap(f"{name} F1, overlapping, given the effect", counts, micro_f1)


def is_right(claim: Claim, gold: Sequence[Claim]) -> bool:
    return any(overlap_match(claim, each) for each in gold)


def calibration_error(predicted: Claims, gold: Claims) -> Score:
    """Expected calibration error, over equal-width bins."""
    counts = []
    for ours, theirs in zip(predicted, gold, strict=True):
        gaps = [0.0] * _CONFIDENCE_BINS
        for claim in ours:
            bin_number = min(int(claim.confidence * _CONFIDENCE_BINS), _CONFIDENCE_BINS - 1)
            gaps[bin_number] += claim.confidence - is_right(claim, theirs)
        counts.append((len(ours), *gaps))
    return bootstrap("calibration error", counts, lambda total, *gaps: ratio(sum(map(abs, gaps)), total))


def pipeline_scores(predicted: Claims, gold: Claims) -> Iterator[Score]:
    on_positives = [ours for ours, theirs in zip(predicted, gold, strict=True) if theirs]
    positives = [theirs for theirs in gold if theirs]
    yield triple_f1("strict triple F1, abstracts with a mechanism", on_positives, positives, strict_match)
    yield triple_f1("strict triple F1, all abstracts", predicted, gold, strict_match)
    yield triple_f1("overlapping triple F1, all abstracts", predicted, gold, overlap_match)
    pronouns = [
        (sum(is_pronoun_phrase(each.operation.text) for each in ours), len(ours)) for ours in predicted
    ]
    yield bootstrap("operations that are only a pronoun phrase", pronouns, ratio)
    yield calibration_error(predicted, gold)
    confident = [
        [is_right(claim, theirs) for claim in ours if claim.confidence >= _HIGH_CONFIDENCE]
        for ours, theirs in zip(predicted, gold, strict=True)
    ]
    name = f"confidence from {_HIGH_CONFIDENCE}"
    yield bootstrap(f"{name}: precision, overlapping", [(sum(each), len(each)) for each in confident], ratio)
    shares = [(len(each), len(ours)) for each, ours in zip(confident, predicted, strict=True)]
    yield bootstrap(f"{name}: share of the claims", shares, ratio)
    for name in ("amount", "baseline", "dataset", "definition"):
        if any(getattr(claim, name) for theirs in gold for claim in theirs):
            yield _argument_f1(name, predicted, gold)
