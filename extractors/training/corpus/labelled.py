"""The labelled abstracts that a command's options name."""

from collections.abc import Sequence
from pathlib import Path

from extractors.training.corpus.labels import read_labels
from extractors.training.corpus.mkg import read_split
from kg.errors import InputError
from kg.records import Prediction


def read_sources(
    data: Path | None, split: str, labels: Sequence[Path]
) -> tuple[list[Prediction], list[Prediction]]:
    """A split of the MKG authors' data, and what the label files hold."""
    authors = read_split(data, split) if data else []
    others = [each for path in labels for each in read_labels(path)]
    if not any(each.claims for each in authors + others):
        raise InputError(
            "There is no labelled mechanism to work with.", "Give --data DIR, --labels FILE or both."
        )
    return authors, others


def read_labelled(data: Path | None, split: str, labels: Sequence[Path]) -> list[Prediction]:
    authors, others = read_sources(data, split, labels)
    return authors + others
