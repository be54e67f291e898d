import pytest

from extractors.ape.own_amounts import with_own_amounts
from tests.support import claim


@pytest.mark.parametrize(
    ("abstract", "amount", "keeps"),
    [
        ("X gains 1.6 BLEU, at the price of higher latency.", "1.6", {"BLEU": True, "latency": False}),
        ("X has recall of 0.92 and precision of 0.95.", "0.95", {"recall": False, "precision": True}),
        ("X improves performance by 2 BLEU.", "2", {"performance": True, "BLEU": True}),
        ("X improves precision and recall by 2%.", "2%", {"precision": True, "recall": True}),
        ("X lifts BLEU and ROUGE by 1.1 and 2.4, respectively.", "1.1", {"BLEU": True, "ROUGE": False}),
        ("X gains 3 and 2 in BLEU and in ROUGE.", "3 and 2", {"BLEU": True, "ROUGE": True}),
    ],
)
def test_a_number_stays_with_its_own_metric(abstract, amount, keeps):
    claims = [claim(abstract, "X", effect, amount=amount) for effect in keeps]
    assert {each.effect.text: bool(each.amount) for each in with_own_amounts(abstract, claims)} == keeps
