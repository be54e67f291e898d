"""A new two-layer decoder, which lets an encoder-only model be the extractor's backbone."""

import torch
from torch import nn
from transformers import BartConfig
from transformers.models.bart.modeling_bart import BartDecoder

WIDTH = 384
INPUT_SCALE = 0.05  # brings unit-variance queries near the size of the position embeddings
RATE_FACTOR = 0.4  # randomly initialised parts take a lower learning rate than the adapters
_MOST_TURNS = 256


class SmallDecoder(nn.Module):
    def __init__(self, encoder_width: int) -> None:
        super().__init__()
        self.projection = nn.Sequential(nn.Linear(encoder_width, WIDTH), nn.LayerNorm(WIDTH))
        self.layers = BartDecoder(
            BartConfig(
                vocab_size=4,  # it is given vectors, never tokens
                d_model=WIDTH,
                decoder_layers=2,
                decoder_attention_heads=6,
                decoder_ffn_dim=4 * WIDTH,
                max_position_embeddings=_MOST_TURNS,
            )
        )

    @property
    def dtype(self) -> torch.dtype:
        return self.layers.dtype

    def narrowed(self, encoder_states: torch.Tensor) -> torch.Tensor:
        states: torch.Tensor = self.projection(encoder_states.to(self.dtype))
        return states
