"""The shipped weights, on invented abstracts."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from extractors.ape.prompts import Prompt
from extractors.ape.weights import Weights
from extractors.confidence import Calibration
from extractors.pipeline import MODEL_NAMES, Extractors
from extractors.runtime.cards import SHIPPED, read_card
from extractors.runtime.words import WordTokenizer
from extractors.seq2seq.decoding import converse
from extractors.seq2seq.model import SpanDecoder
from extractors.seq2seq.spans import choice_of
from kg.errors import InputError, ModelError
from kg.records import Paper
from kg.serialise import SPANS
from tests.support import kgctl

RESULT = (
    "We propose lexicon dropout, a regulariser for neural machine translation. On WMT14 English-German, "
    "our method improves BLEU by 1.4 points over a Transformer baseline and reduces latency by 20%."
)
BACKGROUND = (
    "Translation between distant languages has a long history in the field, and many views of it exist. "
)


@pytest.fixture(scope="module")
def models():
    return Extractors("cpu")


def triples(claims):
    return {(claim.operation.text, claim.effect.text, claim.direction.value) for claim in claims}


def test_a_pronoun_is_traced_and_each_metric_gets_its_own_direction_and_amount(models):
    [(bleu, latency)] = models.claims([RESULT])
    assert triples([bleu, latency]) == {
        ("lexicon dropout", "BLEU", "positive"),
        ("lexicon dropout", "latency", "negative"),
    }
    assert (bleu.trigger.text, bleu.amount.text, latency.amount.text) == ("improves", "1.4 points", "20%")
    assert (bleu.baseline.text, bleu.dataset.text) == ("Transformer baseline", "WMT14 English-German")


@pytest.mark.parametrize(
    ("result", "amounts"),
    [
        ("Zed improves precision by 3.2 points and recall by 7.5 points.", ["3.2 points", "7.5 points"]),
        ("On OntoNotes it improves precision by 3.2% and recall by 7.5% over BERT.", ["3.2%", "7.5%"]),
        ("Zed improves BLEU and ROUGE by 1.1 and 2.4 points, respectively.", ["1.1", "2.4 points"]),
        ("Zed reduces latency by 40% and memory usage by 25%.", ["40%", "25%"]),
    ],
)
def test_two_metrics_under_one_verb_keep_their_own_amounts(models, result, amounts):
    [claims] = models.claims([f"We propose Zed, a new decoder. {result}"])
    assert [claim.amount and claim.amount.text for claim in claims] == amounts


def test_a_dataset_is_found_in_another_sentence_and_nothing_is_made_up(models):
    abstract = "We propose span masking. We evaluate it on the CoNLL-2003 dataset. It improves recall."
    [(claim,)] = models.claims([abstract])
    assert (claim.amount, claim.baseline, claim.dataset.text) == (None, None, "CoNLL-2003")


def test_the_events_command_uses_the_shipped_adapter():
    known = ["--known", "operation=lexicon dropout", "--known", "effect=latency"]
    assert "amount: 20%" in kgctl("events", RESULT, "--trigger", "reduces", *known).stdout


@pytest.mark.parametrize(
    "abstract",
    [
        "We describe a corpus of radio messages between ships, and discuss what makes this language hard.",
        "Previous work has shown that back-translation improves BLEU. We survey this work.",
        "We hope that future work on tokenizers will improve accuracy. Here we describe four scripts.",
        "We add syntax features to a translation model. We find that they do not improve BLEU.",
    ],
)
def test_corpora_prior_work_goals_and_negated_claims_are_not_gains(models, abstract):
    assert [claim for claim in models.claims([abstract])[0] if claim.direction == "positive"] == []


@pytest.mark.parametrize(
    ("result", "is_ours"),
    [
        ("Prior studies have repeatedly shown that pruning can improve BLEU.", False),
        ("Smith et al. reported that pruning improves BLEU.", False),
        ("It is well known that pruning improves BLEU.", False),
        ("We find that pruning does not significantly improve BLEU.", False),
        ("Pruning does not lead to increased accuracy.", False),
        ("Neither pruning nor dropout improves BLEU.", False),
        ("We ask whether pruning improves BLEU.", False),
        ("With pruning we not only improve BLEU but also save time.", True),
        ("Unlike previous work, pruning can improve BLEU.", True),
        ("While prior work has shown that it hurts, we find that pruning can improve BLEU.", True),
    ],
)
def test_only_the_papers_own_asserted_results_are_claims(models, result, is_ours):
    assert bool(models.claims([f"We study machine translation. {result}"])[0]) is is_ours


@pytest.mark.parametrize(
    ("result", "outcomes"),
    [
        ("Zed reduces latency by 55%, at the price of 1.3 BLEU.", ["better", "worse"]),
        ("Zed improves accuracy by 6 points, but it increases inference time by 9x.", ["better", "worse"]),
        ("Zed produces a 12% relative drop in word error rate.", ["better"]),
        ("Zed reduces memory usage by 40% with no loss in F1.", ["better", "preserved"]),
    ],
)
def test_the_outcome_depends_on_the_metric_as_well_as_the_verb(models, result, outcomes):
    [claims] = models.claims([f"We propose Zed, a new decoder. {result}"])
    assert [claim.stated_outcome for claim in claims] == outcomes


def test_a_result_far_beyond_the_window_is_found(models):
    abstract = BACKGROUND * 70 + RESULT
    assert ("lexicon dropout", "BLEU", "positive") in triples(models.claims([abstract])[0])


def test_the_extractor_is_spared_the_background(models):
    abstract = BACKGROUND * 2 + RESULT
    [passage] = models.passages(abstract, *models.detector.detect([abstract]))
    assert passage.span((0, len(passage.words) - 1)).text == RESULT


def test_ape_is_asked_only_where_the_extractor_is_unsure_of_the_arguments(models):
    [(bleu, _)] = models.likely_claims([RESULT])
    wrong = replace(bleu, claim=replace(bleu.claim, amount=None))
    candidates = [replace(wrong, argument_certainty=certainty) for certainty in (1.0, 0.0)]
    (sure,), (unsure,) = (models.with_arguments([RESULT], [[each]])[0] for each in candidates)
    assert (sure.amount, unsure.amount.text) == (None, "1.4 points")


def test_ape_decodes_no_slot_after_the_last_that_is_wanted(models, monkeypatch):
    [(bleu, _)] = models.claims([RESULT])
    blank, answers, read = replace(bleu, amount=None, baseline=None, dataset=None), [], Prompt.read
    monkeypatch.setattr(Prompt, "read", lambda prompt, words: answers.append(words) or read(prompt, words))
    [found] = models.result_reader.fill([(RESULT, blank)], roles=["amount"])
    assert found == replace(blank, amount=bleu.amount)
    assert answers[0][-3:] == ["points", ",", "over"]


def test_ape_is_not_loaded_until_a_claim_needs_it(models, monkeypatch):
    [likely] = models.likely_claims([RESULT])
    monkeypatch.delitem(vars(models), "result_reader", raising=False)
    monkeypatch.setattr(Weights, "load", lambda *_: pytest.fail("APE was loaded"))
    monkeypatch.setattr("extractors.ape.results.is_downloaded", lambda _: True)
    sure = [replace(each, argument_certainty=1.0) for each in likely]
    assert models.with_arguments([RESULT], [sure]) == [tuple(each.claim for each in sure)]


def test_a_batch_gives_what_single_abstracts_give(models):
    abstracts = [RESULT, BACKGROUND, BACKGROUND * 3 + RESULT, "Pruning reduces memory usage by 40%."]
    together = models.claims(abstracts)
    assert list(map(triples, together)) == [triples(models.claims([each])[0]) for each in abstracts]


def enough_papers_to_share():
    abstracts = [RESULT, BACKGROUND, "Pruning reduces memory usage by 40%."]
    return [Paper(id=str(n), title="", abstract=abstracts[n % 3]) for n in range(17)]


def findings(models, papers):
    return [
        ([task.name for task in each.tasks], triples(each.claims), [claim.amount for claim in each.claims])
        for each in models.predict(papers)
    ]


def test_papers_shared_among_workers_get_what_each_gets_alone():
    papers, unloaded = enough_papers_to_share(), Extractors("cpu")
    together = findings(unloaded, papers)
    assert together == ([findings(unloaded, [paper])[0] for paper in papers[:3]] * 6)[:17]
    assert together[0][2][0].text == "1.4 points"


@settings(max_examples=15)
@given(st.text(max_size=30), st.sampled_from(["", "X", "é" * 300, "\n\n", "<s></s><mask>", "😀"]))
def test_every_answer_is_a_slice_of_any_text(models, noise, odd):
    abstracts = [noise, odd, f"{noise} {odd} {RESULT}"]
    for abstract, claims in zip(abstracts, models.claims(abstracts), strict=True):
        spans = [span for claim in claims for name in SPANS if (span := getattr(claim, name))]
        assert all(abstract[span.start : span.end] == span.text for span in spans)
        assert all(0 <= claim.confidence <= 1 for claim in claims)


@given(st.lists(st.sampled_from(["a", "tokenisation", "Xq9z", ".", "B."]), max_size=120), st.integers(20, 60))
def test_windows_fit_and_cover_every_word(models, words, window):
    tokenizer = WordTokenizer(models.detector.tokenizer._tokenizer, window)
    text = " ".join(words)
    passages = list(tokenizer.passages(text))
    assert all(len(tokenizer.token_ids(passage)) == passage.length <= window for passage in passages)
    assert {word for passage in passages for word in passage.words} == set(tokenizer.words(text))


def test_cached_decoding_agrees_with_the_uncached_pass_that_training_uses():
    card = read_card(SHIPPED / "extractor.safetensors")
    model = SpanDecoder(card.backbone, card.settings["rank"], card.settings["layers"]).eval()
    model.restore(SHIPPED / "extractor.safetensors")
    passages = [next(model.tokenizer.passages(text)) for text in (BACKGROUND, RESULT)]
    turns, answers = zip(*converse(model, passages)[1].turns, strict=True)
    with torch.inference_mode():
        probabilities = model(model.encode(passages[1:]), [turns], by_authors=[False]).choices[0].softmax(-1)
    uncached = [
        float(row[choice_of(answer.words)]) for row, answer in zip(probabilities, answers, strict=True)
    ]
    assert uncached == pytest.approx([answer.probability for answer in answers], abs=0.02)


def test_calibration_recovers_known_rates():
    rng = np.random.default_rng(0)
    said = rng.uniform(0.05, 0.95, 4000)
    true = said**2 / (said**2 + (1 - said) ** 2)  # twice the logit
    calibration = Calibration.fit(said[:, None].tolist(), (rng.random(4000) < true).tolist())
    assert [calibration([0.5]), calibration([0.75])] == pytest.approx([0.5, 0.9], abs=0.03)
    with pytest.raises(InputError, match="1 right and 0 wrong"):
        Calibration.fit([[0.5]], [True])


def test_the_shipped_weights_are_small_and_each_has_a_full_card():
    sizes = [path.stat().st_size for path in SHIPPED.glob("*.safetensors")]
    assert max(sizes) < 50e6
    assert sum(sizes) < 80e6
    for name in MODEL_NAMES:
        card = read_card(SHIPPED / f"{name}.safetensors")
        assert card.command.startswith((f"kgctl train {name}", f"kgctl train ape {name}"))
        assert card.data
        assert card.scores


def test_cut_weights_get_a_clear_error_and_another_version(tmp_path, models):
    shutil.copy(SHIPPED / "detector.json", tmp_path)
    (tmp_path / "detector.safetensors").write_bytes((SHIPPED / "detector.safetensors").read_bytes()[:5000])
    broken = Extractors("cpu", tmp_path)
    assert broken.version != models.version
    with pytest.raises(ModelError, match=r"Can't use .*detector\.safetensors"):
        broken.claims([RESULT])


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
def test_cuda_agrees_with_the_cpu(models):
    papers = enough_papers_to_share()
    on_gpu, on_cpu = (findings(each, papers) for each in (Extractors("cuda"), models))
    assert [found[1:] for found in on_gpu] == [found[1:] for found in on_cpu]
