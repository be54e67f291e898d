"""Texts with their embeddings, searched exactly: by FAISS where it can be used, else by NumPy."""

import sys
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kg.progress import Progress
from kg.vectors import WIDTH, unpack_vectors
from queries.index.embedding import ONNX_REVISION, Vectors, embed
from queries.index.files import Arrays, read_file, write_file

_BATCH = 512
_MOST_NEIGHBOURS = 2048  # FAISS's limit on a GPU
_WORTH_A_GPU = 20_000  # below this, starting CUDA takes longer than many searches


@cache
def _faiss() -> Any:
    if sys.platform == "darwin":  # there its OpenMP clashes with torch's
        return None
    try:
        import faiss
    except ImportError:
        return None
    return faiss


def backend_name() -> str:
    """`faiss-gpu`, `faiss-cpu` or `numpy`."""
    faiss = _faiss()
    return "numpy" if faiss is None else "faiss-gpu" if faiss.get_num_gpus() else "faiss-cpu"


class _NumpyRows:
    def __init__(self, saved: Arrays | None = None) -> None:
        self._rows: Vectors = saved["vectors"] if saved else np.empty((0, WIDTH), np.float32)

    def arrays(self) -> Arrays:
        return {"vectors": self._rows}

    def change(self, removed: list[int], added: Vectors) -> None:
        self._rows = np.concatenate([np.delete(self._rows, removed, axis=0), added])

    def get(self, rows: list[int]) -> Vectors:
        return self._rows[rows]

    def nearest(self, vector: Vectors, count: int) -> list[int]:
        return list(np.argpartition(-(self._rows @ vector), count - 1)[:count])


class _FaissRows:
    def __init__(self, saved: Arrays | None = None) -> None:
        self._index = _faiss().deserialize_index(saved["faiss"]) if saved else _faiss().IndexFlatIP(WIDTH)
        self._searched: Any = None

    def arrays(self) -> Arrays:
        return {"faiss": _faiss().serialize_index(self._index)}

    def change(self, removed: list[int], added: Vectors) -> None:
        if removed:
            self._index.remove_ids(np.array(removed, np.int64))
        self._index.add(added)
        self._searched = None

    def get(self, rows: list[int]) -> Vectors:
        vectors: Vectors = self._index.reconstruct_batch(np.array(rows, np.int64))
        return vectors

    def _on_best_device(self) -> Any:
        if self._index.ntotal >= _WORTH_A_GPU and _faiss().get_num_gpus():
            try:
                return _faiss().index_cpu_to_all_gpus(self._index, ngpu=1)
            except RuntimeError:  # the card is full; the CPU gives the same results
                pass
        return self._index

    def nearest(self, vector: Vectors, count: int) -> list[int]:
        if self._searched is None:
            self._searched = self._on_best_device()
        return list(self._searched.search(vector[None], count)[1][0])


class PackedVectors:
    """Exact search by cosine over int8 rows.

    The first search scans them in blocks, since a one-off question would spend most of its time unpacking
    them into an index. The second builds that index.
    """

    def __init__(self, packed: NDArray[np.int8]) -> None:
        self._packed, self._was_scanned = packed, False

    @cached_property
    def _index(self) -> _FaissRows | _NumpyRows:
        rows = _FaissRows() if _faiss() else _NumpyRows()
        rows.change([], unpack_vectors([self._packed.tobytes()]))
        return rows

    def _cosines(self, vector: Vectors) -> Iterator[Vectors]:
        for start in range(0, len(self._packed), _BATCH):
            block = self._packed[start : start + _BATCH].astype(np.float32)
            yield np.einsum("ij,j->i", block, vector) / np.sqrt(np.einsum("ij,ij->i", block, block))

    def nearest(self, vector: Vectors, count: int) -> list[int]:
        if self._was_scanned:
            return self._index.nearest(vector, count)
        self._was_scanned = True
        return list(np.argpartition(-np.concatenate([*self._cosines(vector)]), count - 1)[:count])


class TextVectors:
    """A searchable set of embedded texts. Its file is valid for any store or revision."""

    def __init__(self, path: Path) -> None:
        self._path = path
        kind = _FaissRows if _faiss() else _NumpyRows
        self._version = f"2 {ONNX_REVISION} {kind.__name__}"
        saved = read_file(path, self._version)
        self._texts: list[str] = saved[0]["texts"] if saved else []
        self._rows = kind(saved[1] if saved else None)
        self._row_of = {text: row for row, text in enumerate(self._texts)}
        self.unsaved = 0

    def hold(self, texts: Iterable[str], progress: Progress) -> None:
        """Keep just these texts, and embed those that are new."""
        wanted = dict.fromkeys(texts)
        removed = [row for row, text in enumerate(self._texts) if text not in wanted]
        new = [text for text in wanted if text not in self._row_of]
        if not removed and not new:
            return
        added = np.empty((len(new), WIDTH), np.float32)
        with progress.stage(f"Embedding {self._path.stem}", len(new), self._path.stem) as advance:
            for start in range(0, len(new), _BATCH):
                batch = new[start : start + _BATCH]
                added[start : start + _BATCH] = embed(batch)
                advance(len(batch))
        self._rows.change(removed, added)
        if removed:
            self._texts = [text for text in self._texts if text in wanted]
            self._row_of = {text: row for row, text in enumerate(self._texts)}
        self._row_of.update((text, row) for row, text in enumerate(new, len(self._texts)))
        self._texts += new
        self.unsaved += len(removed) + len(new)

    def save(self) -> None:
        write_file(self._path, {"version": self._version, "texts": self._texts}, self._rows.arrays())
        self.unsaved = 0

    def nearest(self, vector: Vectors, floor: float, count: int = 200) -> list[tuple[str, float]]:
        """The texts whose cosine with a vector is at least `floor`, best first."""
        if not self._texts:
            return []
        # The backends round differently, so they only propose candidates, and a few more than needed.
        rows = self._rows.nearest(vector, min(count + 16, len(self._texts), _MOST_NEIGHBOURS))
        cosines = (self._rows.get(rows).astype(np.float64) @ vector).round(4).tolist()
        found = [
            (self._texts[row], cosine) for row, cosine in zip(rows, cosines, strict=True) if cosine >= floor
        ]
        return sorted(found, key=lambda each: (-each[1], each[0]))[:count]
