"""The modules that APE adds to BART: prefix attention, adapters and a copy-only output layer."""

from dataclasses import dataclass
from typing import Any, Self

import torch
from torch import nn
from torch.nn import functional

_PREFIX_SCALE = 0.1

KeysAndValues = tuple[torch.Tensor, torch.Tensor]


def unfused_attention(
    queries: torch.Tensor, keys: torch.Tensor, values: torch.Tensor, visible: torch.Tensor | None
) -> torch.Tensor:
    """`scaled_dot_product_attention` written out, which trains 2.5 times as fast on a CPU."""
    scores: torch.Tensor = (queries * queries.shape[-1] ** -0.5) @ keys.mT
    if visible is not None:
        scores = scores + torch.where(visible, 0.0, -torch.inf).to(scores.dtype)
    return scores.softmax(-1) @ values


def _attend_once(queries: torch.Tensor, prefix: KeysAndValues, own: KeysAndValues) -> torch.Tensor:
    """One decoding step. All rows share the prefix, and copying it to each would cost more than the rest."""
    queries = queries * queries.shape[-1] ** -0.5
    to_prefix = (queries.transpose(0, 2) @ prefix[0].mT).transpose(0, 2)
    weights = torch.cat([to_prefix, queries @ own[0].mT], -1).softmax(-1)
    of_prefix, of_own = weights.tensor_split([to_prefix.shape[-1]], -1)
    return (of_prefix.transpose(0, 2) @ prefix[1]).transpose(0, 2) + of_own @ own[1]


class PrefixedAttention(nn.Module):
    """Self-attention over [P; H]. The outputs at P are dropped, so P gives only keys and values."""

    def __init__(self, attention: Any, length: int) -> None:
        super().__init__()
        self.base = attention
        self.prefix = nn.Parameter(torch.randn(length, attention.embed_dim) * _PREFIX_SCALE)
        self._projected: KeysAndValues | None = None

    def train(self, mode: bool = True) -> Self:
        self._projected = None
        return super().train(mode)

    def _heads(self, states: torch.Tensor) -> torch.Tensor:
        return torch.unflatten(states, 2, (self.base.num_heads, self.base.head_dim)).transpose(1, 2)

    def _keys_and_values(self, states: torch.Tensor) -> KeysAndValues:
        return self._heads(self.base.k_proj(states)), self._heads(self.base.v_proj(states))

    def _projected_prefix(self) -> KeysAndValues:
        if self.training or torch.is_grad_enabled():
            return self._keys_and_values(self.prefix[None])
        self._projected = self._projected or self._keys_and_values(self.prefix[None])
        return self._projected

    def forward(
        self, states: torch.Tensor, attention_mask: torch.Tensor | None = None, cache: Any = None, **_: Any
    ) -> tuple[torch.Tensor, None]:
        rows, length = states.shape[:2]
        keys, values = self._keys_and_values(states)
        if cache is not None:
            # The prefix stays out of the cache, whose length gives the decoder its positions.
            keys, values = cache.self_attention_cache.update(keys, values, self.base.layer_idx)
        queries = self._heads(self.base.q_proj(states))
        if attention_mask is None and length == 1:
            attended = _attend_once(queries, self._projected_prefix(), (keys, values))
            return self.base.out_proj(attended.reshape(rows, 1, -1)), None
        if attention_mask is None and self.base.is_causal:
            everything = states.new_ones(length, keys.shape[2], dtype=torch.bool)
            attention_mask = everything.tril(keys.shape[2] - length)
        keys, values = (
            torch.cat([prefix.expand(rows, -1, -1, -1), own], 2)
            for prefix, own in zip(self._projected_prefix(), (keys, values), strict=True)
        )
        if attention_mask is not None:
            attention_mask = functional.pad(attention_mask, (len(self.prefix), 0), value=True)
        attend = functional.scaled_dot_product_attention if states.is_cuda else unfused_attention
        attended = attend(queries, keys, values, attention_mask)
        return self.base.out_proj(attended.transpose(1, 2).reshape(rows, length, -1)), None


class AdaptedFeedForward(nn.Module):
    """FFN(H) + W_up act(W_down H). W_up starts at zero, so a new adapter changes nothing."""

    def __init__(self, layer: Any, width: int) -> None:
        super().__init__()
        self.base = nn.Sequential(layer.fc1, layer.activation_fn, layer.fc2)
        self.adapter = None
        if width:
            up = nn.Linear(width, layer.embed_dim, bias=False)
            nn.init.zeros_(up.weight)
            self.adapter = nn.Sequential(nn.Linear(layer.embed_dim, width, bias=False), nn.ReLU(), up)

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        output: torch.Tensor = self.base(states)
        return output if self.adapter is None else output + self.adapter(states)


def extend_layer(layer: Any, prefix_length: int, adapter_width: int) -> None:
    """A size of zero leaves that part out. BART's own parameters get the same names either way."""
    layer.self_attn = PrefixedAttention(layer.self_attn, prefix_length)
    layer.fc1 = AdaptedFeedForward(layer, adapter_width)
    layer.activation_fn = layer.fc2 = nn.Identity()


@dataclass(frozen=True)
class Choices:
    """Each row's allowed tokens, about a hundred, which are scored instead of the whole vocabulary."""

    tokens: torch.Tensor
    embeddings: torch.Tensor
    unused: torch.Tensor

    def rows(self, keep: torch.Tensor) -> "Choices":
        return Choices(self.tokens[keep], self.embeddings[keep], self.unused[keep])

    def best(self, states: torch.Tensor) -> torch.Tensor:
        """The likeliest token, by row and position."""
        return self.tokens.gather(1, self.scores(states).argmax(-1))

    def scores(self, states: torch.Tensor) -> torch.Tensor:
        """Logits as [row, position, allowed token], in float32 because bfloat16 is too coarse for them."""
        with torch.autocast(states.device.type, enabled=False):
            return (states.float() @ self.embeddings.mT).masked_fill(self.unused[:, None], -torch.inf)


class CopyHead(nn.Module):
    """The output layer for transformers' `generate`, which wants a score for the whole vocabulary."""

    choices: Choices

    def __init__(self, vocabulary_size: int) -> None:
        super().__init__()
        self._vocabulary_size = vocabulary_size

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        """Logits over the whole vocabulary. The beams of one input must be adjacent rows."""
        tokens = self.choices.tokens[:, None]
        scores = self.choices.scores(states.reshape(len(tokens), -1, states.shape[-1]))
        logits = scores.new_full((*scores.shape[:2], self._vocabulary_size), -torch.inf)
        return logits.scatter_(2, tokens.expand_as(scores), scores).view(*states.shape[:2], -1)
