from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg.mechanisms import deduplicate, mechanism_id
from kg.text.phrases import is_pronoun_phrase
from kg.text.sentences import evidence, split_sentences
from tests.support import claim

TEXT = "Beam Pruning helps. It is simple. Also beam  pruning changes latency and BLEU."


@pytest.mark.parametrize(
    ("directions", "winner"),
    [
        (("other", "positive", "negative"), "negative"),
        (("other", "positive"), "positive"),
        (("other",), "other"),
    ],
)
def test_negative_beats_positive_beats_other_in_any_order(directions, winner):
    for order in permutations(directions):
        spellings = zip(("Beam Pruning", "beam  pruning", "Beam Pruning"), order, strict=False)
        claims = [claim(TEXT, operation, "latency", direction) for operation, direction in spellings]
        assert [each.direction for each in deduplicate(claims)] == [winner]


def test_different_effects_both_stay_in_reading_order():
    claims = [claim(TEXT, "Beam Pruning", effect) for effect in ("BLEU", "latency")]
    assert deduplicate(claims) == claims[::-1]


def test_an_id_depends_on_the_paper_and_the_pair_alone():
    first = mechanism_id("p", claim(TEXT, "Beam Pruning", "BLEU"))
    assert first == mechanism_id("p", claim(TEXT, "beam  pruning", "BLEU", "other", 0.1))
    assert first != mechanism_id("q", claim(TEXT, "Beam Pruning", "BLEU"))
    assert first != mechanism_id("p", claim(TEXT, "Beam Pruning", "latency"))


def test_evidence_marks_what_it_leaves_out():
    last = "Also beam  pruning changes latency and BLEU."
    assert evidence(TEXT, claim(TEXT, "Beam Pruning", "BLEU")) == f"Beam Pruning helps. … {last}"
    assert evidence(TEXT, claim(TEXT, "simple", "BLEU")) == f"It is simple. {last}"


def test_abbreviations_and_decimals_end_no_sentence():
    sentences = ["We beat Li et al. (2020) by 1.5 BLEU, e.g. WMT vs. IWSLT.", "mBERT is “worse.”", "Why?"]
    assert [each.text for each in split_sentences(" ".join(sentences))] == sentences


@given(st.text("aB. \n?)", max_size=40))
def test_sentences_lose_nothing_but_white_space(text):
    assert [word for each in split_sentences(text) for word in each.text.split()] == text.split()


@pytest.mark.parametrize(
    "text",
    [
        "our model",
        "The proposed methods",
        "it",
        "our best-performing system",
        "two mechanisms",
        "thirteen systems",
    ],
)
def test_pronoun_phrases(text):
    assert is_pronoun_phrase(text)


@pytest.mark.parametrize("text", ["our cascaded method", "IT", "BERT", "model pruning"])
def test_real_operations(text):
    assert not is_pronoun_phrase(text)
