"""The network. The abstract is encoded once; each decoder step reads a query and points at a span."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

import torch
from torch import nn

from extractors.runtime.adapted import AdaptedModel
from extractors.runtime.batching import encode_in_slices
from extractors.runtime.devices import padded
from extractors.runtime.packing import pack_linear_layers
from extractors.runtime.precision import Hardware
from extractors.runtime.words import Passage
from extractors.seq2seq import small_decoder
from extractors.seq2seq.queries import DecoderQuery, Turn
from extractors.seq2seq.spans import LONGEST_SPAN, at_span_ends
from kg.records import Direction, Outcome

_POINTER_WIDTH = 256
_SPAN_WIDTH = 64
_WORD_DISTANCES = (-64, -32, -16, -8, -4, -3, -2, -1, 0, 1, 2, 3, 4, 6, 8, 16, 32)
_SENTENCE_DISTANCES = (-5, -3, -2, -1, 0, 1)
_QUERY_NUMBERS = {query: number for number, query in enumerate(DecoderQuery)}
_NO_SPAN = (-1, -1)
_ADDED_SINCE_THE_FIRST_RELEASE = ("convention_pointer.", "verdict.", "knows_outcomes")
_HEAD_GAIN = 0.25  # keeps Adam's steps on these wide linear heads small
_CONVENTION_GAIN = 8.0  # lets vectors that start at zero reach the queries' size within an epoch


@dataclass(frozen=True)
class Encoded:
    """A batch of passages as the decoder and the pointer need them. Every tensor has one row a passage."""

    states: torch.Tensor
    mask: torch.Tensor
    first: torch.Tensor  # each word's first token's state
    last: torch.Tensor
    start_keys: torch.Tensor
    end_keys: torch.Tensor
    span_keys: torch.Tensor  # [passage, first word, extra words, _SPAN_WIDTH]
    sentence: torch.Tensor  # of each word, or -1 past the last

    def rows(self, keep: torch.Tensor) -> "Encoded":
        return Encoded(*(getattr(self, field.name)[keep] for field in fields(self)))


@dataclass(frozen=True)
class Logits:
    """Each as [passage, turn, class]. Directions and outcomes are meaningful at `VERDICT_QUERY` only."""

    choices: torch.Tensor
    directions: torch.Tensor
    outcomes: torch.Tensor


class SpanDecoder(AdaptedModel):
    is_classifier = False

    def __init__(self, backbone: str, rank: int, layers: int | None = None) -> None:
        super().__init__(backbone, rank, layers)
        self.added_decoder: small_decoder.SmallDecoder | None = None
        if self.backbone.config.is_encoder_decoder:
            embeddings = self.backbone.get_input_embeddings().weight.detach()
            self._embedding_scale = float(embeddings[:5000].std())
            query_tokens = [
                [token for word in self.tokenizer.words(q.value) for token in word.tokens]
                for q in DecoderQuery
            ]
            first_values = torch.stack([embeddings[tokens].mean(0) for tokens in query_tokens])
        else:
            self.added_decoder = small_decoder.SmallDecoder(self.width)
            self._embedding_scale = small_decoder.INPUT_SCALE
            first_values = torch.randn(len(DecoderQuery), small_decoder.WIDTH)
        width = first_values.shape[1]
        self.queries = nn.Parameter(nn.functional.layer_norm(first_values, [width]))
        self.norm = nn.LayerNorm(width, elementwise_affine=False)
        self.read_effect = nn.Linear(2 * width, width)
        self.read_previous = nn.Linear(2 * width, width)
        self.word_keys = nn.ModuleList(nn.Linear(width, _POINTER_WIDTH + _SPAN_WIDTH) for _ in range(2))
        self.span_length = nn.Parameter(torch.zeros(LONGEST_SPAN, _SPAN_WIDTH))
        distances = 2 * (len(_WORD_DISTANCES) + 1) + len(_SENTENCE_DISTANCES) + 1
        self._parts = [1, _POINTER_WIDTH, _POINTER_WIDTH, _SPAN_WIDTH, distances]
        self.pointer = nn.Linear(width, sum(self._parts))
        # A direct path from each query to the pointer, so that queries differ from the first step on.
        self.query_pointer = nn.Parameter(torch.randn(len(DecoderQuery), sum(self._parts)))
        # Added to each query where labels follow the MKG authors' conventions. Off except in their protocol.
        self.convention = nn.Parameter(torch.zeros(len(DecoderQuery), width))
        self.convention_pointer = nn.Linear(width, sum(self._parts))
        self.direction = nn.Linear(3 * width, len(Direction))
        self.verdict = nn.Linear(4 * width, len(Direction) + len(Outcome))
        for layer in (self.convention_pointer, self.direction, self.verdict):
            for values in layer.parameters():
                nn.init.zeros_(values)
        # 1 once the model has been trained on labels with outcomes and definitions.
        self.knows_outcomes = nn.Parameter(torch.zeros(()), requires_grad=False)

    def upgraded(self, saved: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
        """The first release had no definition query, outcome head or pointer for the conventions."""
        if "knows_outcomes" in saved:
            return saved
        own = {name: value.detach().cpu() for name, value in self.saved_parameters().items()}
        added = {name: own[name] for name in own if name.startswith(_ADDED_SINCE_THE_FIRST_RELEASE)}
        extended = {
            name: torch.cat([saved[name].float(), own[name][len(saved[name]) :]])
            for name in saved.keys() & {"queries", "query_pointer", "convention"}
        }
        return saved | added | extended

    @classmethod
    def load(cls, weights: Path, hardware: Hardware) -> Self:
        model = super().load(weights, hardware)
        if model.added_decoder and hardware.bfloat16:
            pack_linear_layers(model.added_decoder.bfloat16())
        return model

    def rate_factor(self, parameter_name: str) -> float:
        is_new = self.added_decoder and not parameter_name.startswith("backbone.")
        return small_decoder.RATE_FACTOR if is_new else 1.0

    def _token_states(self, tokens: torch.Tensor, mask: torch.Tensor) -> Any:
        states = self.encoder(input_ids=tokens, attention_mask=mask).last_hidden_state
        return self.added_decoder.narrowed(states) if self.added_decoder else states

    def encode(self, passages: Sequence[Passage]) -> Encoded:
        tokens, mask = self.inputs(passages)
        states = encode_in_slices(self._token_states, tokens, mask)
        rows = torch.arange(len(passages), device=self.device)[:, None]
        first_tokens = padded([passage.token_starts[:-1] for passage in passages], self.device)
        last_tokens = padded([passage.token_starts[1:] for passage in passages], self.device, 1) - 1
        first, last = (self.norm(states[rows, at].float()) for at in (first_tokens, last_tokens))
        start_keys, span_starts = self.word_keys[0](first).split([_POINTER_WIDTH, _SPAN_WIDTH], -1)
        end_keys, span_ends = self.word_keys[1](last).split([_POINTER_WIDTH, _SPAN_WIDTH], -1)
        span_keys = span_starts[:, :, None] + at_span_ends(span_ends, 1).transpose(2, 3)
        span_keys = (span_keys + self.span_length.to(span_keys.dtype)).relu()
        sentence = padded(
            [[word.sentence for word in passage.words] for passage in passages], self.device, -1
        )
        return Encoded(states, mask, first, last, start_keys, end_keys, span_keys, sentence)

    def forward(
        self,
        encoded: Encoded,
        turns: Sequence[Sequence[Turn]],
        cache: Any = None,
        *,
        by_authors: Sequence[bool],
    ) -> Logits:
        """Logits for each turn. All passages must have equally many turns; `cache` holds earlier ones."""
        queries = torch.tensor(
            [[_QUERY_NUMBERS[turn.query] for turn in row] for row in turns], device=self.device
        )
        effects = torch.tensor(
            [[turn.effect or _NO_SPAN for turn in row] for row in turns], device=self.device
        )
        previous = torch.tensor(
            [[turn.previous or _NO_SPAN for turn in row] for row in turns], device=self.device
        )
        switch = self.convention.new_tensor(by_authors)[:, None, None]
        inputs = (
            self.queries[queries]
            + self.convention[queries] * _CONVENTION_GAIN * switch
            + self._read(self.read_effect, encoded, effects)
            + self._read(self.read_previous, encoded, previous)
        )
        decoder = self.added_decoder.layers if self.added_decoder else self.backbone.decoder
        dtype = (self.added_decoder or self.backbone).dtype
        hidden = decoder(
            inputs_embeds=(inputs * self._embedding_scale).to(dtype),
            encoder_hidden_states=encoded.states.to(dtype),
            encoder_attention_mask=encoded.mask,
            cache=cache,
            use_cache=cache is not None,
        ).last_hidden_state
        hidden = self.norm(hidden.float())
        pointer = self.pointer(hidden) + self.query_pointer[queries]
        if any(by_authors):
            pointer = pointer + self.convention_pointer(hidden) * _HEAD_GAIN * switch
        empty, start, end, whole, distance = pointer.split(self._parts, -1)
        starts = (start @ encoded.start_keys.mT).float() / _POINTER_WIDTH**0.5
        ends = (end @ encoded.end_keys.mT).float() / _POINTER_WIDTH**0.5
        starts = starts + self._distance_scores(distance.float(), encoded, effects, previous)
        spans = (whole @ encoded.span_keys.flatten(1, 2).mT).float() / _SPAN_WIDTH**0.5
        spans = spans + (starts[..., None] + at_span_ends(ends, 2)).flatten(2)
        # A span stays inside one sentence.
        sentence = encoded.sentence + 1
        possible = (at_span_ends(sentence, 1) == sentence[..., None]) & (sentence[..., None] > 0)
        spans = spans.masked_fill(~possible.flatten(1)[:, None], -torch.inf)
        # Bias the "no answer" logit by about log(number of spans), so that it starts near 50%.
        return Logits(
            torch.cat([empty.float() + 8, spans], -1), *self._verdict(encoded, hidden, effects, previous)
        )

    def _verdict(
        self, encoded: Encoded, hidden: torch.Tensor, effects: torch.Tensor, triggers: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Direction and outcome logits. The effect stands in for a trigger that is missing."""
        rows = torch.arange(len(effects), device=self.device)[:, None]
        trigger = torch.where(triggers[..., 0] >= 0, triggers[..., 0], effects[..., 0])
        words = [
            encoded.first[rows, trigger],
            encoded.first[rows, effects[..., 0]],
            encoded.last[rows, effects[..., 1]],
        ]
        verdict = self.verdict(torch.cat([*words, hidden], -1)).float() * _HEAD_GAIN
        direction, outcome = verdict.split([len(Direction), len(Outcome)], -1)
        return direction + self.direction(torch.cat(words, -1)).float(), outcome

    @staticmethod
    def _read(layer: nn.Linear, encoded: Encoded, spans: torch.Tensor) -> torch.Tensor:
        rows = torch.arange(len(spans), device=spans.device)[:, None]
        ends = torch.cat([encoded.first[rows, spans[..., 0]], encoded.last[rows, spans[..., 1]]], -1)
        read: torch.Tensor = layer(ends) * (spans[..., :1] >= 0)
        return read

    @staticmethod
    def _distance_scores(
        by_bucket: torch.Tensor, encoded: Encoded, effects: torch.Tensor, previous: torch.Tensor
    ) -> torch.Tensor:
        """A relative-position bias for each word, from its distance to the effect and to the last answer."""
        position = torch.arange(encoded.sentence.shape[1], device=effects.device)
        effect_sentence = encoded.sentence.gather(1, effects[..., 0].clamp(min=0))
        measures = (
            (position - effects[..., :1], _WORD_DISTANCES, effects),
            (position - previous[..., 1:], _WORD_DISTANCES, previous),
            (encoded.sentence[:, None] - effect_sentence[..., None], _SENTENCE_DISTANCES, effects),
        )
        tables = by_bucket.split([len(edges) + 1 for _, edges, _ in measures], -1)
        return torch.stack(
            [
                table.gather(-1, torch.bucketize(distance, distance.new_tensor(edges))) * (span[..., :1] >= 0)
                for table, (distance, edges, span) in zip(tables, measures, strict=True)
            ]
        ).sum(0)
