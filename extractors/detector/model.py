"""A text encoder that scores the whole abstract, and each token for being part of an effect."""

from collections.abc import Sequence

import torch
from torch import nn

from extractors.runtime.adapted import AdaptedModel
from extractors.runtime.batching import map_batches
from extractors.runtime.words import Passage

THRESHOLD = 0.5
_TOKENS_IN_A_BATCH = 4000
_LONG_PASSAGE, _SHORT_WINDOW = 384, 128  # in tokens


class Detector(AdaptedModel):
    is_classifier = True

    def __init__(self, backbone: str, rank: int, layers: int | None = None) -> None:
        super().__init__(backbone, rank, layers)
        self.norm = nn.LayerNorm(self.width, elementwise_affine=False)
        self.whole = nn.Linear(self.width, 1)
        self.effect = nn.Linear(self.width, 1)
        nn.init.constant_(self.effect.bias, -4.0)  # few tokens are effects

    def forward(self, passages: Sequence[Passage]) -> tuple[torch.Tensor, torch.Tensor]:
        """Logits for each passage, and for each of its tokens."""
        tokens, mask = self.inputs(passages)
        states = self.norm(self.encoder(input_ids=tokens, attention_mask=mask).last_hidden_state.float())
        effects = self.effect(states)[..., 0].float().masked_fill(mask == 0, -100.0)
        # Log-sum-exp pooling, because one clear effect is enough and a mean would dilute it.
        return self.whole(states[:, 0])[:, 0].float() + effects.logsumexp(1), effects

    def _windows(self, abstract: str) -> list[Passage]:
        """The abstract's windows. A long text also gets short ones, as training saw few long texts."""
        whole = list(self.tokenizer.passages(abstract))
        if any(passage.length > _LONG_PASSAGE for passage in whole):
            whole += self.tokenizer.passages(abstract, _SHORT_WINDOW)
        return whole

    @torch.inference_mode()
    def probabilities(self, abstracts: Sequence[str]) -> list[float]:
        """Each abstract's probability of reporting a mechanism: the maximum over its windows."""
        windows = [
            (number, passage) for number, text in enumerate(abstracts) for passage in self._windows(text)
        ]
        by_window = map_batches(
            lambda batch: self(batch)[0].sigmoid().tolist(),
            [passage for _, passage in windows],
            length=lambda passage: passage.length,
            tokens=_TOKENS_IN_A_BATCH,
            device=self.device,
        )
        best = [0.0] * len(abstracts)
        for (number, _), probability in zip(windows, by_window, strict=True):
            best[number] = max(best[number], probability)
        return best
