"""How the spans of a passage are numbered among a decoder step's scores."""

import torch
from torch import nn

from extractors.runtime.words import WordRange

LONGEST_SPAN = 28  # in words, with punctuation marks counted


def at_span_ends(by_word: torch.Tensor, dimension: int) -> torch.Tensor:
    """Adds a last axis: the values at each word and at the LONGEST_SPAN - 1 words after it."""
    padding = [0, 0] * (by_word.dim() - 1 - dimension) + [0, LONGEST_SPAN - 1]
    return nn.functional.pad(by_word, padding).unfold(dimension, LONGEST_SPAN, 1)


def choice_of(words: WordRange | None) -> int:
    """An answer's index among a step's scores. The empty answer is 0."""
    return 0 if words is None else 1 + words[0] * LONGEST_SPAN + words[1] - words[0]


def words_of(choice: int) -> WordRange:
    first, extra = divmod(choice - 1, LONGEST_SPAN)
    return first, first + extra
