"""Pretrained models and tokenizers, from the Hugging Face hub or a folder."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging as transformers_logging
from transformers.utils.hub import cached_file

from extractors.runtime.revisions import split_revision
from kg.errors import InputError, ModelError

T = TypeVar("T")

_COMMON_WORDS = "the results of this study"
_SMALLEST_VOCABULARY = 200


def from_hub(load: Callable[..., T], backbone: str, **options: Any) -> T:
    """Call a `from_pretrained`, from the local cache first so that a warm machine needs no network."""
    transformers_logging.disable_progress_bar()
    name, revision = split_revision(backbone)
    try:
        return load(name, revision=revision, local_files_only=True, **options)
    except (OSError, ValueError):
        pass
    try:
        return load(name, revision=revision, **options)
    except (OSError, ValueError) as error:
        raise ModelError(
            f"Can't load the model {backbone}: {str(error).splitlines()[0]}",
            "Its first use needs a connection to huggingface.co, or to a mirror named in HF_ENDPOINT.",
        ) from error


def load_weights(architecture: Any, backbone: str, **options: Any) -> Any:
    """A model in float32. Hub kernels are off, or on a GPU it would fetch and run unpinned code."""
    return from_hub(architecture.from_pretrained, backbone, dtype=torch.float32, use_kernels=False, **options)


def _with_vocabulary(name: str, **options: Any) -> Any:
    """Load a tokenizer, or raise OSError: without its files, transformers silently builds an empty one."""
    tokenizer = AutoTokenizer.from_pretrained(name, **options)
    if tokenizer.unk_token_id in tokenizer.encode(_COMMON_WORDS, add_special_tokens=False) or (
        len(tokenizer) < _SMALLEST_VOCABULARY
    ):
        raise OSError("its tokenizer's files are missing.")
    return tokenizer


def load_tokenizer(name: str) -> Any:
    return from_hub(_with_vocabulary, name)


def _keep_lowest(config: Any, layers: int, name: str) -> None:
    if config.is_encoder_decoder:
        raise InputError(f"{name} has a decoder, which needs all of the encoder's layers.", "Omit --layers.")
    if layers > config.num_hidden_layers:
        raise InputError(f"{name} has only {config.num_hidden_layers} layers.", "Give a smaller --layers.")
    config.num_hidden_layers = layers
    if getattr(config, "layer_types", None):
        config.layer_types = config.layer_types[:layers]


def load_backbone(name: str, layers: int | None = None) -> tuple[Any, Any]:
    """A pretrained model without its head, in float32, and its tokenizer. `layers` keeps only the lowest."""
    config = from_hub(AutoConfig.from_pretrained, name)
    if layers:
        _keep_lowest(config, layers, name)
    # Sampling these dropout masks takes a third of a training step on a CPU. Hidden-state dropout stays.
    for setting in ("attention_dropout", "activation_dropout", "attention_probs_dropout_prob"):
        if hasattr(config, setting):
            setattr(config, setting, 0.0)
    verbosity = transformers_logging.get_verbosity()
    transformers_logging.set_verbosity_error()  # it would list the unused head and layers
    try:
        model = load_weights(AutoModel, name, config=config)
    finally:
        transformers_logging.set_verbosity(verbosity)
    return model, load_tokenizer(name)


def pinned(backbone: str) -> str:
    """The backbone as a card records it: with its current commit, unless it is a folder or pinned already."""
    if Path(backbone).is_dir() or split_revision(backbone)[1]:
        return backbone
    config = from_hub(partial(cached_file, filename="config.json"), backbone)
    return f"{backbone}@{Path(str(config)).parent.name}"  # the cache keeps each commit in its own folder
