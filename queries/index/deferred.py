"""Vectors whose file, if it is large, is read only when that pays. Most questions need just a few of them."""

from collections.abc import Sequence
from pathlib import Path

from kg.progress import SILENT, Progress
from queries.index.embedding import Vectors, embed
from queries.index.vectors import TextVectors

_BYTES_READ_IN_AN_EMBEDDING = 750_000  # in the time that embedding one text takes
_TEXTS_IN_A_QUESTION = 200


def _cost_in_embeddings(path: Path) -> int:
    try:
        return path.stat().st_size // _BYTES_READ_IN_AN_EMBEDDING
    except OSError:
        return 0


class DeferredVectors:
    """Answers as `TextVectors` does, since embedding a text again gives the vector that was saved."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._embeddings_left = _cost_in_embeddings(path)
        self._vectors: TextVectors | None = None
        self._texts: Sequence[str] | None = None  # those to hold, until they are held
        self._progress = SILENT

    def load(self) -> TextVectors:
        if self._vectors is None:
            self._vectors = TextVectors(self._path)
        if self._texts is not None:
            self._vectors.hold(self._texts, self._progress)
            self._texts = None
        return self._vectors

    def hold(self, texts: Sequence[str], progress: Progress) -> None:
        self._texts, self._progress = texts, progress
        if self._vectors is not None or self._embeddings_left <= _TEXTS_IN_A_QUESTION:
            self.load()

    @property
    def unsaved(self) -> int:
        return 0 if self._vectors is None else self._vectors.unsaved

    def of(self, texts: Sequence[str]) -> Vectors:
        self._embeddings_left -= len(texts)
        if self._vectors is None and self._embeddings_left >= 0:
            return embed(texts)
        return self.load().of(texts)

    def nearest(self, vector: Vectors, floor: float, count: int = 200) -> list[tuple[str, float]]:
        return self.load().nearest(vector, floor, count)
