"""Every expected figure here is worked out from the scores' definitions."""

from dataclasses import replace

import pytest

from extractors.training.scoring.detection import detection_scores
from extractors.training.scoring.intervals import bootstrap, ratio
from extractors.training.scoring.matching import overlap_match, pair_up, paper_match, strict_match
from extractors.training.scoring.mechanisms import Answered, calibration_error, pipeline_scores, protocol_f1
from extractors.training.scoring.outcomes import outcome_scores
from kg.mechanisms import to_mechanisms
from kg.records import Outcome, Paper
from tests.support import claim

TEXT = "Graph Net (GN) and label smoothing raise BLEU score, bleu, F1-score by 2 points over BERT. Our model."


@pytest.mark.parametrize(
    ("predicted", "gold", "matches"),
    [
        ("BLEU", "BLEU", True),
        ("score BLEU", "BLEU score", True),
        ("BLEU", "BLEU score", False),  # (1/2 + 1) / 2
        ("a b c d", "a b c d e", False),  # (4/5 + 1) / 2 is 0.9, which does not exceed 0.9
        ("a b c d e", "a b c d e f", True),  # (5/6 + 1) / 2
        ("", "BLEU", False),
    ],
)
def test_the_papers_rule(predicted, gold, matches):
    assert paper_match(predicted, gold) is matches


def test_the_strict_rule_keeps_case_splits_punctuation_and_needs_the_direction():
    gold = claim(TEXT, "Graph Net (GN)", "BLEU")
    assert strict_match(gold, gold)
    assert not strict_match(claim(TEXT, "Graph Net (GN)", "bleu"), gold)
    assert not strict_match(claim(TEXT, "Graph Net (GN)", "BLEU", "other"), gold)
    assert not strict_match(claim(TEXT, "Graph Net (GN", "BLEU"), gold)  # 4 of 5 words: exactly 0.9
    assert strict_match(claim(TEXT, "Graph Net (GN) and", "BLEU"), gold)  # 5 of 6


def test_overlap_forgives_boundaries_only():
    gold = claim(TEXT, "Graph Net (GN)", "BLEU score")
    assert overlap_match(claim(TEXT, "GN", "BLEU"), gold)
    assert not overlap_match(claim(TEXT, "label smoothing", "BLEU"), gold)
    assert not overlap_match(claim(TEXT, "GN", "BLEU", "negative"), gold)


def test_pairing_is_one_to_one_and_as_large_as_possible():
    assert pair_up(["a", "a"], ["a"], str.__eq__) == [("a", "a")]
    assert pair_up(["ab", "a"], ["a", "b"], str.__contains__) == [("ab", "b"), ("a", "a")]


def test_the_protocol_averages_over_queries_before_taking_f1():
    papers = [[Answered(["x", "y"], ["x"]), Answered([], ["z"])], [Answered(["x"], ["x", "w"])]]
    # Precision (1/2 + 0 + 1) / 3 and recall (1 + 0 + 1/2) / 3.
    assert protocol_f1("f", papers).value == 50.0


def test_detection_is_scored_at_the_published_class_ratio():
    predicted = [True, True, True, False, True, False]
    f1, recall, false_alarms = detection_scores("d", predicted, [True] * 4 + [False] * 2)
    assert (recall.value, false_alarms.value) == (75.0, 50.0)
    assert f1.value == 60.4  # 102 hits, 34 misses and 99.5 false alarms: 204 / 337.5


def test_pipeline_scores():
    right = claim(TEXT, "label smoothing", "BLEU", amount="2 points", baseline="BERT")
    ours = claim(TEXT, "label smoothing", "BLEU", amount="2")
    predicted = [[ours, claim(TEXT, "GN", "F1-score")], [claim(TEXT, "Our model", "BLEU")], []]
    gold = [[right], [], [right]]
    scores = {score.name: score.value for score in pipeline_scores(predicted, gold)}
    assert scores["strict triple F1, abstracts with a mechanism"] == 50.0  # 1 of 2 and 1 of 2
    assert scores["strict triple F1, all abstracts"] == 40.0  # 1 of 3 and 1 of 2
    assert scores["operations that are only a pronoun phrase"] == 33.3
    assert scores["amount F1, overlapping, given the effect"] == 100.0
    assert scores["baseline F1, overlapping, given the effect"] == 0.0


def test_calibration_error_is_the_gap_between_confidence_and_truth():
    right, wrong = claim(TEXT, "GN", "BLEU", confidence=0.9), claim(TEXT, "GN", "F1", confidence=0.9)
    assert calibration_error([[right, wrong]], [[right]]).value == 40.0


def test_the_interval_is_repeatable_and_near_the_binomial_one():
    counts = [(1, 1)] * 50 + [(0, 1)] * 50
    score = bootstrap("share", counts, ratio)
    assert score == bootstrap("share", counts, ratio)
    assert (score.low, score.value, score.high) == pytest.approx((40.2, 50, 59.8), abs=1.5)


def test_outcomes_are_scored_only_where_they_are_labelled():
    def stated(effect, outcome):
        return replace(claim(TEXT, "Graph Net", effect), stated_outcome=outcome and Outcome(outcome))

    found = to_mechanisms(
        Paper(id="a", abstract=TEXT), [stated("BLEU", "worse"), stated("F1-score", "worse")]
    )
    labels = [stated("BLEU score", "worse"), stated("F1-score", "preserved")]
    scores = outcome_scores([found, found], [labels, [stated("BLEU", None)]])
    assert {score.name: score.value for score in scores} == {
        "outcome worse: recall": 100,
        "outcome worse: precision": 50,
        "outcome preserved: recall": 0,
        "outcome preserved: precision": 0,
    }


def test_confident_claims_have_a_precision_of_their_own():
    cases = (("BLEU", 0.8), ("F1-score", 0.9), ("bleu", 0.95), ("points", 0.79))
    found = [claim(TEXT, "Graph Net", effect, "positive", confidence) for effect, confidence in cases]
    scores = {score.name: score.value for score in pipeline_scores([found], [found[:2]])}
    assert scores["confidence from 0.8: precision, overlapping"] == 66.7
    assert scores["confidence from 0.8: share of the claims"] == 75
