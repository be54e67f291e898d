import math
import random
import subprocess
import sys

import pytest

from kg.amounts import amount_phrase, read_amount
from kg.records import Claim, Direction, Span
from tests.support import claim, span


def marked(sentence, direction="positive", effect="BLEU", trigger=None):
    """An abstract and its claim, whose amount is the part of the sentence in square brackets."""
    text = f"Earlier work gains a relative 9% by far. Zephyr {sentence}. More gains follow for {effect}."
    start, end = text.index("["), text.index("]") - 1
    abstract = text.replace("[", "").replace("]", "")
    return abstract, Claim(
        operation=span(abstract, "Zephyr"),
        effect=span(abstract, effect),
        direction=Direction(direction),
        trigger=trigger and span(abstract, trigger),
        amount=Span.of(abstract, start, end),
    )


@pytest.mark.parametrize(
    ("words", "numbers", "shape", "unit", "bound"),
    [
        ("2.1", (2.1,), "single", None, None),
        (".05", (0.05,), "single", None, None),
        ("+1.2", (1.2,), "single", None, None),
        ("\u22120.4 %", (-0.4,), "single", "%", None),
        ("~10 BLEU", (10,), "single", None, "about"),
        ("up to 1,200\u00d7", (1200,), "single", "times", "up_to"),
        ("12\u202f500", (12500,), "single", None, None),
        ("more than 3 percentage points", (3,), "single", "points", "over"),
        ("at least 2 absolute points", (2,), "single", "points", "at_least"),
        ("<1pp", (1,), "single", "points", "under"),
        ("90%+", (90,), "single", "%", "at_least"),
        ("4.2 ± 0.3%", (4.2,), "single", "%", None),
        ("40ms", (40,), "single", "ms", None),
        ("1.5 GB", (1.5,), "single", "GB", None),
        ("1.1B", (1.1e9,), "single", None, None),
        ("40 tokens/s", (40,), "single", "tokens/s", None),
        ("x8", (8,), "single", "times", None),
        ("twice", (2,), "single", "times", None),
        ("nearly threefold", (3,), "single", "times", "about"),
        ("twenty-five percent", (25,), "single", "%", None),
        ("a factor of four", (4,), "single", "times", None),
        ("half", (50,), "single", "%", None),
        ("two thirds", (66.67,), "single", "%", None),
        ("1/4", (25,), "single", "%", None),
        ("an order of magnitude", (1,), "single", "orders of magnitude", None),
        ("1.5-3 points", (1.5, 3), "range", "points", None),
        ("2x\u20135x", (2, 5), "range", "times", None),
        ("between 3% and 7%", (3, 7), "range", "%", None),
        ("5-10 million", (5e6, 1e7), "range", None, None),
        ("500-2K", (500, 2000), "range", None, None),
        ("1.2/0.8", (1.2, 0.8), "list", None, None),
        ("2.1 and 1.4", (2.1, 1.4), "list", None, None),
        ("up to +1, +2, and +3%", (1, 2, 3), "list", "%", "up_to"),
        ("from 71.2 to 74.0", (71.2, 74), "from_to", None, None),
        ("9.1% → 7.5%", (9.1, 7.5), "from_to", "%", None),
    ],
)
def test_numbers_units_and_bounds(words, numbers, shape, unit, bound):
    amount = read_amount(*marked(f"moves BLEU: [{words}]"))
    assert (amount.numbers, amount.shape, amount.unit, amount.bound) == (numbers, shape, unit, bound)
    assert amount.value == (numbers[0] if shape == "single" else None)


@pytest.mark.parametrize(
    "words",
    [
        *("[a lot]", "[orders of magnitude]", "[3 out of 5]", "[2 4 points]", "[0,5]", "[2/3]", "[1e9]"),
        *("[from two hours to ten minutes]", "[2% and up to 9%]", "[1-2-3]", "[O(n^2)]", f"[{'9' * 400}]"),
        *("[2].5", "1[2]", "[2]-3"),
    ],
)
def test_what_is_not_plain_is_not_guessed(words):
    assert read_amount(*marked(f"improves BLEU {words}")) is None


