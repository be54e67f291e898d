import pytest

from kg.metrics import read_effect
from tests.support import claim

CASES = [
    ("X improves BLEU.", "BLEU", "positive", "improves", "better"),
    ("X outperforms Y at the price of higher latency.", "latency", "positive", "outperforms", "worse"),
    ("X gains speed at the expense of accuracy.", "accuracy", "other", "gains", "worse"),
    ("X gains speed, but not at the expense of accuracy.", "accuracy", "other", "gains", "unknown"),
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
    ("X has no performance loss.", "performance loss", "other", "has", "unknown"),
    ("X is not only faster but also simple.", "faster", "positive", "faster", "better"),
    ("X gives not just a speedup.", "speedup", "positive", "gives", "better"),
    ("X is not faster.", "faster", "other", "faster", "unknown"),
    ("X improves singability.", "singability", "positive", "improves", "better"),
    ("X increases singability.", "singability", "positive", "increases", "unknown"),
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
