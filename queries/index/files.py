"""Index files: zips of arrays. Their checksums show any cut or change, and a write is all or nothing."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kg.files.writing import replacing

Arrays = Mapping[str, NDArray[Any]]


def to_array(value: object) -> NDArray[np.uint8]:
    return np.frombuffer(json.dumps(value).encode(), np.uint8)


def from_array(array: NDArray[np.uint8]) -> Any:
    return json.loads(array.tobytes())


def write_file(path: Path, header: Mapping[str, Any], arrays: Arrays) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    contents: dict[str, Any] = {"header": to_array(header), **arrays}
    with replacing(path) as partial, partial.open("wb") as file:
        np.savez(file, **contents)


def read_file(path: Path, version: str, *, header_only: bool = False) -> tuple[dict[str, Any], Arrays] | None:
    """The header and arrays, or None if the file is absent, damaged or of another version."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as contents:
            header = from_array(contents["header"])
            if header["version"] != version:
                return None
            names = [] if header_only else contents.files
            return header, {name: contents[name] for name in names if name != "header"}
    except Exception:  # damage surfaces as any of a dozen errors from zipfile, NumPy and json
        return None
