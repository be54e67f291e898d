"""Reading and writing safetensors files, for every model."""

import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from kg.errors import ModelError
from kg.files.writing import replacing

Tensors = dict[str, NDArray[Any]]


def write_tensors(path: Path, tensors: Mapping[str, NDArray[Any]]) -> None:
    """Floats are stored in half precision."""
    halved = {
        name: np.asarray(each, np.float16 if each.dtype.kind == "f" else None, order="C")
        for name, each in tensors.items()
    }
    with replacing(path) as partial:
        partial.write_bytes(save(halved))


@contextmanager
def reading_tensors(path: Path) -> Iterator[Tensors]:
    """The file's tensors, with floats as float32. If the block finds them unfit, the error names the file."""
    try:
        yield {
            name: each.astype(np.float32) if each.dtype.kind == "f" else each
            for name, each in load_file(path).items()
        }
    except (OSError, SafetensorError, zlib.error, LookupError, ValueError, RuntimeError) as error:
        raise ModelError(
            f"Can't use {path}: {str(error).splitlines()[0]}.", "Train or install the model again."
        ) from error
