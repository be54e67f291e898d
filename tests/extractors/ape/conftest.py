import pytest
import torch
from transformers import BartConfig, BartForConditionalGeneration

from extractors.ape.recipe import DEFAULT_BACKBONE
from extractors.runtime.backbones import load_tokenizer
from tests.events import write_benchmarks


@pytest.fixture(scope="session")
def tiny_bart(tmp_path_factory):
    """A random BART of width 32, with the real tokenizer."""
    folder = tmp_path_factory.mktemp("tiny-bart")
    tokenizer = load_tokenizer(DEFAULT_BACKBONE)
    sizes = {"layers": 2, "attention_heads": 2, "ffn_dim": 32}
    stacks = {f"{stack}_{name}": size for stack in ("encoder", "decoder") for name, size in sizes.items()}
    torch.manual_seed(0)
    config = BartConfig(vocab_size=len(tokenizer), d_model=32, init_std=0.2, **stacks)
    BartForConditionalGeneration(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def benchmarks(tmp_path_factory):
    return write_benchmarks(tmp_path_factory.mktemp("events"))
