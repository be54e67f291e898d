"""A text encoder that scores the whole abstract, its tokens as effects, and its sentences as relevant."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import torch
from torch import nn

from extractors.runtime.adapted import AdaptedModel
from extractors.runtime.batching import map_batches
from extractors.runtime.devices import padded
from extractors.runtime.words import Passage

THRESHOLD = 0.5
_TOKENS_IN_A_BATCH = 4000
_LONG_PASSAGE, _SHORT_WINDOW = 384, 128  # in tokens
_MASKED = -100.0


class DetectorLogits(NamedTuple):
    passages: torch.Tensor
    effects: torch.Tensor  # [passage, token]
    sentences: torch.Tensor  # [passage, position in `Passage.sentences`]


@dataclass
class Detection:
    probability: float = 0.0  # that the abstract reports a mechanism
    # By sentence number: the probability that it holds part of a claim, if the abstract has one.
    relevance: dict[int, float] = field(default_factory=dict)


def _sentence_of_tokens(passage: Passage) -> list[int]:
    position = {sentence: at for at, sentence in enumerate(passage.sentences)}
    return [-1, *(position[word.sentence] for word in passage.words for _ in word.tokens)]


class Detector(AdaptedModel):
    is_classifier = True

    def __init__(self, backbone: str, rank: int, layers: int | None = None) -> None:
        super().__init__(backbone, rank, layers)
        self.norm = nn.LayerNorm(self.width, elementwise_affine=False)
        self.whole = nn.Linear(self.width, 1)
        self.effect = nn.Linear(self.width, 1)
        nn.init.constant_(self.effect.bias, -4.0)  # few tokens are effects
        # Untrained, this gives every sentence a half, so that none is left out.
        self.relevant = nn.Linear(self.width, 1)
        for values in self.relevant.parameters():
            nn.init.zeros_(values)

    def upgraded(self, saved: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
        """The first release had no head for sentences."""
        return dict(self.relevant.state_dict(prefix="relevant.")) | saved

    def forward(self, passages: Sequence[Passage]) -> DetectorLogits:
        tokens, mask = self.inputs(passages)
        states = self.norm(self.encoder(input_ids=tokens, attention_mask=mask).last_hidden_state.float())
        effects = self.effect(states)[..., 0].float().masked_fill(mask == 0, _MASKED)
        # Log-sum-exp pooling, because one clear effect is enough and a mean would dilute it.
        whole = self.whole(states[:, 0])[:, 0].float() + effects.logsumexp(1)
        return DetectorLogits(whole, effects, self._sentence_logits(passages, states))

    def _sentence_logits(self, passages: Sequence[Passage], states: torch.Tensor) -> torch.Tensor:
        """Log-mean-exp pooling over each sentence's tokens."""
        owners = padded(list(map(_sentence_of_tokens, passages)), self.device, -1)
        positions = torch.arange(max(len(passage.sentences) for passage in passages), device=self.device)
        inside = owners[:, None] == positions[:, None]
        by_token = self.relevant(states[:, : owners.shape[1]]).float().mT
        return torch.where(inside, by_token, _MASKED).logsumexp(-1) - inside.sum(-1).clamp(min=1).log()

    def _windows(self, abstract: str) -> list[Passage]:
        """The abstract's windows. A long text also gets short ones, as training saw few long texts."""
        whole = list(self.tokenizer.passages(abstract))
        if any(passage.length > _LONG_PASSAGE for passage in whole):
            whole += self.tokenizer.passages(abstract, _SHORT_WINDOW)
        return whole

    def _detect_windows(self, passages: Sequence[Passage]) -> list[Detection]:
        logits = self(passages)
        wholes, sentences = logits.passages.sigmoid().tolist(), logits.sentences.sigmoid().tolist()
        return [
            Detection(whole, dict(zip(passage.sentences, relevance, strict=False)))
            for passage, whole, relevance in zip(passages, wholes, sentences, strict=True)
        ]

    @torch.inference_mode()
    def detect(self, abstracts: Sequence[str]) -> list[Detection]:
        """Each probability is the maximum over the abstract's windows."""
        windows = [
            (number, passage) for number, text in enumerate(abstracts) for passage in self._windows(text)
        ]
        by_window = map_batches(
            self._detect_windows,
            [passage for _, passage in windows],
            length=lambda passage: passage.length,
            tokens=_TOKENS_IN_A_BATCH,
            device=self.device,
        )
        best = [Detection() for _ in abstracts]
        for (number, _), found in zip(windows, by_window, strict=True):
            so_far = best[number]
            so_far.probability = max(so_far.probability, found.probability)
            for sentence, relevance in found.relevance.items():
                so_far.relevance[sentence] = max(so_far.relevance.get(sentence, 0.0), relevance)
        return best

    def probabilities(self, abstracts: Sequence[str]) -> list[float]:
        """Each abstract's probability of reporting a mechanism."""
        return [each.probability for each in self.detect(abstracts)]
