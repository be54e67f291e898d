"""Devices and backbones: what every model needs in order to run."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging as transformers_logging

from kg.cpus import usable_cpus
from kg.errors import ModelError

T = TypeVar("T")

_COMMON_WORDS = "the results of this study"
_SMALLEST_VOCABULARY = 200


def choose_device(name: str = "auto") -> torch.device:
    """Also keeps torch's threads within the CPUs that this process may use."""
    torch.set_num_threads(min(torch.get_num_threads(), usable_cpus()))
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    kind, _, index = name.partition(":")
    if name != "cpu" and not (kind == "cuda" and (name == kind or index.isdecimal())):
        raise ModelError(f"There is no device called {name!r}.", "Use auto, cpu, cuda or cuda:N.")
    if kind == "cuda" and int(index or 0) >= torch.cuda.device_count():
        raise ModelError(f"The CUDA device {name!r} is not available.", "Use --device cpu.")
    return torch.device(name)


def from_hub(load: Callable[..., T], name: str, **options: Any) -> T:
    """Call a `from_pretrained`, from the local cache first so that a warm machine needs no network."""
    transformers_logging.disable_progress_bar()
    try:
        return load(name, local_files_only=True, **options)
    except (OSError, ValueError):
        pass
    try:
        return load(name, **options)
    except (OSError, ValueError) as error:
        raise ModelError(
            f"Can't load the model {name}: {str(error).splitlines()[0]}",
            "Its first use needs a connection to huggingface.co, or to a mirror named in HF_ENDPOINT.",
        ) from error


def _with_vocabulary(name: str, **options: Any) -> Any:
    """Where its files are missing, transformers builds a tokenizer that knows no word, and says nothing."""
    tokenizer = AutoTokenizer.from_pretrained(name, **options)
    if tokenizer.unk_token_id in tokenizer.encode(_COMMON_WORDS, add_special_tokens=False) or (
        len(tokenizer) < _SMALLEST_VOCABULARY
    ):
        raise OSError("its tokenizer's files are missing.")
    return tokenizer


def load_tokenizer(name: str) -> Any:
    return from_hub(_with_vocabulary, name)


def load_backbone(name: str) -> tuple[Any, Any]:
    """A pretrained model without its head, in float32, and its tokenizer."""
    config = from_hub(AutoConfig.from_pretrained, name)
    # Drawing these masks takes a third of a training step on a CPU. Hidden-state dropout stays.
    for setting in ("attention_dropout", "activation_dropout", "attention_probs_dropout_prob"):
        if hasattr(config, setting):
            setattr(config, setting, 0.0)
    model = from_hub(AutoModel.from_pretrained, name, config=config, dtype=torch.float32)
    return model, load_tokenizer(name)


def padded(
    rows: Sequence[Sequence[int]], device: torch.device, fill: int = 0, multiple: int = 1
) -> torch.Tensor:
    width = -(-max(map(len, rows)) // multiple) * multiple
    return torch.tensor([[*row, *[fill] * (width - len(row))] for row in rows], device=device)
