"""Runs a dialogue for each passage, many at once."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import DynamicCache, EncoderDecoderCache

from extractors.runtime.batching import map_batches
from extractors.runtime.words import Passage, WordRange
from extractors.seq2seq.model import LONGEST_SPAN, SpanDecoder, choice_of, words_of
from extractors.seq2seq.queries import (
    DIRECTION_QUERIES,
    Answer,
    Dialogue,
    Query,
    Transcript,
    Turn,
    mechanism_dialogue,
)
from kg.text.phrases import is_pronoun_phrase

_TOKENS_IN_A_BATCH = 4000
_CANDIDATES = 12
_LEAST_FOR_AN_ANSWER = 0.5
# The detector has already found a mechanism, and the confidence can still drop a doubtful one.
_LEAST_FOR_A_FIRST_EFFECT = 0.1
# Doubt about the direction splits an operation's probability among three queries.
_LEAST_FOR_A_FIRST_OPERATION = 0.3
# Dropping finished rows copies the cache, so it waits until this share has finished.
_FINISHED_SHARE = 0.25


def _least_for_an_answer(turn: Turn) -> float:
    if turn.given or turn.query is Query.TRIGGER:
        return _LEAST_FOR_AN_ANSWER
    return _LEAST_FOR_A_FIRST_EFFECT if turn.query is Query.EFFECTS else _LEAST_FOR_A_FIRST_OPERATION


def _choose(passage: Passage, turn: Turn, probabilities: NDArray[np.float32]) -> Answer:
    spans = probabilities[1:].reshape(-1, LONGEST_SPAN)
    taken = list(turn.given)
    if turn.effect and turn.query is not Query.TRIGGER:  # "faster" is both effect and trigger
        taken.append(turn.effect)
    for start, end in (mention for words in taken for mention in passage.occurrences(words)):
        spans[: end + 1][np.arange(end + 1)[:, None] + np.arange(LONGEST_SPAN) >= start] = 0
    total = max(float(probabilities.sum()), 1e-9)
    not_empty = float(spans.sum()) / total
    pooled: dict[WordRange, float] = {}
    if not_empty > _least_for_an_answer(turn):
        best = np.argpartition(probabilities, -_CANDIDATES)[-_CANDIDATES:]
        for choice in sorted(best.tolist(), key=lambda choice: -probabilities[choice]):
            if choice and probabilities[choice] and _says_something(passage, turn, words := words_of(choice)):
                # Mentions of the same words pool their probability, and the likeliest stands for them.
                pooled[words] = sum(float(probabilities[choice_of(at)]) for at in passage.occurrences(words))
    if not pooled:
        return Answer(None, 1 - not_empty, not_empty)
    words = max(pooled, key=pooled.__getitem__)
    return Answer(words, pooled[words] / total, not_empty)


def _says_something(passage: Passage, turn: Turn, words: WordRange) -> bool:
    text = passage.span(words).text
    if text.count("(") != text.count(")"):
        return False
    return turn.query not in DIRECTION_QUERIES.values() or not is_pronoun_phrase(text)


def _run_batch(
    model: SpanDecoder, asked: Sequence[tuple[Passage, Callable[[Transcript], Dialogue]]]
) -> list[Transcript]:
    passages = [passage for passage, _ in asked]
    transcripts = [Transcript() for _ in asked]
    dialogues = [start(transcript) for (_, start), transcript in zip(asked, transcripts, strict=True)]
    encoded = model.encode(passages)
    cache = EncoderDecoderCache(DynamicCache(), DynamicCache())
    turns = [next(dialogue) for dialogue in dialogues]
    rows = list(range(len(passages)))
    running = set(rows)
    while running:
        if len(running) <= (1 - _FINISHED_SHARE) * len(rows):
            keep = torch.tensor([at for at, row in enumerate(rows) if row in running], device=model.device)
            encoded, rows = encoded.rows(keep), [row for row in rows if row in running]
            cache.batch_select_indices(keep)
        scores = model(encoded, [[turns[row]] for row in rows], cache)[:, 0].softmax(-1).cpu().numpy()
        for row, row_scores in zip(rows, scores, strict=True):
            if row in running:
                try:
                    turns[row] = dialogues[row].send(_choose(passages[row], turns[row], row_scores))
                except StopIteration:
                    running.remove(row)
    return transcripts


@torch.inference_mode()
def converse(
    model: SpanDecoder,
    passages: Sequence[Passage],
    dialogues: Sequence[Callable[[Transcript], Dialogue]] | None = None,
) -> list[Transcript]:
    """Each passage's queries and answers. By default they are those that find its mechanisms."""
    return map_batches(
        partial(_run_batch, model),
        list(zip(passages, dialogues or [mechanism_dialogue] * len(passages), strict=True)),
        length=lambda asked: asked[0].length,
        tokens=_TOKENS_IN_A_BATCH,
        device=model.device,
    )
