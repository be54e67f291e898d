"""The extractor's losses: against the labels, and against a teacher's logits (knowledge distillation)."""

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
_TEACHER_SHARE = 0.5
_TEMPERATURE = 2.0
_UNLABELLED = -100  # cross_entropy's ignore_index


def _right_choices(example: DialogueExample, turn: Turn, words: WordRange | None) -> list[int]:
    # An effect, trigger or amount must be the labelled mention. For other answers any mention is right.
    if words is None or turn.query in (DecoderQuery.EFFECTS, DecoderQuery.TRIGGER, DecoderQuery.AMOUNT):
        return [choice_of(words)]
    return [choice_of(mention) for mention in example.passage.occurrences(words)]


def _divergence(student: torch.Tensor, teacher: torch.Tensor) -> torch.Tensor:
    """Each row's KL divergence at the temperature, scaled so that its gradient keeps its size."""
    ours, theirs = ((logits / _TEMPERATURE).log_softmax(-1) for logits in (student, teacher))
    gaps = (theirs - ours).masked_fill(theirs.isinf(), 0)  # impossible spans
    return (theirs.exp() * gaps).sum(-1) * _TEMPERATURE**2


class _Targets:
    """A batch's turns without their padding, as flat lists."""

    def __init__(self, batch: Sequence[DialogueExample], device: torch.device) -> None:
        self._batch = batch
        places, choices, weights, verdicts = [], [], [], []
        for row, example in enumerate(batch):
            for step, (turn, answer) in enumerate(example.turns):
                places.append((row, step))
                choices.append(_right_choices(example, turn, answer.words))
                weights.append(_ARGUMENT_WEIGHT if turn.query in ARGUMENT_QUERIES.values() else 1.0)
                if turn.query is VERDICT_QUERY and turn.effect:
                    claim = example.claims[turn.effect]
                    outcome = (
                        list(Outcome).index(claim.stated_outcome) if claim.stated_outcome else _UNLABELLED
                    )
                    verdicts.append((row, step, list(Direction).index(claim.direction), outcome))
        self._rows, self._steps = torch.tensor(places, device=device).T
        self._choices = padded(choices, device, _UNLABELLED)
        self._weights = torch.tensor(weights, device=device)
        self._verdicts = torch.tensor(verdicts, dtype=torch.long, device=device).reshape(-1, 4).T

    def logits(self, model: SpanDecoder) -> Logits:
        """The model's logits at those turns, with the labelled answers as its history (teacher forcing)."""
        longest = max(len(example.turns) for example in self._batch)
        filler = [Turn(DecoderQuery.EFFECTS)] * longest
        turns = [([turn for turn, _ in example.turns] + filler)[:longest] for example in self._batch]
        encoded = model.encode([example.passage for example in self._batch])
        every = model(encoded, turns, by_authors=[example.by_authors for example in self._batch])
        rows, steps = self._verdicts[:2]
        return Logits(
            every.choices[self._rows, self._steps], every.directions[rows, steps], every.outcomes[rows, steps]
        )

    def label_loss(self, logits: Logits) -> torch.Tensor:
        scores = logits.choices.log_softmax(-1).gather(1, self._choices.clamp(min=0))
        right = scores.masked_fill(self._choices == _UNLABELLED, -torch.inf).logsumexp(1)
        directions = cross_entropy(logits.directions, self._verdicts[2], reduction="sum")
        outcomes = cross_entropy(logits.outcomes, self._verdicts[3], reduction="sum")
        return _VERDICT_WEIGHT * (directions + outcomes) - (right * self._weights).sum()

    def teacher_loss(self, ours: Logits, theirs: Logits) -> torch.Tensor:
        verdicts = _divergence(ours.directions, theirs.directions) + _divergence(
            ours.outcomes, theirs.outcomes
        )
        choices = _divergence(ours.choices, theirs.choices) * self._weights
        return _VERDICT_WEIGHT * verdicts.sum() + choices.sum()


def batch_loss(
    model: SpanDecoder, teacher: SpanDecoder | None, batch: Sequence[DialogueExample]
) -> torch.Tensor:
    """The mean over the batch's examples."""
    targets = _Targets(batch, model.device)
    logits = targets.logits(model)
    loss = targets.label_loss(logits)
    if teacher:
        with torch.no_grad():
            taught = targets.logits(teacher)
        loss = torch.lerp(loss, targets.teacher_loss(logits, taught), _TEACHER_SHARE)
    return loss / len(batch)
