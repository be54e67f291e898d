import pytest

from kg.amounts import amount_phrase, meets, read_amount, read_threshold
from tests.support import claim


def stated(sentence, effect, amount, direction="positive", **spans):
    abstract = f"Zephyr {sentence}."
    return abstract, claim(abstract, "Zephyr", effect, direction, amount=amount, **spans)


@pytest.mark.parametrize("amount", ["1.5", "1.5, 2.5", "1.5, 2.5 and 3.5%"])
@pytest.mark.parametrize(
    ("effect", "phrase"), [("precision", "by 1.5%"), ("recall", "by 2.5%"), ("F1", "by 3.5%")]
)
def test_each_listed_metric_gets_its_own_number(amount, effect, phrase):
    sentence = "improves precision, recall and F1 by 1.5, 2.5 and 3.5%, respectively"
    assert amount_phrase(*stated(sentence, effect, amount)) == phrase


@pytest.mark.parametrize(
    ("sentence", "effect", "amount", "phrase"),
    [
        ("gains 2/3.5 points in EM/F1", "F1", "2/3.5", "by 3.5 points"),
        ("lifts F1 by 1, 2 and 3 points on three sets", "F1", "1, 2", "by 1 / 2 / 3 points"),
        ("cuts time from 384 GPU hours to 30 GPU hours", "time", "384", "from 384 to 30"),
        ("cuts memory from 65GB to 2GB", "memory", "from 65GB", "from 65 to 2 GB"),
        ("cuts memory from 92 MB to 2 KB", "memory", "92 MB", "from 92 MB to 2 KB"),
        ("improves accuracy (94.78% vs. 88.43%)", "accuracy", "94.78%", "reaching 94.78%"),
        ("improves accuracy (94.78% vs. 88.43%)", "accuracy", "88.43%", "against 88.43%"),
        ("improves accuracy (94.78% vs. 88.43%)", "accuracy", "94.78% vs. 88.43%", None),
        ("lifts F1 by 5%, compared to 3% for pruning", "F1", "5%", "by 5%"),
        (
            "cuts size from the baseline's 7 billion weights to about 67 million",
            "size",
            "7 billion weights to about 67 million",
            "from 7 billion weights to about 67 million",
        ),
        ("improves F1 over the baseline of 71.2", "F1", "71.2", "against 71.2"),
        ("improves on the F1 of BERT, which scores 71.2", "F1", "71.2", "against 71.2"),
    ],
)
def test_a_level_is_not_shown_as_a_gain(sentence, effect, amount, phrase):
    baseline = {"baseline": "BERT"} if "BERT" in sentence else {}
    assert amount_phrase(*stated(sentence, effect, amount, **baseline)) == phrase


@pytest.mark.parametrize(
    ("sentence", "amount", "threshold", "falls", "verdict"),
    [
        ("lifts it by 3x", "3x", "2x", None, True),
        ("lifts it by 1.5x", "1.5x", "twice", None, False),
        ("lifts it by an order of magnitude", "an order of magnitude", "10x", None, True),
        ("cuts it by 60%", "60%", "2x", True, True),
        ("lifts it by 60%", "60%", "2x", False, False),
        ("moves it by 60%", "60%", "2x", None, None),
        ("cuts it by 4x", "4x", "50%", True, True),
        ("cuts it from 384 to 30", "384", "10x", None, True),
        ("lifts it from 71.2 to 72.7", "from 71.2 to 72.7", "1.5 points", None, True),
        ("lifts it by 1.2 points", "1.2 points", "1.5", None, False),
        ("lifts it by 5%", "5%", "2 points", None, None),
        ("lifts it to 90%", "90%", "50%", None, None),
        ("cuts it by less than 3x", "less than 3x", "2x", None, None),
    ],
)
def test_whether_an_amount_meets_a_threshold(sentence, amount, threshold, falls, verdict):
    read = read_amount(*stated(sentence, "it", amount))
    assert meets(read, read_threshold(threshold), falls=falls) is verdict


@pytest.mark.parametrize("text", ["", "a lot", "0x", "-3%", "2-3x", "up to 2x", "9" * 400])
def test_what_is_no_threshold(text):
    assert read_threshold(text) is None
