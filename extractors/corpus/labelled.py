"""The labelled abstracts that a command's options name."""

from collections.abc import Sequence
from pathlib import Path

from extractors.corpus.labels import read_labels
from extractors.corpus.mkg import read_split
from kg.errors import InputError
from kg.records import Prediction


def read_labelled(data: Path | None, split: str, labels: Sequence[Path]) -> list[Prediction]:
    """A split of the MKG authors' data, with any number of label files."""
    labelled = read_split(data, split) if data else []
    for path in labels:
        labelled += read_labels(path)
    if not any(each.claims for each in labelled):
        raise InputError(
            "There is no labelled mechanism to work with.", "Give --data DIR, --labels FILE or both."
        )
    return labelled
