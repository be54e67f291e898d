"""A paper's search vector: the sentence embedding of its title and abstract, stored as int8."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
WIDTH = 384


def pack_vector(vector: NDArray[np.floating]) -> bytes:
    """Quantise a vector to int8, scaled so that its largest component is ±127. Its length is lost."""
    return bytes(np.rint(vector * (127 / np.abs(vector).max())).astype(np.int8).data)


def unpack_vectors(packed: Sequence[bytes]) -> NDArray[np.float32]:
    """The packed vectors as rows of unit length."""
    rows = np.frombuffer(b"".join(packed), np.int8).reshape(-1, WIDTH).astype(np.float32)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    return rows
