import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg.metrics import name_metric
from kg.metrics.catalogue import catalogue
from kg.metrics.naming import name_in_context
from kg.records import Span

SAME = {
    "BLEU": ["bleu", "BLEU points", "BLEU scores", "SacreBLEU", "BLEU-4", "average BLEU gain"],
    "F1": ["F1-score", "F 1 score", "F-measure", "F1 points", "F1points", "slot filling F1", "F1 accuracy"],
    "macro F1": ["Macro-F1", "macro-averaged F-score", "F1 (macro)"],
    "WER": ["word error rate (WER)", "word-error rates", "relative WER reduction"],
    "ROUGE-1": ["ROUGE1", "Rouge-1 F1", "R-1 points"],
    "recall@5": ["Recall@5", "R@5", "recall at 5"],
    "error rate": ["errors", "relative error reduction"],
    "speed": ["speedup", "speed-up", "faster"],
    "parameters": ["number of trainable parameters", "parameter count"],
    "generalization": ["generalisation", "generalisability", "generalization performance"],
    "performance": [
        "performances",
        "model performance",
        "performance drop",
        "performance loss",
        "scores",
        "perfor-mance",
        "BERT-LARGE",
        "hallucination detection performance",
        "error detection performance",
    ],
    "MAE": ["M.A.E.", "m a e", "mean absolute error"],
    "AUC": ["AU-ROC", "AUROC", "ROC-AUC"],
    "weighted F1": ["weighted F10.3", "weighted-average F1", "weightedF1"],
    "accuracy": ["accu-racies", "translationaccuracy", "token-level text-to-phone accuracy"],
    "accepted tokens": ["acceptance length", "tokens per step"],
    "repetition": ["repetitive tokens"],
    "text complexity": ["syntactic complexity"],
    "pass@1": ["Pass@1", "pass at 1"],
    "win rate": ["win-rates", "length-controlled winrate"],
    "KV cache": ["KV cache size", "KV-cache memory usage", "key-value cache"],
    "tokens": ["token usage", "number of generated tokens"],
    "model size": ["size", "size of the compressed model", "size of BERT"],
    "lexicon size": ["size of the lexicon", "size of the lexicon in words"],
    "training data": ["size of the training data"],
    "bit width": ["bit precision", "bit-widths"],
    "RMSE": ["RMS error"],
    "context length": ["context window size", "context lengths"],
    "gender bias": ["Gender Biases"],
    "singability": ["Singability", "singability scores", "overall singability"],
}


@pytest.mark.parametrize("name", SAME)
def test_wordings_of_one_metric_share_its_name(name):
    assert {name_metric(wording).name for wording in SAME[name]} == {name}


@pytest.mark.parametrize(
    ("abstract", "effect", "name"),
    [
        ("We lower the Attack Success Rate (ASR).", "ASR", "attack success rate"),
        ("We help automatic speech recognition (ASR).", "ASR", "asr"),
        ("We need ten times less data.", "data", "training data"),
    ],
)
def test_the_abstract_says_what_an_effect_means(abstract, effect, name):
    start = abstract.index(effect)
    assert name_in_context(abstract, Span(text=effect, start=start, end=start + len(effect))).name == name


def test_close_metrics_stay_apart():
    close = ["BLEU", "Self-BLEU", "BLEU-1", "BLEURT", "ROUGE", "ROUGE-1", "ROUGE-2", "ROUGE-L", "precision"]
    close += ["recall", "recall@1", "recall@10", "WER", "CER", "LAS", "UAS", "F1", "F0.5", "macro F1"]
    close += ["micro F1", "training time", "inference time", "reading time", "beam size", "model size"]
    assert len({name_metric(each).name for each in close}) == len(close)


@pytest.mark.parametrize(
    ("effect", "higher_is_better"),
    [
        ("BLEU", True),
        ("Self-BLEU", False),
        ("perplexity", False),
        ("memory usage", False),
        ("memory efficiency", True),
        ("edit distance", False),
        ("training loss", False),
        ("performance gap", False),
        ("run-time accuracy", True),
        ("quality of error messages", True),
        ("error detection", None),
        ("beam size", None),
        ("singability", None),
    ],
)
def test_polarity(effect, higher_is_better):
    assert name_metric(effect).higher_is_better is higher_is_better


def test_every_listed_name_names_itself_and_its_broader_metrics_are_listed():
    for metric in (entry.metric for entry in catalogue() if entry.metric.name != "size"):
        name = metric.name.replace("\\1", "2")
        assert (name_metric(name).name, name_metric(name).broader) == (name, metric.broader)
        assert all(name_metric(each).name == each and name_metric(each).is_known for each in metric.broader)


@given(st.text(min_size=1).filter(str.strip))
def test_any_text_gets_a_name(text):
    assert name_metric(text).name.strip()


def test_polarity_agrees_with_papers_with_code(shared_data):
    rows = map(json.loads, (shared_data / "pwc" / "metrics.jsonl").read_text().splitlines())
    both = [(row["higher_is_better"], name_metric(row["name"]).higher_is_better) for row in rows]
    both = [pair for pair in both if None not in pair]
    assert len(both) > 400
    assert sum(theirs == ours for theirs, ours in both) / len(both) > 0.95
