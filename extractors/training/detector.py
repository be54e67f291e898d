"""Training the detector, with the paper's augmentations as options."""

import random
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from pathlib import Path

import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from extractors.detector.model import Detector
from extractors.runtime.devices import padded
from extractors.runtime.precision import Hardware
from extractors.runtime.words import Passage, TokenisedWord, WordTokenizer
from extractors.training.loop import economise, fit, shuffled_batches, thinned
from extractors.training.recipes import Augmentation, DetectorRecipe
from kg.progress import Progress
from kg.records import Prediction, Span
from kg.serialise import SPANS

_SENTENCES_DROPPED = 0.35
_WORDS_CHANGED = 0.08
_TOKEN_LOSS_WEIGHT = 0.15
_SENTENCE_LOSS_WEIGHT = 0.5


@dataclass(frozen=True)
class _Example:
    passage: Passage
    effects: Sequence[Span]
    relevant: Set[int] = frozenset()  # the sentences that hold part of a claim; empty where unlabelled

    def is_effect(self, word: TokenisedWord) -> bool:
        return any(effect.start <= word.start < effect.end for effect in self.effects)

    def with_words(self, words: Sequence[TokenisedWord]) -> "_Example":
        return _Example(Passage(self.passage.abstract, words), self.effects)


def _examples(labels: Prediction, tokenizer: WordTokenizer) -> Iterator[_Example]:
    # Only labels with outcomes have every span, definitions included.
    complete = [claim for claim in labels.claims if claim.stated_outcome]
    spans = [span for claim in complete for name in SPANS if (span := getattr(claim, name))]
    for passage in tokenizer.passages(labels.paper.abstract):
        yield _Example(passage, [claim.effect for claim in labels.claims], passage.sentences_holding(spans))


def _augmented(example: _Example, kinds: Sequence[Augmentation], rng: random.Random) -> Iterator[_Example]:
    passage = example.passage
    # A sentence's relevance depends on which others are there, so the relevant ones all stay.
    kept = example.relevant or passage.sentences_holding(example.effects)
    example = replace(example, passage=thinned(passage, kept, _SENTENCES_DROPPED, rng))
    yield example
    words = example.passage.words
    if Augmentation.SENTENCES in kinds:
        sentences = [list(group) for _, group in groupby(words, key=lambda word: word.sentence)]
        with_effect = [sentence for sentence in sentences if any(map(example.is_effect, sentence))]
        yield from map(example.with_words, [*with_effect[:1], rng.choice(sentences)])
    if Augmentation.SWAP in kinds:
        swapped = list(words)
        for at in range(1, len(words)):
            if rng.random() < _WORDS_CHANGED:
                swapped[at - 1], swapped[at] = swapped[at], swapped[at - 1]
        yield example.with_words(swapped)
    if Augmentation.SUBSTITUTE in kinds:
        others = [word for word in words if not example.is_effect(word)]
        yield example.with_words(
            [
                replace(word, tokens=rng.choice(others).tokens[: len(word.tokens)])
                if rng.random() < _WORDS_CHANGED and not example.is_effect(word)
                else word
                for word in words
            ]
        )


def _relevance_loss(logits: torch.Tensor, batch: Sequence[_Example]) -> torch.Tensor:
    rows = [
        [sentence in example.relevant if example.relevant else -1 for sentence in example.passage.sentences]
        for example in batch
    ]
    wanted = padded(rows, logits.device, -1).float()
    is_labelled = (wanted >= 0).float()
    loss = binary_cross_entropy_with_logits(logits, wanted * is_labelled, is_labelled, reduction="sum")
    return loss / len(batch)


def _loss(model: Detector, batch: Sequence[_Example]) -> torch.Tensor:
    logits, token_logits, sentence_logits = model([example.passage for example in batch])
    is_effect = torch.zeros(token_logits.shape)
    for row, example in enumerate(batch):
        for word, first in zip(example.passage.words, example.passage.token_starts, strict=False):
            if example.is_effect(word):
                is_effect[row, first : first + len(word.tokens)] = 1
    is_effect = is_effect.to(model.device)
    token_loss = binary_cross_entropy_with_logits(token_logits, is_effect, reduction="sum") / len(batch)
    return (
        binary_cross_entropy_with_logits(logits, is_effect.amax(1))
        + _TOKEN_LOSS_WEIGHT * token_loss
        + _SENTENCE_LOSS_WEIGHT * _relevance_loss(sentence_logits, batch)
    )


def train_detector(
    recipe: DetectorRecipe,
    authors: Sequence[Prediction],
    others: Sequence[Prediction],
    hardware: Hardware,
    checkpoint: Path,
    progress: Progress,
) -> Detector:
    torch.manual_seed(recipe.seed)
    model = Detector(recipe.backbone, recipe.rank, recipe.layers).placed_on(hardware)
    if recipe.start_from:
        model.restore(Path(recipe.start_from) / "detector.safetensors")
    economise(model, recipe)
    rng = random.Random(recipe.seed)
    labelled = [*authors] * recipe.authors_repeats + [*others]
    originals = [example for labels in labelled for example in _examples(labels, model.tokenizer)]
    epochs = [
        shuffled_batches(
            [
                example
                for original in originals
                for example in _augmented(original, recipe.augmentations, rng)
            ],
            lambda example: example.passage.length,
            recipe.batch,
            rng,
        )
        for _ in range(recipe.epochs)
    ]
    fit(
        model,
        epochs,
        partial(_loss, model),
        recipe,
        checkpoint=checkpoint,
        data=labelled,
        progress=progress,
        in_parallel=not recipe.dropout,
    )
    return model
