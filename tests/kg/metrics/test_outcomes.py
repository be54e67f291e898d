from dataclasses import replace

import pytest

from kg.metrics import read_effect
from kg.records import Outcome
from tests.support import claim

CASES = [
    ("X improves BLEU.", "BLEU", "positive", "improves", "better"),
    ("X outperforms Y at the price of higher latency.", "latency", "positive", "outperforms", "worse"),
    ("X gains speed at the expense of accuracy.", "accuracy", "other", "gains", "worse"),
    ("X gains speed, but not at the expense of accuracy.", "accuracy", "other", "gains", "preserved"),
    ("X, at the cost of time, improves BLEU.", "BLEU", "positive", "improves", "better"),
    ("X hurts BLEU.", "BLEU", "negative", "hurts", "worse"),
    ("X reaches a BLEU of 30.", "BLEU", "other", "reaches", "unknown"),
    ("X reduces WER.", "WER", "negative", "reduces", "better"),
    ("X improves WER.", "WER", "positive", "improves", "better"),
    ("X increases WER.", "WER", "positive", "increases", "worse"),
    ("X degrades WER.", "WER", "negative", "degrades", "worse"),
    ("X achieves state-of-the-art perplexity.", "perplexity", "positive", "achieves", "better"),
    ("X shows higher perplexity.", "perplexity", "positive", "shows", "worse"),
    ("X improves BLEU with a latency increase of 9%.", "latency", "positive", "increase", "worse"),
    ("X increases BLEU while improving latency.", "latency", "positive", "improving", "better"),
    ("X has faster inference time.", "inference time", "positive", "faster", "better"),
    ("X gives a 20% error reduction.", "error", "negative", "reduction", "better"),
    ("X gives a 20% error reduction.", "error reduction", "positive", "gives", "better"),
    ("X gives a 20% error reduction.", "error reduction", "negative", "reduction", "better"),
    ("X gives a 20% error reduction.", "error reduction", "other", "gives", "better"),
    ("X gives a 3x speedup.", "speedup", "other", "gives", "better"),
    ("X gives a 3x speed-up.", "speed-up", "negative", "gives", "better"),
    ("X is 10x smaller.", "smaller", "negative", "smaller", "better"),
    ("X is 2x slower.", "slower", "positive", "slower", "worse"),
    ("X causes a performance drop.", "performance drop", "negative", "causes", "worse"),
    ("X reduces performance loss.", "performance loss", "negative", "reduces", "better"),
    ("X has no performance loss.", "performance loss", "other", "has", "preserved"),
    ("X is not only faster but also simple.", "faster", "positive", "faster", "better"),
    ("X gives not just a speedup.", "speedup", "positive", "gives", "better"),
    ("X is not faster.", "faster", "other", "faster", "unknown"),
    ("X improves singability.", "singability", "positive", "improves", "better"),
    ("X increases singability.", "singability", "positive", "increases", "unknown"),
    ("X has no loss in BLEU.", "BLEU", "negative", "loss", "preserved"),
    ("X is smaller, with comparable accuracy.", "accuracy", "other", "comparable", "preserved"),
    ("X achieves competitive results.", "results", "positive", "achieves", "preserved"),
    ("X retains 93% of the full model's F1.", "F1", "other", "retains", "preserved"),
    ("X gives BLEU on par with Y.", "BLEU", "other", "gives", "preserved"),
    ("X cuts cost without hurting fluency or recall.", "recall", "negative", "hurting", "preserved"),
    ("X does not increase latency.", "latency", "positive", "increase", "preserved"),
    ("X beats competitive baselines in accuracy.", "accuracy", "positive", "beats", "better"),
    ("X maintains higher precision.", "precision", "positive", "higher", "better"),
    ("X is quick at the cost 0.9–1.7 BLEU.", "BLEU", "other", "cost", "worse"),
    ("X is quick, with a 1% drop on F1.", "F1", "negative", "drop", "worse"),
    ("X needs 4% additional memory.", "memory", "positive", "additional", "worse"),
    ("X gives 70% size reduction and 0.5 BLEU gain.", "BLEU", "negative", "reduction", "better"),
    ("X improves the worst-case accuracy.", "worst-case accuracy", "positive", "improves", "better"),
    ("X is more memory efficient.", "memory", "positive", "more", "better"),
    ("X is more efficient in memory use.", "memory use", "positive", "more", "better"),
    ("X is less memory efficient.", "memory", "negative", "less", "worse"),
    ("X narrows the gap to 0.3 BLEU.", "BLEU", "negative", "narrows", "better"),
    ("X reduces spurious correlations.", "spurious correlations", "negative", "reduces", "unknown"),
    ("X changes accuracy.", "accuracy", "negative", "changes", "unknown"),
    ("X does not lead to increased accuracy.", "accuracy", "positive", "increased", "unknown"),
    ("X fails to improve BLEU.", "BLEU", "positive", "improve", "unknown"),
    ("X brings no gain in BLEU.", "BLEU", "positive", "gain", "unknown"),
    ("We find no evidence that X improves BLEU.", "BLEU", "positive", "improves", "unknown"),
    ("Neither X nor Y improves BLEU.", "BLEU", "positive", "improves", "unknown"),
    ("We ask whether X improves BLEU.", "BLEU", "positive", "improves", "unknown"),
    ("X needs no labels and improves BLEU.", "BLEU", "positive", "improves", "better"),
    ("X mitigates syllable drift.", "syllable drift", "negative", "mitigates", "better"),
]


