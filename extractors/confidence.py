"""A calibrated confidence from the models' raw probabilities, by logistic regression on their logits."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from extractors.runtime.cards import Card, write_card
from extractors.runtime.tensors import reading_tensors, write_tensors
from kg.errors import InputError

_FEWEST_OF_EACH = 10


def _logits(probabilities: Sequence[float] | Sequence[Sequence[float]]) -> NDArray[np.float64]:
    clipped = np.clip(np.asarray(probabilities, dtype=float), 1e-3, 1 - 1e-3)
    return np.asarray(np.log(clipped / (1 - clipped)))


@dataclass(frozen=True)
class Calibration:
    weights: NDArray[np.float64]  # the last is the intercept

    def __call__(self, probabilities: Sequence[float]) -> float:
        """The confidence. Features are only appended, so an older file's weights fit the first ones."""
        logit = float(_logits(probabilities[: len(self.weights) - 1]) @ self.weights[:-1] + self.weights[-1])
        return round(1 / (1 + float(np.exp(-logit))), 3)

    @classmethod
    def fit(cls, probabilities: Sequence[Sequence[float]], right: Sequence[bool]) -> "Calibration":
        from sklearn.linear_model import LogisticRegression

        if min(sum(right), len(right) - sum(right)) < _FEWEST_OF_EACH:
            raise InputError(
                f"These labels give {sum(right)} right and {len(right) - sum(right)} wrong predictions.",
                f"Calibration needs {_FEWEST_OF_EACH} of each: label more unseen abstracts.",
            )
        fitted = LogisticRegression().fit(_logits(probabilities), right)
        return cls(np.append(fitted.coef_[0], fitted.intercept_))

    def save(self, weights: Path, card: Card) -> None:
        write_tensors(weights, {"weights": self.weights})
        write_card(weights, card)

    @classmethod
    def load(cls, weights: Path) -> "Calibration":
        with reading_tensors(weights) as tensors:
            return cls(tensors["weights"].astype(float))
