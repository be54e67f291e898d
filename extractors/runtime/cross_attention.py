"""BART's cross-attention without a key-value cache, for short answers on a CPU.

q · (W h) is (Wᵀ q) · h, and the same holds for values. So a step projects its one query, not every token of
the source, and all layers read the same encoder states in place of a cache twelve times their size.
"""

from typing import Any

import torch
from torch import nn


class UnprojectedAttention(nn.Module):
    """Cross-attention for inference. The key bias is omitted, since softmax cancels it."""

    def __init__(self, attention: Any) -> None:
        super().__init__()
        self.q_proj, self.out_proj = attention.q_proj, attention.out_proj
        self._heads: int = attention.num_heads
        keys, values = (
            layer.weight.detach().unflatten(0, (self._heads, -1))
            for layer in (attention.k_proj, attention.v_proj)
        )
        self._keys, self._values = keys * attention.scaling, values.mT.contiguous()
        self._value_bias = attention.v_proj.bias.detach().clone()

    def _by_head(self, states: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
        """Each head's part times that head's weights, as [row, position and head, width]."""
        product = states.reshape(-1, *weights.shape[:2]).transpose(0, 1) @ weights
        return product.transpose(0, 1).reshape(len(states), -1, weights.shape[2])

    def forward(
        self,
        states: torch.Tensor,
        key_value_states: torch.Tensor,
        attention_mask: torch.Tensor | None = None,
        **_: Any,
    ) -> tuple[torch.Tensor, None]:
        scores = self._by_head(self.q_proj(states), self._keys) @ key_value_states.mT
        if attention_mask is not None:
            scores.masked_fill_(~attention_mask[:, 0, :1], -torch.inf)
        attended = self._by_head(scores.softmax(-1) @ key_value_states, self._values)
        return self.out_proj(attended.reshape(states.shape) + self._value_bias), None


def drop_cross_attention_caches(model: nn.Module) -> None:
    for layer in model.modules():
        if hasattr(layer, "encoder_attn"):
            layer.encoder_attn = UnprojectedAttention(layer.encoder_attn)
