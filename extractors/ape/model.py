"""BART with APE's prefix, adapter and type tokens."""

import re
from collections.abc import Collection, Sequence
from typing import Any

import torch
from torch import nn
from torch.nn import functional
from transformers import AutoConfig, BartForConditionalGeneration, GenerationConfig
from transformers.modeling_outputs import BaseModelOutput

from extractors.ape.events import Argument
from extractors.ape.greedy import decode_greedily
from extractors.ape.layers import Choices, CopyHead, extend_layer
from extractors.ape.prompts import Prompt
from extractors.ape.recipe import Part
from extractors.ape.roles import EntityType
from extractors.ape.tokens import Example, PromptTokenizer
from extractors.runtime.adapted import TrainedModel
from extractors.runtime.backbones import from_hub, load_tokenizer, load_weights
from extractors.runtime.batching import encode_in_slices, map_batches
from extractors.runtime.devices import padded
from extractors.runtime.precision import speed_up_layers
from extractors.runtime.rotated import RotatedLinear, can_rotate
from extractors.runtime.shared_tables import share_table
from kg.errors import ModelError
from kg.progress import SILENT, Progress

PREFIX_LENGTH = 70
_LONGEST_ANSWER = 100
_TOKENS_IN_A_BATCH = 6000
# Few distinct shapes keep the CPU's kernel cache small and warm.
_SOURCE_MULTIPLE, _TARGET_MULTIPLE = 16, 8
_IGNORED = -100
_TYPE_TOKENS = "type_tokens"


def _load_bart(name: str, dropout: float) -> Any:
    config = from_hub(AutoConfig.from_pretrained, name)
    if config.model_type != "bart":
        raise ModelError(f"{name} is not a BART model.", "Use facebook/bart-base or facebook/bart-large.")
    config.dropout, config.attention_dropout, config.activation_dropout = dropout, 0.0, 0.0
    return load_weights(BartForConditionalGeneration, name, config=config, attn_implementation="sdpa")


