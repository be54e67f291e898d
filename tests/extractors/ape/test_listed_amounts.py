import pytest

from extractors.ape.listed_amounts import with_listed_amounts
from tests.support import claim


@pytest.mark.parametrize(
    ("result", "effects", "amounts"),
    [
        (
            "improves accuracy, recall and F1 by 1.2, 2.3 and 3.4 points, respectively",
            ["accuracy", "recall", "F1"],
            ["1.2", "2.3", "3.4 points"],
        ),
        (
            "gains 4%, 5.5%, and 6% in Hits@1, Hits@10, and MRR respectively",
            ["Hits@1", "Hits@10", "MRR"],
            ["4%", "5.5%", "6%"],
        ),
        ("cuts latency and memory by 2x and 1.5x (respectively)", ["latency", "memory"], ["2x", "1.5x"]),
        ("improves BLEU and chrF by 1.1 and 2.4 on WMT and TED, respectively", ["BLEU", "chrF"], [None] * 2),
        ("improves BLEU and chrF by 1.1, 2.4 and 3.0, respectively", ["BLEU", "chrF"], [None] * 2),
        ("improves BLEU and chrF by 1.1 and 2.4", ["BLEU", "chrF"], [None] * 2),
    ],
)
def test_each_listed_metric_gets_its_own_number_where_the_lists_pair_up(result, effects, amounts):
    text = f"We propose Zed. It {result}."
    found = with_listed_amounts(text, [claim(text, "Zed", effect) for effect in effects])
    assert [each.amount and each.amount.text for each in found] == amounts
