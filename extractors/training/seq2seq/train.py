"""Training the extractor."""

import random
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch

from extractors.runtime.precision import Hardware
from extractors.runtime.words import WordRange
from extractors.seq2seq.model import Logits, SpanDecoder
from extractors.seq2seq.queries import ARGUMENT_QUERIES, VERDICT_QUERY, DecoderQuery, Turn
from extractors.seq2seq.spans import choice_of
from extractors.training.corpus.scierc import EntityDocument
from extractors.training.loop import economise, fit, shuffled_batches
from extractors.training.recipes import ExtractorRecipe
from extractors.training.seq2seq.examples import DialogueExample, entity_examples
from extractors.training.seq2seq.sampling import epoch_examples
from kg.progress import Progress
from kg.records import Direction, Outcome, Prediction

_ARGUMENT_WEIGHT = 0.4
_VERDICT_WEIGHT = 0.5
_TOKENS_PER_TURN = 3  # a turn's share of a batch's padding, in tokens


def _right_choices(example: DialogueExample, turn: Turn, words: WordRange | None) -> list[int]:
    # An effect, trigger or amount must be the labelled mention. For other answers any mention is right.
    if words is None or turn.query in (DecoderQuery.EFFECTS, DecoderQuery.TRIGGER, DecoderQuery.AMOUNT):
        return [choice_of(words)]
    return [choice_of(mention) for mention in example.passage.occurrences(words)]


def _verdict_loss(logits: Logits, batch: Sequence[DialogueExample]) -> torch.Tensor:
    """Cross-entropy of the directions, and of the outcomes that are labelled."""
    loss = logits.directions.new_zeros(())
    for row, example in enumerate(batch):
        for step, (turn, _) in enumerate(example.turns):
            if turn.query is VERDICT_QUERY and turn.effect:
                claim = example.claims[turn.effect]
                loss = (
                    loss
                    - logits.directions[row, step].log_softmax(-1)[list(Direction).index(claim.direction)]
                )
                if outcome := claim.stated_outcome:
                    loss = loss - logits.outcomes[row, step].log_softmax(-1)[list(Outcome).index(outcome)]
    return loss


def _loss(model: SpanDecoder, batch: Sequence[DialogueExample]) -> torch.Tensor:
    longest = max(len(example.turns) for example in batch)
    filler = [Turn(DecoderQuery.EFFECTS)] * longest
    turns = [([turn for turn, _ in example.turns] + filler)[:longest] for example in batch]
    encoded = model.encode([example.passage for example in batch])
    logits = model(encoded, turns, by_authors=[example.by_authors for example in batch])
    scores = logits.choices.log_softmax(-1)
    rows, steps, choices, weights = zip(
        *(
            (
                row,
                step,
                torch.tensor(_right_choices(example, turn, answer.words)),
                _ARGUMENT_WEIGHT if turn.query in ARGUMENT_QUERIES.values() else 1.0,
            )
            for row, example in enumerate(batch)
            for step, (turn, answer) in enumerate(example.turns)
        ),
        strict=True,
    )
    right = torch.nn.utils.rnn.pad_sequence(list(choices), batch_first=True, padding_value=-1).to(
        model.device
    )
    chosen = scores[list(rows), list(steps)].gather(1, right.clamp(min=0)).masked_fill(right < 0, -torch.inf)
    loss: torch.Tensor = -(chosen.logsumexp(1) * scores.new_tensor(weights)).sum()
    return (loss + _VERDICT_WEIGHT * _verdict_loss(logits, batch)) / len(batch)


def _size(model: SpanDecoder, example: DialogueExample) -> int:
    """What a batch is padded to. A small decoder's turns cost next to nothing."""
    return example.passage.length + (0 if model.added_decoder else _TOKENS_PER_TURN * len(example.turns))


def train_extractor(
    recipe: ExtractorRecipe,
    authors: Sequence[Prediction],
    others: Sequence[Prediction],
    scierc: Sequence[EntityDocument],
    hardware: Hardware,
    checkpoint: Path,
    progress: Progress,
) -> SpanDecoder:
    torch.manual_seed(recipe.seed)
    model = SpanDecoder(recipe.backbone, recipe.rank, recipe.layers).placed_on(hardware)
    if recipe.start_from:
        model.restore(Path(recipe.start_from) / "extractor.safetensors")
    economise(model, recipe)
    rng = random.Random(recipe.seed)
    labelled = [*authors, *others]
    entities = [example for document in scierc for example in entity_examples(document, model.tokenizer)]
    epochs = [entities] * recipe.scierc_epochs + [
        list(epoch_examples(authors, others, model.tokenizer, recipe, rng)) for _ in range(recipe.epochs)
    ]
    fit(
        model,
        [shuffled_batches(epoch, partial(_size, model), recipe.batch, rng) for epoch in epochs],
        partial(_loss, model),
        recipe,
        checkpoint=checkpoint,
        data=labelled,
        progress=progress,
        decay_share=recipe.decay_share,
        steps=recipe.steps,
        in_parallel=not recipe.dropout,
    )
    if any(claim.stated_outcome for labels in labelled for claim in labels.claims):
        model.knows_outcomes.fill_(1)
    return model