def _adapter_width(model_width: int) -> int:
    """The paper's 512 for BART-base and 768 for BART-large."""
    return {768: 512, 1024: 768}.get(model_width, model_width // 2)


def part_of(parameter_name: str) -> Part | None:
    """The part that a parameter belongs to. None for the type tokens, which phase one always trains."""
    if parameter_name == _TYPE_TOKENS:
        return None
    if parameter_name.endswith(".prefix"):
        return Part.PREFIX
    return Part.ADAPTER if ".adapter." in parameter_name else Part.BART


class Ape(TrainedModel):
    def __init__(self, backbone: str, parts: Collection[Part], dropout: float = 0.0) -> None:
        """`parts` are those that differ from the pretrained backbone, and so are saved."""
        super().__init__()
        self.parts = frozenset(parts)
        self.bart = _load_bart(backbone, dropout)
        config = self.bart.config
        self.tokenizer = PromptTokenizer(load_tokenizer(backbone), config)
        prefix_length = PREFIX_LENGTH if Part.PREFIX in parts else 0
        adapter_width = _adapter_width(config.d_model) if Part.ADAPTER in parts else 0
        for layer in (*self.bart.model.encoder.layers, *self.bart.model.decoder.layers):
            extend_layer(layer, prefix_length, adapter_width)
        self.bart.lm_head = CopyHead(config.vocab_size)
        self.bart.final_logits_bias.zero_()
        # The checkpoint's own settings are for summaries: they forbid repeating "none at none".
        self.bart.generation_config = GenerationConfig(
            decoder_start_token_id=config.decoder_start_token_id,
            eos_token_id=self.tokenizer.end,
            pad_token_id=self.tokenizer.padding,
        )
        self.type_tokens = nn.Parameter(self._first_type_tokens())
        self.requires_grad_(False).eval()

    def _first_type_tokens(self) -> torch.Tensor:
        """Initial type-token embeddings: that of <mask> plus half the mean embedding of the type's name."""
        table = self.bart.model.shared.weight.detach()
        names = [self.tokenizer.ids(re.findall(r"\w+", each.value)) for each in EntityType]
        return torch.stack([table[self.tokenizer.mask] + table[name].mean(0) / 2 for name in names])

    def parameters_of(self, parts: Collection[Part]) -> dict[str, nn.Parameter]:
        """The parameters of the given parts, and the type tokens."""
        named = self.named_parameters()
        return {name: value for name, value in named if part_of(name) in {None, *parts} and value.numel()}

    def saved_parameters(self) -> dict[str, nn.Parameter]:
        return self.parameters_of(self.parts)

    def tune(self, part: Part, *, type_tokens: bool) -> None:
        for name, value in self.saved_parameters().items():
            value.requires_grad_(type_tokens if name == _TYPE_TOKENS else part_of(name) is part)

    def _linear_layers(self, except_parts: Collection[Part] = ()) -> dict[str, nn.Linear]:
        return {
            name: layer
            for name, layer in self.named_modules()
            if isinstance(layer, nn.Linear) and part_of(f"{name}.weight") not in except_parts
        }

    def prepare_for_training(self) -> None:
        """Convert the frozen layers that aren't saved to bfloat16 or int8 once, instead of at every step."""
        for name, layer in self._linear_layers(except_parts=self.parts).items():
            if self.hardware.bfloat16:
                layer.to(torch.bfloat16)
            elif self.hardware.rotated_int8 and can_rotate(layer):
                self.set_submodule(name, RotatedLinear(layer, for_training=True))
        self.train()

    def prepare_for_inference(self) -> None:
        if self.hardware.bfloat16:
            for layer in self._linear_layers().values():
                layer.to(torch.bfloat16)
        speed_up_layers(self.bart, self.hardware)
        if self.hardware.bfloat16 or self.hardware.rotated_int8:
            # Copy the float32 parameters, which would otherwise keep the backbone's file memory-mapped.
            for value in self.parameters():
                if value.dtype is torch.float32:
                    value.data = value.data.clone()
        share_table(self.bart.model.shared.weight)
        self.eval()

    def _token_states(self, embedded: torch.Tensor, mask: torch.Tensor) -> Any:
        return self.bart.model.encoder(inputs_embeds=embedded, attention_mask=mask).last_hidden_state

    def _encode(self, sources: Sequence[Sequence[int]]) -> tuple[dict[str, Any], Choices]:
        """The encoder's outputs and mask, and the tokens that each source's answer may use."""
        tokenizer, embed = self.tokenizer, self.bart.model.shared
        tokens = padded(sources, self.device, tokenizer.padding, _SOURCE_MULTIPLE)
        types = tokens - tokenizer.first_type
        embedded = torch.where(
            types[..., None] >= 0,
            functional.embedding(types.clamp(min=0), self.type_tokens) * embed.embed_scale,
            embed(tokens.clamp(max=tokenizer.first_type - 1)),
        )
        mask = (tokens != tokenizer.padding).long()
        allowed = padded([tokenizer.allowed(source) for source in sources], self.device, tokenizer.padding)
        choices = Choices(allowed, functional.embedding(allowed, embed.weight), allowed == tokenizer.padding)
        encoded = BaseModelOutput(last_hidden_state=encode_in_slices(self._token_states, embedded, mask))
        return {"encoder_outputs": encoded, "attention_mask": mask}, choices

    def loss(self, batch: Sequence[Example]) -> torch.Tensor:
        encoded, choices = self._encode([example.source for example in batch])
        start = self.tokenizer.answer_start
        given = [[*start, *example.target[:-1]] for example in batch]
        wanted = [
            [_IGNORED] * (len(start) - 1) + [allowed.index(token) for token in example.target]
            for example, allowed in zip(batch, choices.tokens.tolist(), strict=True)
        ]
        inputs = padded(given, self.device, self.tokenizer.padding, _TARGET_MULTIPLE)
        states = self.bart.model(**encoded, decoder_input_ids=inputs, use_cache=False).last_hidden_state
        labels = padded(wanted, self.device, _IGNORED, _TARGET_MULTIPLE)
        scores = choices.scores(states)
        return functional.cross_entropy(scores.flatten(0, 1), labels.flatten(), ignore_index=_IGNORED)

    def generate(
        self,
        sources: Sequence[Sequence[int]],
        beams: int = 1,
        *,
        cache: bool = True,
        until: Sequence[str] = (),
    ) -> list[list[str]]:
        """The words of each source's answer. A greedy one ends early at the words `until`."""
        start = self.tokenizer.answer_start
        with torch.no_grad(), self.mixed_precision():
            encoded, choices = self._encode(sources)
            if beams == 1 and cache:
                stop = self.tokenizer.ids(until)
                answers = decode_greedily(self.bart, encoded, choices, start, stop, _LONGEST_ANSWER)
                return list(map(self.tokenizer.words, answers))
            self.bart.lm_head.choices = choices
            generated = self.bart.generate(
                **encoded,
                decoder_input_ids=padded([start] * len(sources), self.device),
                num_beams=beams,
                max_new_tokens=_LONGEST_ANSWER,
                use_cache=cache,
            )
        return [self.tokenizer.words(row) for row in generated.tolist()]

    def extract(
        self,
        prompts: Sequence[Prompt],
        beams: int = 1,
        progress: Progress = SILENT,
        until: Sequence[str] = (),
    ) -> list[list[Argument]]:
        sources = [self.tokenizer.source(prompt) for prompt in prompts]
        with progress.stage("Reading", len(prompts), "events") as advance:

            def answer(batch: Sequence[Sequence[int]]) -> list[list[str]]:
                sentences = self.generate(batch, beams, until=until)
                advance(len(batch))
                return sentences

            sentences = map_batches(
                answer, sources, length=len, tokens=_TOKENS_IN_A_BATCH // beams, device=self.device
            )
        return [prompt.read(sentence) for prompt, sentence in zip(prompts, sentences, strict=True)]