@pytest.mark.parametrize(("abstract", "effect", "direction", "trigger", "outcome"), CASES)
def test_outcome_with_and_without_the_trigger(abstract, effect, direction, trigger, outcome):
    for spans in ({"trigger": trigger}, {}):
        assert read_effect(abstract, claim(abstract, "X", effect, direction, **spans))[1] == outcome


@pytest.mark.parametrize(
    ("abstract", "metric"),
    [
        ("X trains 22 times faster.", "training speed"),
        ("X is faster to train.", "training speed"),
        ("X gives faster training and inference.", "speed"),
        ("X needs no training and is faster.", "speed"),
    ],
)
def test_the_sentence_tells_which_speed(abstract, metric):
    assert read_effect(abstract, claim(abstract, "X", "faster"))[0] == metric


@pytest.mark.parametrize(
    ("abstract", "stated", "outcome"),
    [
        ("X gives a 0.5 BLEU gain.", "worse", "unknown"),
        ("X has no loss in BLEU.", "worse", "unknown"),
        ("X leaves much to be desired in BLEU.", "worse", "worse"),
        ("X has a minimal drop in BLEU.", "worse", "worse"),
        ("X reaches a BLEU of 30.", "preserved", "preserved"),
        ("X degrades BLEU.", "unknown", "unknown"),
    ],
)
def test_a_stated_outcome_stands_unless_it_is_a_contradicted_harm(abstract, stated, outcome):
    claimed = replace(claim(abstract, "X", "BLEU", "negative"), stated_outcome=Outcome(stated))
    assert read_effect(abstract, claimed)[1] == outcome


@pytest.mark.parametrize(
    ("abstract", "direction", "amount", "stated", "outcome"),
    [
        ("X degrades BLEU by 2 points.", "negative", "2 points", "unknown", "worse"),
        ("X improves BLEU by 1.", "positive", "1", "unknown", "better"),
        ("X has a poor BLEU of 9.", "other", "9", "worse", "unknown"),
        ("X brings BLEU from 20 to 25.", "negative", "from 20 to 25", "worse", "unknown"),
        ("X brings BLEU from 25 to 20.", "negative", "from 25 to 20", "worse", "worse"),
    ],
)
def test_the_rules_settle_the_models_doubts(abstract, direction, amount, stated, outcome):
    claimed = replace(claim(abstract, "X", "BLEU", direction, amount=amount), stated_outcome=Outcome(stated))
    assert read_effect(abstract, claimed)[1] == outcome


@pytest.mark.parametrize(
    ("effect", "confidence", "outcome"),
    [("BLEU", 0.9, "worse"), ("BLEU", 0.6, "unknown"), ("singability", 0.9, "unknown")],
)
def test_a_harm_in_words_that_no_rule_knows_needs_confidence_and_a_known_metric(effect, confidence, outcome):
    abstract = f"X erodes {effect}."
    claimed = replace(claim(abstract, "X", effect, "negative", confidence), stated_outcome=Outcome.WORSE)
    assert read_effect(abstract, claimed)[1] == outcome


def test_a_users_outcome_always_stands():
    abstract = "X gives a 0.5 BLEU gain."
    claimed = replace(claim(abstract, "X", "BLEU", confidence=1.0), stated_outcome=Outcome.WORSE)
    assert read_effect(abstract, claimed)[1] == "worse"
