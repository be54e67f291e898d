"""Abstracts as words with their subword tokens, in windows that fit a model."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import accumulate
from operator import attrgetter
from typing import Any, Self

from kg.records import Span
from kg.text.sentences import split_sentences

_WORD = re.compile(r"\w+|[^\w\s]")
_MOST_TOKENS_IN_A_WORD = 16

WordRange = tuple[int, int]  # first and last word, both included


@dataclass(frozen=True, slots=True)
class TokenisedWord:
    start: int
    end: int
    sentence: int
    tokens: tuple[int, ...]


@dataclass(frozen=True)
class Passage:
    """Some of an abstract's words, in order."""

    abstract: str
    words: Sequence[TokenisedWord]

    @cached_property
    def token_starts(self) -> list[int]:
        """The index of each word's first token, counting the opening token, then the index past the last."""
        return list(accumulate((len(word.tokens) for word in self.words), initial=1))

    @property
    def length(self) -> int:
        return self.token_starts[-1] + 1

    @cached_property
    def sentences(self) -> list[int]:
        """The numbers of the sentences that it has words of."""
        return sorted({word.sentence for word in self.words})

    def sentences_holding(self, spans: Sequence[Span]) -> set[int]:
        return {word.sentence for span in spans for word in self.words[self.words_starting_in(span)]}

    def words_starting_in(self, span: Span) -> slice:
        return slice(*(bisect_left(self.words, at, key=attrgetter("start")) for at in (span.start, span.end)))

    def span(self, words: WordRange) -> Span:
        return Span.of(self.abstract, self.words[words[0]].start, self.words[words[1]].end)

    def locate(self, span: Span) -> WordRange | None:
        """The words that cover a span, if the passage has them."""
        first = bisect_right(self.words, span.start, key=lambda word: word.end)
        last = bisect_left(self.words, span.end, key=lambda word: word.start) - 1
        if first > last or span.start < self.words[0].start or span.end > self.words[-1].end:
            return None
        return first, last

    @cached_property
    def _texts(self) -> list[str]:
        return [self.abstract[word.start : word.end] for word in self.words]

    def occurrences(self, words: WordRange) -> list[WordRange]:
        """Every range in the passage that has the same words as this one."""
        wanted = self._texts[words[0] : words[1] + 1]
        return [
            (first, first + len(wanted) - 1)
            for first, text in enumerate(self._texts)
            if text == wanted[0] and self._texts[first : first + len(wanted)] == wanted
        ]


class WordTokenizer:
    """Tokenises word by word, so that every word boundary is a token boundary."""

    def __init__(self, tokenizer: Any, window: int) -> None:
        self._tokenizer = tokenizer
        self._window = window
        self._tokens = lru_cache(maxsize=100_000)(self._tokenise)
        self.padding: int = tokenizer.pad_token_id
        self.blank: int = tokenizer.mask_token_id or tokenizer.unk_token_id
        self._opening: int = self.padding if tokenizer.cls_token_id is None else tokenizer.cls_token_id
        self._closing: int = tokenizer.sep_token_id or tokenizer.eos_token_id

    def caching(self) -> Self:
        """A copy that keeps each text's words, for several passes over the same texts."""
        other = copy(self)
        vars(other)["words"] = cache(self.words)
        return other

    def _tokenise(self, word: str) -> tuple[int, ...]:
        tokens = self._tokenizer.encode(word, add_special_tokens=False)
        return tuple(tokens[:_MOST_TOKENS_IN_A_WORD]) or (self._tokenizer.unk_token_id,)

    def token_ids(self, passage: Passage) -> list[int]:
        return [self._opening, *(token for word in passage.words for token in word.tokens), self._closing]

    def words(self, text: str) -> list[TokenisedWord]:
        words = []
        for number, sentence in enumerate(split_sentences(text)):
            for match in _WORD.finditer(text, sentence.start, sentence.end):
                space = " " if text[match.start() - 1 : match.start()].isspace() else ""
                words.append(TokenisedWord(*match.span(), number, self._tokens(space + match[0])))
        return words

    def passages(
        self, abstract: str, window: int | None = None, without: Container[int] = ()
    ) -> Iterator[Passage]:
        """Sliding windows over the abstract. They overlap by a third or more, and the last one is full.

        `without` has the numbers of sentences to leave out.
        """
        words = [word for word in self.words(abstract) if word.sentence not in without]
        ends = list(accumulate((len(word.tokens) for word in words), initial=0))
        room = (window or self._window) - 2
        last_start = bisect_left(ends, ends[-1] - room)
        first = 0
        while first < last_start:
            yield Passage(abstract, words[first : bisect_right(ends, ends[first] + room) - 1])
            first = max(first + 1, bisect_right(ends, ends[first] + room * 2 // 3) - 1)
        if words:
            yield Passage(abstract, words[last_start:])
