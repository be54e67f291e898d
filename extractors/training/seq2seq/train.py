"""Training the extractor."""

import random
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch

from extractors.runtime.precision import Hardware
from extractors.seq2seq.model import SpanDecoder
from extractors.training.corpus.scierc import EntityDocument
from extractors.training.loop import economise, fit, shuffled_batches
from extractors.training.recipes import ExtractorRecipe
from extractors.training.seq2seq.examples import DialogueExample, entity_examples
from extractors.training.seq2seq.losses import batch_loss
from extractors.training.seq2seq.sampling import epoch_examples
from kg.progress import Progress
from kg.records import Prediction

_TOKENS_PER_TURN = 3  # a turn's share of a batch's padding, in tokens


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
    tokenizer = model.tokenizer.caching()
    entities = [example for document in scierc for example in entity_examples(document, tokenizer)]
    epochs = [entities] * recipe.scierc_epochs + [
        list(epoch_examples(authors, others, tokenizer, recipe, rng)) for _ in range(recipe.epochs)
    ]
    fit(
        model,
        [shuffled_batches(epoch, partial(_size, model), recipe.batch, rng) for epoch in epochs],
        partial(batch_loss, model),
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