@pytest.mark.parametrize(
    ("sentence", "direction", "kind", "scale", "phrase"),
    [
        ("improves by [2.1] BLEU points", "positive", "change", "absolute", "by 2.1 points"),
        ("gains [2] BLEU", "positive", "change", "absolute", "by 2"),
        ("reaches [30.7] BLEU", "other", "score", None, "reaching 30.7"),
        ("reaches [30.7] BLEU, beating all", "positive", "score", None, "reaching 30.7"),
        ("wins with a BLEU of [30.7]", "positive", "score", None, "reaching 30.7"),
        ("lifts BLEU from 28 to [30.7]", "positive", "score", None, "reaching 30.7"),
        ("achieves a [1-point] BLEU gain", "positive", "change", "absolute", "by 1 point"),
        ("leads to [5%] higher BLEU", "positive", "change", None, "by 5%"),
        ("has a gain in BLEU of [5%]", "positive", "change", None, "by 5%"),
        ("has a relative BLEU drop of [5%]", "negative", "change", "relative", "by 5% relative"),
        ("lifts BLEU by [5%] absolute (9% relative)", "positive", "change", "absolute", "by 5% absolute"),
        ("lifts BLEU by [5%] (9% relative)", "positive", "change", None, "by 5%"),
        ("lifts BLEU by [5%] relative to BERT", "positive", "change", None, "by 5%"),
        ("lifts chrF by 3% and BLEU by up to [5]%", "positive", "change", None, "by up to 5%"),
        ("wins by 3 chrF and [2] BLEU", "positive", "change", "absolute", "by 2"),
        ("obtains 60 chrF and [31] BLEU", "positive", "score", None, "reaching 31"),
        ("keeps [half] the BLEU", "negative", "score", "relative", "reaching 50% of the baseline"),
        ("cuts BLEU by [half]", "negative", "change", "relative", "by 50% relative"),
        ("[doubles] BLEU", "positive", "change", "relative", "by 2x"),
        ("lifts BLEU [from 71.2 to 74.0]", "positive", "change", None, "from 71.2 to 74"),
        ("lifts BLEU from [71.2 to 74.0]", "positive", "change", None, "from 71.2 to 74"),
        ("has BLEU gains ranging [from 1% to 3%]", "positive", "change", None, "by 1% to 3%"),
        ("has an increase in BLEU score of [4.5%]", "positive", "change", None, "by 4.5%"),
        ("improves the BLEU of [5.8%]", "positive", None, None, None),
        ("raises the BLEU score [up to 3.8%]", "positive", None, None, None),
        ("raises BLEU to [12%]", "positive", "score", None, "reaching 12%"),
        ("gains [0.9] s-BLEU", "positive", "change", None, "by 0.9"),
        ("reaches [0.9] HR@5 in BLEU", "other", "score", None, "reaching 0.9"),
        ("has better BLEU ([4.6%])", "positive", None, None, None),
        ("obtains [2] BLEU over BERT", "positive", None, None, None),
    ],
)
def test_the_sentence_tells_a_change_from_a_score(sentence, direction, kind, scale, phrase):
    claimed = marked(sentence, direction)
    amount = read_amount(*claimed)
    assert (amount.kind, amount.scale, amount_phrase(*claimed)) == (kind, scale, phrase)


def test_the_trigger_and_the_direction_settle_what_the_nearest_words_do_not():
    assert read_amount(*marked("raises BLEU [4%] over BERT", trigger="raises")).kind == "change"
    assert read_amount(*marked("translates with [31] BLEU", "other")).kind == "score"
    assert read_amount(*marked("translates with [31] BLEU", "positive")).kind is None


def test_a_claim_without_an_amount_has_none():
    text = "Zephyr improves BLEU by 2."
    assert read_amount(text, claim(text, "Zephyr", "BLEU")) is None


def test_any_span_of_any_text_is_read_without_raising():
    pieces = "0 1 1/0 2.5 1,000 . , + - \u2212 ± % x K / ~ ( ) = → $ ٣ ² İ \u017f \u212a \0 \ud800 \n"
    pieces += " zero an half third twice"
    pieces += " order of magnitude from to and between up by points ms factor relative gain BLEU"
    rng, parsed = random.Random(0), 0
    for _ in range(5000):
        parts = [
            "".join(rng.choice(pieces.split(" ")) + rng.choice(("", " ")) for _ in range(rng.randint(1, 4)))
            for _ in range(3)
        ]
        abstract, start = "".join(parts), len(parts[0])
        words = Span.of(abstract, start, start + len(parts[1]))
        claimed = Claim(operation=words, effect=words, direction=rng.choice(list(Direction)), amount=words)
        if amount := read_amount(abstract, claimed):
            parsed += 1
            assert all(map(math.isfinite, amount.numbers))
            assert (len(amount.numbers) == 1) == (amount.shape == "single")
            assert (amount_phrase(abstract, claimed) is None) == (amount.kind is None)
    assert parsed > 100


def test_it_imports_nothing_heavy():
    code = "import sys, kg.amounts; print(sorted({'numpy', 'torch', 'pydantic', 'neo4j'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"


@pytest.mark.parametrize(
    ("sentence", "phrase"),
    [
        ("reduces memory to [0.61x]", "reaching 0.61x of the baseline"),
        ("trains with [0.02x] the memory", "reaching 0.02x of the baseline"),
        ("reduces memory by [0.4x]", "by 0.4x"),
        ("needs [0.4x] less memory", "by 0.4x"),
        ("leads to a [4x] reduction in memory", "by 4x"),
    ],
)
def test_a_factor_below_one_is_what_remains_unless_it_is_worded_as_a_change(sentence, phrase):
    assert amount_phrase(*marked(sentence, "negative", "memory")) == phrase
