"""Trains a small `--models` folder, through the command line, in the current folder."""

import shutil
from pathlib import Path

import torch
from transformers import AutoTokenizer, BartConfig, BartForConditionalGeneration, BertConfig, BertModel

from tests.promises.record_store import EXAMPLES
from tests.promises.running import run, run_json, to_lines

_WIDTH = 32


def _tokenizer(like, folder):
    texts = [f"{each['title']} {each['abstract']}" for each in EXAMPLES]
    tokenizer = AutoTokenizer.from_pretrained(like).train_new_from_iterator(texts, 1200)
    tokenizer.save_pretrained(folder)
    return len(tokenizer)


def _write_tiny_backbones():
    """On the usual backbones only the detector is small: the extractor takes 7 MB even at rank 1."""
    torch.manual_seed(0)
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": _WIDTH}
    stacks = {f"{stack}_{name}": size for stack in ("encoder", "decoder") for name, size in sizes.items()}
    vocabulary = _tokenizer("facebook/bart-base", "backbones/bart")
    bart = BartConfig(vocab_size=vocabulary, d_model=_WIDTH, init_std=0.2, **stacks)
    BartForConditionalGeneration(bart).half().save_pretrained("backbones/bart")
    bert = BertConfig(
        vocab_size=_tokenizer("sentence-transformers/all-MiniLM-L6-v2", "backbones/bert"),
        hidden_size=_WIDTH,
        intermediate_size=_WIDTH,
        num_hidden_layers=1,
        num_attention_heads=2,
    )
    BertModel(bert).half().save_pretrained("backbones/bert")


def _write_labels():
    """The shipped models label the examples. Calibration needs mistakes too, so half lose their labels."""
    labelled = run_json("extract", "-", stdin=to_lines(EXAMPLES))
    halved = [each | {"mechanisms": []} if number % 2 else each for number, each in enumerate(labelled)]
    for name, papers in (("all", labelled), ("few", labelled[:3] + labelled[-1:]), ("halved", halved)):
        Path(f"{name}.jsonl").write_text(to_lines(papers), "utf-8")


def train_models():
    """Leaves `models` and `backbones`. The cards name the backbones by relative paths."""
    _write_tiny_backbones()
    _write_labels()
    for command in (
        # First, while the shipped models still stand in: the small ones find too few claims to calibrate on.
        "confidence --labels halved.jsonl --least 0",
        "detector --labels all.jsonl --rank 1 --epochs 2",
        "extractor --labels few.jsonl --backbone backbones/bart --rank 4 --epochs 300 --rate 1e-2",
        "tasks --labels all.jsonl --backbone backbones/bert",
        "ape adapter --labels few.jsonl --backbone backbones/bart --prefix random --steps 600 --rate 1e-2"
        " --dev-events 0",
    ):
        run("train", *command.split(), "--output", "models")
    shutil.rmtree("models/tasks-embeddings")
