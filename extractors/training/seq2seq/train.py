"""Training the extractor."""

import random
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch

from extractors.runtime.words import WordRange
from extractors.seq2seq.direction import fit_directions
from extractors.seq2seq.model import SpanDecoder, choice_of
from extractors.seq2seq.queries import ARGUMENT_QUERIES, Query, Turn
from extractors.training.corpus.scierc import EntityDocument
from extractors.training.loop import fit, shuffled_batches
from extractors.training.recipes import ExtractorRecipe
from extractors.training.seq2seq.examples import Example, entity_examples, mechanism_examples
from kg.progress import Progress
from kg.records import Prediction

_ARGUMENT_WEIGHT = 0.4


def _right_choices(example: Example, turn: Turn, words: WordRange | None) -> list[int]:
    # An effect's place is the evidence. Any mention of an operation will do.
    if words is None or turn.query in (Query.EFFECTS, Query.TRIGGER, Query.AMOUNT):
        return [choice_of(words)]
    return [choice_of(mention) for mention in example.passage.occurrences(words)]


def _loss(model: SpanDecoder, batch: Sequence[Example]) -> torch.Tensor:
    longest = max(len(example.turns) for example in batch)
    filler = [Turn(Query.EFFECTS)] * longest
    turns = [([turn for turn, _ in example.turns] + filler)[:longest] for example in batch]
    encoded = model.encode([example.passage for example in batch])
    scores = model(encoded, turns, by_authors=[example.by_authors for example in batch]).log_softmax(-1)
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
    loss: torch.Tensor = -(chosen.logsumexp(1) * scores.new_tensor(weights)).sum() / len(batch)
    return loss


def train_extractor(
    recipe: ExtractorRecipe,
    authors: Sequence[Prediction],
    others: Sequence[Prediction],
    scierc: Sequence[EntityDocument],
    device: torch.device,
    checkpoint: Path,
    progress: Progress,
) -> SpanDecoder:
    torch.manual_seed(recipe.seed)
    model = SpanDecoder(recipe.backbone, recipe.rank).to(device)
    if recipe.start_from:
        model.restore(Path(recipe.start_from) / "extractor.safetensors")
    rng = random.Random(recipe.seed)
    labelled = [*authors, *others]
    sources = [(authors, recipe.authors_conventions)] * recipe.authors_repeats + [(others, False)]
    entities = [example for document in scierc for example in entity_examples(document, model.tokenizer)]
    epochs = [entities] * recipe.scierc_epochs + [
        [
            replace(example, by_authors=by_authors)
            for source, by_authors in sources
            for labels in source
            if labels.claims or rng.random() < recipe.negative_share
            for example in mechanism_examples(labels, model.tokenizer, rng)
        ]
        for _ in range(recipe.epochs)
    ]
    fit(
        model,
        [
            shuffled_batches(epoch, lambda example: example.passage.length, recipe.batch, rng)
            for epoch in epochs
        ],
        partial(_loss, model),
        recipe,
        checkpoint=checkpoint,
        data=labelled,
        progress=progress,
    )
    fit_directions(model, labelled)
    return model
