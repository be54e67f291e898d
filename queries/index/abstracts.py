"""Each paper's search vector: the one stored with its reading, or else one that is embedded once and kept."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kg.progress import Progress
from kg.store import Store
from kg.store.papers import get_paper
from kg.store.search import stored_vectors
from kg.vectors import MODEL, pack_vector
from queries.index.embedding import Vectors, embed
from queries.index.files import read_file, write_file

Encoder = Callable[[Sequence[str]], Vectors]

_VERSION = f"1 {MODEL}"
_BATCH = 128
_BULK = 1000  # papers; for fewer, importing torch costs more than it saves


class AbstractVectors:
    """A cache of embeddings, keyed by text hash, so it is valid for any store or revision."""

    def __init__(self, path: Path, bulk_encoder: Encoder | None = None) -> None:
        self._path, self._bulk_encoder = path, bulk_encoder
        self._is_unsaved = False

    @cached_property
    def _embedded(self) -> dict[int, bytes]:
        if not (saved := read_file(self._path, _VERSION)):
            return {}
        return dict(zip(saved[1]["hashes"].tolist(), map(bytes, saved[1]["vectors"]), strict=True))

    def of(self, store: Store, paper_ids: list[str], progress: Progress) -> dict[str, bytes]:
        """The packed vector of each of these papers that exists, by id."""
        found = [(each, int(digest, 16), vector) for each, digest, vector in stored_vectors(store, paper_ids)]
        missing = {key: each for each, key, vector in found if not vector and key not in self._embedded}
        if missing:
            try:
                self._embed(store, list(missing.items()), progress)
            finally:  # an interrupted run keeps its work; `save` reports a failure to write
                with suppress(OSError):
                    self._write()
        return {each: vector or self._embedded[key] for each, key, vector in found}

    def _embed(self, store: Store, missing: list[tuple[int, str]], progress: Progress) -> None:
        encode = self._bulk_encoder if self._bulk_encoder and len(missing) >= _BULK else embed
        with progress.stage("Embedding abstracts", len(missing)) as advance:
            for start in range(0, len(missing), _BATCH):
                keys, paper_ids = zip(*missing[start : start + _BATCH], strict=True)
                papers = filter(None, (get_paper(store, each) for each in paper_ids))
                vectors = encode([f"{paper.title} {paper.abstract}" for paper in papers])
                self._embedded.update(zip(keys, map(pack_vector, vectors), strict=True))
                self._is_unsaved = True
                advance(len(keys))

    def _write(self) -> None:
        if self._is_unsaved and self._embedded:
            packed = np.frombuffer(b"".join(self._embedded.values()), np.int8)
            hashes = np.array(list(self._embedded), np.uint64)
            vectors = packed.reshape(len(hashes), -1)
            write_file(self._path, {"version": _VERSION}, {"hashes": hashes, "vectors": vectors})
        elif self._is_unsaved:
            self._path.unlink(missing_ok=True)
        self._is_unsaved = False

    def save(self, text_hashes: NDArray[np.uint64]) -> None:
        """Keep only the vectors of these texts."""
        for key in self._embedded.keys() - set(text_hashes.tolist()):
            del self._embedded[key]
            self._is_unsaved = True
        self._write()
