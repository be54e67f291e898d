from dataclasses import replace

import pytest

from kg.mechanisms import to_mechanisms
from kg.records import Outcome, Paper
from queries.exports.wording import movement
from tests.support import claim


@pytest.mark.parametrize(
    ("effect", "direction", "outcome", "verb"),
    [
        ("hallucination", "other", "preserved", "does not increase"),
        ("accuracy", "other", "preserved", "preserves"),
        ("attack success rate", "negative", "better", "reduces"),
        ("attack success rate", "positive", "better", "improves"),
        ("latency", "positive", "worse", "increases"),
    ],
)
def test_the_verb_says_which_way_the_metric_went(effect, direction, outcome, verb):
    abstract = f"Zed changes {effect}."
    stated = replace(claim(abstract, "Zed", effect, direction), stated_outcome=Outcome(outcome))
    [mechanism] = to_mechanisms(Paper(id="a", abstract=abstract), [stated])
    assert movement(mechanism) == verb
