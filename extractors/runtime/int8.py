"""BERT and BART encoders in int8, run by CTranslate2, which quantises activations per token."""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn
from transformers.modeling_outputs import BaseModelOutput

from extractors.runtime.conversions import load_converted


def _specification(encoder: Any) -> Any:
    from ctranslate2.converters.transformers import BartLoader, BertLoader
    from ctranslate2.specs import Activation, TransformerEncoderModelSpec, TransformerEncoderSpec

    config = encoder.config
    if config.model_type == "bert":
        specification = BertLoader().get_model_spec(encoder)
        specification.config.layer_norm_epsilon = config.layer_norm_eps
        return specification
    layers = TransformerEncoderSpec(
        config.encoder_layers,
        config.encoder_attention_heads,
        pre_norm=False,
        activation=Activation.GELU,
        layernorm_embedding=True,
    )
    BartLoader().set_encoder(layers, encoder)
    return TransformerEncoderModelSpec(layers)


def _convert(encoder: Any, folder: Path) -> None:
    specification = _specification(encoder)
    # CTranslate2 requires a vocabulary, though it is only ever given ids.
    specification.register_vocabulary([str(token) for token in range(encoder.config.vocab_size)])
    specification.config.unk_token = "0"
    specification.validate()
    specification.optimize("int8")
    specification.save(str(folder))


def _key(encoder: Any) -> str:
    digest = hashlib.sha256(f"{version('ctranslate2')} {encoder.config.to_json_string()}".encode())
    for weights in encoder.state_dict().values():
        digest.update(weights.contiguous().numpy().data)
    return digest.hexdigest()[:32]


class Int8Encoder(nn.Module):
    """A drop-in replacement for a transformers encoder, for inference.

    Each core takes one row at a time. That pads nothing, and a row's result can't depend on its batch.
    """

    def __init__(self, encoder: Any) -> None:
        import ctranslate2

        super().__init__()
        self.config = encoder.config
        cores = torch.get_num_threads()
        self._encoder = load_converted(
            _key(encoder),
            partial(_convert, encoder),
            lambda folder: ctranslate2.Encoder(
                str(folder), compute_type="int8", inter_threads=cores, intra_threads=1
            ),
        )
        torch.set_num_threads(cores)  # CTranslate2 has set this thread's OpenMP to one

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> BaseModelOutput:
        lengths = attention_mask.sum(1).tolist()
        rows = [[row[:length]] for row, length in zip(input_ids.tolist(), lengths, strict=True)]
        states: Any = torch.zeros(*input_ids.shape, self.config.hidden_size)
        with ThreadPoolExecutor(torch.get_num_threads()) as pool:
            for row, output in enumerate(pool.map(self._encoder.forward_batch, rows)):
                states.numpy()[row, : lengths[row]] = np.asarray(output.last_hidden_state)[0]
        return BaseModelOutput(last_hidden_state=states)


def with_int8_encoder(backbone: Any) -> Any:
    """The backbone with its encoder replaced. One of another architecture comes back as it is."""
    config = backbone.config
    if config.model_type == "bert" and config.hidden_act == "gelu":
        return Int8Encoder(backbone)
    if config.model_type == "bart" and config.activation_function == "gelu":
        backbone.encoder = Int8Encoder(backbone.encoder)
    return backbone
