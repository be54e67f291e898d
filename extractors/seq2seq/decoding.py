"""Batched decoding: runs each passage's sequence of queries, its dialogue, through the decoder."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import torch
from transformers import DynamicCache, EncoderDecoderCache

from extractors.runtime.batching import map_batches
from extractors.runtime.words import Passage, WordRange
from extractors.seq2seq.model import SpanDecoder
from extractors.seq2seq.queries import (
    DIRECTION_QUERIES,
    VERDICT_QUERY,
    DecoderQuery,
    Dialogue,
    SpanAnswer,
    Transcript,
    Turn,
    Verdict,
    mechanism_dialogue,
)
from extractors.seq2seq.spans import at_span_ends, words_of
from kg.text.phrases import is_pronoun_phrase

_TOKENS_IN_A_BATCH = 4000
_CANDIDATES = 20
_LEAST_FOR_AN_ANSWER = 0.5
# The detector has already found a mechanism, and the confidence can still drop a doubtful one.
_LEAST_FOR_A_FIRST_EFFECT = 0.1
_LEAST_FOR_A_FURTHER_EFFECT = 0.2
# Doubt about the direction splits an operation's probability among three queries.
_LEAST_FOR_A_FIRST_OPERATION = 0.3
# Dropping finished rows copies the cache, so it waits until this share has finished.
_FINISHED_SHARE = 0.25


def _least_for_an_answer(turn: Turn) -> float:
    if turn.query is DecoderQuery.EFFECTS:
        return _LEAST_FOR_A_FURTHER_EFFECT if turn.given else _LEAST_FOR_A_FIRST_EFFECT
    if turn.query in DIRECTION_QUERIES.values() and not turn.given:
        return _LEAST_FOR_A_FIRST_OPERATION
    return _LEAST_FOR_AN_ANSWER


def _taken_words(passage: Passage, turn: Turn, width: int) -> list[bool]:
    """The words that an answer must not overlap: every mention of the earlier answers and of the effect."""
    ranges = list(turn.given)
    if turn.effect and turn.query is not DecoderQuery.TRIGGER:  # "faster" is both effect and trigger
        ranges.append(turn.effect)
    taken = [False] * width
    for first, last in (mention for words in ranges for mention in passage.occurrences(words)):
        taken[first : last + 1] = [True] * (last + 1 - first)
    return taken


def _shortlists(logits: torch.Tensor, taken: torch.Tensor) -> list[tuple[float, list[int], list[float]]]:
    """For each row: the probability of any answer, and the likeliest choices with their probabilities.

    Only these leave the device, not the thousands of scores that a row has.
    """
    blocked = at_span_ends(taken.int(), 1).cumsum(-1).flatten(1) > 0
    spans = logits[:, 1:].masked_fill(blocked, -torch.inf)
    probabilities = torch.cat([logits[:, :1], spans], 1).softmax(-1)
    best, choices = probabilities[:, 1:].topk(_CANDIDATES)
    return list(zip((1 - probabilities[:, 0]).tolist(), (choices + 1).tolist(), best.tolist(), strict=True))


def _choose(
    passage: Passage, turn: Turn, not_empty: float, choices: Sequence[int], probabilities: Sequence[float]
) -> SpanAnswer:
    if not_empty <= _least_for_an_answer(turn):
        return SpanAnswer(None, 1 - not_empty, not_empty)
    likely = {words_of(choice): each for choice, each in zip(choices, probabilities, strict=True) if each}
    # Sum the probabilities of all mentions of the same words. The likeliest mention represents them.
    pooled = {
        words: sum(likely.get(mention, 0.0) for mention in passage.occurrences(words))
        for words in likely
        if _says_something(passage, turn, words)
    }
    if not pooled:
        return SpanAnswer(None, 1 - not_empty, not_empty)
    words = max(pooled, key=pooled.__getitem__)
    mentions = passage.occurrences(words)
    overlapping = sum(
        each
        for (first, last), each in likely.items()
        if any(first <= to and at <= last for at, to in mentions)
    )
    return SpanAnswer(words, pooled[words], not_empty, overlapping)


def _says_something(passage: Passage, turn: Turn, words: WordRange) -> bool:
    text = passage.span(words).text
    if text.count("(") != text.count(")"):
        return False
    return turn.query not in DIRECTION_QUERIES.values() or not is_pronoun_phrase(text)


def _run_batch(
    model: SpanDecoder, by_authors: bool, asked: Sequence[tuple[Passage, Callable[[Transcript], Dialogue]]]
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
        logits = model(encoded, [[turns[row]] for row in rows], cache, by_authors=[by_authors] * len(rows))
        taken = [_taken_words(passages[row], turns[row], encoded.sentence.shape[1]) for row in rows]
        shortlists = _shortlists(logits.choices[:, 0], torch.tensor(taken, device=model.device))
        verdicts = map(Verdict, logits.directions[:, 0].tolist(), logits.outcomes[:, 0].tolist())
        for row, shortlist, verdict in zip(rows, shortlists, verdicts, strict=True):
            if row in running:
                answer = _choose(passages[row], turns[row], *shortlist)
                if turns[row].query is VERDICT_QUERY:
                    answer = replace(answer, verdict=verdict)
                try:
                    turns[row] = dialogues[row].send(answer)
                except StopIteration:
                    running.remove(row)
    return transcripts


@torch.inference_mode()
def converse(
    model: SpanDecoder,
    passages: Sequence[Passage],
    dialogues: Sequence[Callable[[Transcript], Dialogue]] | None = None,
    *,
    by_authors: bool = False,
) -> list[Transcript]:
    """Each passage's queries and answers. By default they are those that find its mechanisms.

    `by_authors` switches on the MKG authors' labelling conventions, if the model has learned them.
    """
    default = partial(mechanism_dialogue, definitions=bool(model.knows_outcomes))
    return map_batches(
        partial(_run_batch, model, by_authors),
        list(zip(passages, dialogues or [default] * len(passages), strict=True)),
        length=lambda asked: asked[0].length,
        tokens=_TOKENS_IN_A_BATCH,
        device=model.device,
    )
