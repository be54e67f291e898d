"""Encoder attention as plain matrix products, which in bfloat16 on a CPU beat the fused kernel.

They are up to twice as fast forward and four times backward, on texts as short as abstracts.
"""

from typing import Any

import torch
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.masking_utils import sdpa_mask

_NAME = "kgctl_products"
_ENCODERS = ("bert", "modernbert")
_MASKED = -10_000.0  # finite, since a padding token's window may hold nothing else


def _attend(
    module: torch.nn.Module,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    attention_mask: torch.Tensor | None,
    scaling: float,
    **_: Any,
) -> tuple[torch.Tensor, None]:
    scores = (query * scaling) @ key.mT
    if attention_mask is not None:
        scores += (~attention_mask).to(scores.dtype) * _MASKED
    return (scores.softmax(-1) @ value).transpose(1, 2), None


AttentionInterface.register(_NAME, _attend)
AttentionMaskInterface.register(_NAME, sdpa_mask)


def attend_by_products(backbone: Any) -> None:
    """Does nothing to other architectures, or to an encoder that transformers does not run."""
    if backbone.config.model_type in _ENCODERS and hasattr(backbone, "set_attn_implementation"):
        backbone.set_attn_implementation(_NAME)
