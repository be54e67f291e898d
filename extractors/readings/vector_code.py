"""Search vectors quantised to 4 bits. The quantiser has no fitted parameters, so files merge losslessly."""

import numpy as np

from kg.vectors import WIDTH, pack_vector, unpack_vectors

CODE_BYTES = WIDTH // 2
# The best uniform 16-level quantiser of a normal variable has a step of 0.335 standard deviations,
# and the components of a unit vector have a standard deviation of 1 / sqrt(WIDTH).
_STEP = 0.335 / WIDTH**0.5


def encode_vector(vector: bytes) -> bytes:
    levels = np.clip(np.floor(unpack_vectors([vector])[0] / _STEP) + 8, 0, 15).astype(np.uint8)
    return bytes((levels[:CODE_BYTES] << 4 | levels[CODE_BYTES:]).data)


def decode_vector(code: bytes) -> bytes:
    pairs = np.frombuffer(code, np.uint8)
    return pack_vector(np.concatenate([pairs >> 4, pairs & 15]) - 7.5)
