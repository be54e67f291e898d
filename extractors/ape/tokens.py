"""Prompts as token ids."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from extractors.ape.prompts import Piece, Prompt
from extractors.ape.roles import EntityType
from extractors.ape.templates import EMPTY, JOINER


@dataclass(frozen=True, slots=True)
class Example:
    """A prompt and its target as token ids. Its repr, class name included, identifies a checkpoint's run."""

    source: list[int]
    target: list[int]


class PromptTokenizer:
    """Gives every word a leading space, so that it has the same tokens in the text and in the answer."""

    def __init__(self, tokenizer: Any, config: Any) -> None:
        self._tokenizer = tokenizer
        self._longest: int = config.max_position_embeddings
        self._word = lru_cache(maxsize=100_000)(self._tokenise)
        self.first_type: int = config.vocab_size  # the type tokens follow BART's own
        self.padding: int = tokenizer.pad_token_id
        self.mask: int = tokenizer.mask_token_id
        self.end: int = tokenizer.eos_token_id
        self.answer_start: list[int] = [config.decoder_start_token_id, tokenizer.bos_token_id]

    def _tokenise(self, piece: Piece) -> list[int]:
        if isinstance(piece, EntityType):
            return [self.first_type + list(EntityType).index(piece)]
        return list(self._tokenizer.encode(f" {piece}", add_special_tokens=False, split_special_tokens=True))

    def ids(self, pieces: Iterable[Piece]) -> list[int]:
        return [token for piece in pieces for token in self._word(piece)]

    def source(self, prompt: Prompt) -> list[int]:
        tokens = [token for segment in prompt.segments() for token in (*self.ids(segment), self.end)]
        return [self._tokenizer.bos_token_id, *tokens][: self._longest]

    def example(self, prompt: Prompt) -> Example:
        source = self.source(prompt)
        # Only a source that was cut to BART's length lacks any of its target's tokens.
        allowed = set(self.allowed(source))
        target = [token for token in self.ids(prompt.target()) if token in allowed]
        return Example(source, [*target[: self._longest - len(self.answer_start)], self.end])

    def allowed(self, source: Sequence[int]) -> list[int]:
        """The tokens that an answer may use."""
        copied = {token for token in source[1:] if token < self.first_type}
        return sorted(copied | {self.end, *self.ids([EMPTY, JOINER])})

    def words(self, generated: list[int]) -> list[str]:
        answer = generated[len(self.answer_start) :]
        answer = answer[: answer.index(self.end)] if self.end in answer else answer
        return list(self._tokenizer.decode(answer, clean_up_tokenization_spaces=False).split())
