"""Which labelled abstracts an epoch holds."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from extractors.runtime.words import WordTokenizer
from extractors.training.recipes import ExtractorRecipe
from extractors.training.seq2seq.denials import denied
from extractors.training.seq2seq.examples import DialogueExample, mechanism_examples
from kg.records import Outcome, Prediction

_COMMON_OUTCOMES = {Outcome.BETTER, Outcome.UNKNOWN}


def _times_drawn(labels: Prediction, recipe: ExtractorRecipe, rng: random.Random) -> int:
    if not labels.claims:
        return rng.random() < recipe.negative_share
    outcomes = {claim.stated_outcome for claim in labels.claims}
    if Outcome.WORSE in outcomes:
        return recipe.harm_repeats
    is_common = outcomes <= _COMMON_OUTCOMES
    return not is_common or recipe.gain_share == 1 or rng.random() < recipe.gain_share


def epoch_examples(
    authors: Sequence[Prediction],
    others: Sequence[Prediction],
    tokenizer: WordTokenizer,
    recipe: ExtractorRecipe,
    rng: random.Random,
) -> Iterator[DialogueExample]:
    if recipe.authors_conventions and others:
        # The switch is on only in the paper's protocol, which reads no abstract without a mechanism.
        authors = [labels for labels in authors if labels.claims]
    sources = [(authors, recipe.authors_conventions)] * recipe.authors_repeats + [(others, False)]
    for source, by_authors in sources:
        for labels in source:
            for _ in range(_times_drawn(labels, recipe, rng)):
                for example in mechanism_examples(labels, tokenizer, recipe, rng):
                    yield replace(example, by_authors=by_authors)
    for labels in others if recipe.denied_share else ():
        if rng.random() < recipe.denied_share and (copy := denied(labels, rng)):
            yield from mechanism_examples(copy, tokenizer, replace(recipe, sentences_dropped=0), rng)
