"""The extractor's loss, computed for a whole batch at once."""

from collections.abc import Sequence

import torch
from torch.nn.functional import cross_entropy

from extractors.runtime.devices import padded
from extractors.runtime.words import WordRange
from extractors.seq2seq.model import Logits, SpanDecoder
from extractors.seq2seq.queries import ARGUMENT_QUERIES, VERDICT_QUERY, DecoderQuery, Turn
from extractors.seq2seq.spans import choice_of
from extractors.training.seq2seq.examples import DialogueExample
from kg.records import Direction, Outcome

_ARGUMENT_WEIGHT = 0.4
_VERDICT_WEIGHT = 0.5
_UNLABELLED = -100  # cross_entropy's ignore_index


def _right_choices(example: DialogueExample, turn: Turn, words: WordRange | None) -> list[int]:
    # An effect, trigger or amount must be the labelled mention. For other answers any mention is right.
    if words is None or turn.query in (DecoderQuery.EFFECTS, DecoderQuery.TRIGGER, DecoderQuery.AMOUNT):
        return [choice_of(words)]
    return [choice_of(mention) for mention in example.passage.occurrences(words)]


def _teacher_forced(model: SpanDecoder, batch: Sequence[DialogueExample]) -> Logits:
    longest = max(len(example.turns) for example in batch)
    filler = [Turn(DecoderQuery.EFFECTS)] * longest
    turns = [([turn for turn, _ in example.turns] + filler)[:longest] for example in batch]
    encoded = model.encode([example.passage for example in batch])
    logits: Logits = model(encoded, turns, by_authors=[example.by_authors for example in batch])
    return logits


def _span_loss(logits: torch.Tensor, batch: Sequence[DialogueExample]) -> torch.Tensor:
    """The negative log of the probability of any right choice, summed over the turns."""
    places, choices, weights = [], [], []
    for row, example in enumerate(batch):
        for step, (turn, answer) in enumerate(example.turns):
            places.append((row, step))
            choices.append(_right_choices(example, turn, answer.words))
            weights.append(_ARGUMENT_WEIGHT if turn.query in ARGUMENT_QUERIES.values() else 1.0)
    rows, steps = torch.tensor(places, device=logits.device).T
    right = padded(choices, logits.device, _UNLABELLED)
    scores = logits[rows, steps].log_softmax(-1).gather(1, right.clamp(min=0))
    return -(scores.masked_fill(right < 0, -torch.inf).logsumexp(1) * logits.new_tensor(weights)).sum()


def _verdict_loss(logits: Logits, batch: Sequence[DialogueExample]) -> torch.Tensor:
    """Cross-entropy of the directions, and of the outcomes that are labelled."""
    labels = []
    for row, example in enumerate(batch):
        for step, (turn, _) in enumerate(example.turns):
            if turn.query is VERDICT_QUERY and turn.effect:
                claim = example.claims[turn.effect]
                outcome = list(Outcome).index(claim.stated_outcome) if claim.stated_outcome else _UNLABELLED
                labels.append((row, step, list(Direction).index(claim.direction), outcome))
    table = torch.tensor(labels, dtype=torch.long, device=logits.choices.device).reshape(-1, 4)
    rows, steps, directions, outcomes = table.T
    loss = cross_entropy(logits.directions[rows, steps], directions, reduction="sum")
    return loss + cross_entropy(logits.outcomes[rows, steps], outcomes, reduction="sum")


def batch_loss(model: SpanDecoder, batch: Sequence[DialogueExample]) -> torch.Tensor:
    """The mean over the batch's examples."""
    logits = _teacher_forced(model, batch)
    return (_span_loss(logits.choices, batch) + _VERDICT_WEIGHT * _verdict_loss(logits, batch)) / len(batch)
