"""LIME (Ribeiro et al. 2016): which words move the detector, judged by deleting words at random."""

import re

import numpy as np
from sklearn.linear_model import Ridge

from extractors.detector.model import Detector

_WORD = re.compile(r"\w+")
_MOST_DELETED_SHARE = 0.4
_KERNEL_WIDTH = 0.25


def word_weights(detector: Detector, abstract: str, samples: int) -> list[tuple[str, float]]:
    """What each distinct word adds to the probability of a mechanism, the most influential first."""
    words = list(dict.fromkeys(_WORD.findall(abstract)))
    if not words:
        return []
    rng = np.random.default_rng(0)
    kept = rng.random((samples, len(words))) > rng.uniform(0, _MOST_DELETED_SHARE, (samples, 1))
    kept[0] = True

    def text_with(row: list[bool]) -> str:
        present = dict(zip(words, row, strict=True))
        return _WORD.sub(lambda word: word[0] if present[word[0]] else "", abstract)

    probabilities = detector.probabilities([text_with(row) for row in kept.tolist()])
    distance = 1 - np.sqrt(kept.mean(1))  # cosine distance from the whole text
    closeness = np.exp(-((distance / _KERNEL_WIDTH) ** 2))
    weights = Ridge().fit(kept, probabilities, sample_weight=closeness).coef_.tolist()
    ranked = sorted(zip(words, weights, strict=True), key=lambda pair: -abs(pair[1]))
    return [(word, round(weight, 3)) for word, weight in ranked]
