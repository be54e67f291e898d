import random

from extractors.training.seq2seq.denials import denied
from tests.support import claim, prediction


def rewordings(result, direction="positive", trigger="improves"):
    text = f"Parsing is hard. We propose Zed. {result}"
    labels = prediction("a", text, claim(text, "Zed", "recall", direction, trigger=trigger))
    return [denied(labels, random.Random(seed)) for seed in range(300)]


def test_a_result_becomes_a_denial_a_question_or_earlier_work_with_no_claim():
    copies = rewordings("Tests show that it greatly improves recall.")
    assert not any(each.claims for each in copies)
    assert {each.paper.abstract.removeprefix("We propose Zed. ") for each in copies} >= {
        "Tests show that it does not improve recall.",
        "We ask whether it greatly improves recall.",
        "Prior work claims that it greatly improves recall.",
    }


def test_a_harm_is_not_negated_since_that_would_claim_no_loss():
    assert set(rewordings("It reduces recall.", "negative", "reduces")) == {None}


def test_our_own_method_is_never_given_to_earlier_work():
    copies = rewordings("Tests show that our tagger improves recall.")
    assert not any("et al." in each.paper.abstract for each in copies)
