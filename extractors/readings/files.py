"""A readings file is a compressed NumPy archive of columns, with a JSON card beside it for people to read."""

import json
import os
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from extractors.readings.packing import CLAIM_COLUMNS, PackedPrediction, Readings
from extractors.readings.vector_code import CODE_BYTES
from kg.errors import ModelError
from kg.files.writing import replacing

SHIPPED_READINGS = Path(__file__).with_name("anthology.npz")
_FORMAT = 1


def readings_path() -> Path | None:
    """The file named in KGCTL_READINGS, else the shipped one, if this installation has one."""
    if named := os.environ.get("KGCTL_READINGS"):
        return Path(named).expanduser()
    return SHIPPED_READINGS if SHIPPED_READINGS.is_file() else None


def _to_columns(readings: Readings) -> dict[str, Any]:
    keys = sorted(readings.by_key)
    papers = [readings.by_key[key] for key in keys]
    names = sorted({name for paper in papers for name, _ in paper.tasks})
    number_of = {name: number for number, name in enumerate(names)}

    def table(rows: list[Any], width: int) -> Any:
        # Column by column, since similar values side by side compress better.
        return np.ascontiguousarray(np.array(rows, np.uint32).reshape(-1, width).T)

    header = {"format": _FORMAT, "models": readings.models, "tasks": names}
    return {
        "header": np.frombuffer(json.dumps(header).encode(), np.uint8),
        "keys": np.array(keys, np.uint64),
        "counts": table([(len(each.tasks), len(each.claims), bool(each.vector_code)) for each in papers], 3),
        "tasks": table([(number_of[name], score) for each in papers for name, score in each.tasks], 2),
        "claims": table([row for each in papers for row in each.claims], CLAIM_COLUMNS),
        "vectors": np.frombuffer(b"".join(each.vector_code or b"" for each in papers), np.uint8),
    }


def _from_columns(header: dict[str, Any], columns: Any) -> Readings:
    counts, task_rows, claim_rows = (columns[name].T for name in ("counts", "tasks", "claims"))
    code_rows = columns["vectors"].reshape(-1, CODE_BYTES)
    if counts.sum(axis=0).tolist() != [len(task_rows), len(claim_rows), len(code_rows)]:
        raise ValueError("its columns differ in length")
    names = header["tasks"]
    tasks = ((names[number], score) for number, score in task_rows.tolist())
    claims, codes = iter(claim_rows.tolist()), map(bytes, code_rows)
    papers = (
        PackedPrediction(
            tuple(islice(tasks, task_count)),
            tuple(islice(claims, claim_count)),
            next(codes) if has_vector else None,
        )
        for task_count, claim_count, has_vector in counts.tolist()
    )
    return Readings(header["models"], dict(zip(columns["keys"].tolist(), papers, strict=True)))


def read_readings(path: Path) -> Readings:
    """The archive's checksums reveal any cut or changed byte."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as columns:
            header = json.loads(columns["header"].tobytes())
            if header["format"] == _FORMAT:
                return _from_columns(header, columns)
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise ModelError(f"Can't read the readings {path}: {error.strerror}.", "Check the path.") from error
    except Exception as error:  # damage surfaces as any of a dozen errors from zipfile, NumPy and json
        raise ModelError(
            f"{path} is damaged, or is not a file of readings.",
            "Install kgctl again." if path == SHIPPED_READINGS else "Replace it, or name another file.",
        ) from error
    raise ModelError(
        f"The readings {path} have format {header['format']}, and this kgctl reads format {_FORMAT}.",
        "Make them again with `kgctl data readings`.",
    )


def write_readings(path: Path, readings: Readings) -> None:
    """Replace the file and its card, each whole or not at all."""
    with replacing(path) as partial, partial.open("wb") as file:
        np.savez_compressed(file, **_to_columns(readings))
    card = {
        "content": "The models' output for each paper: offsets, labels, scores, tasks and a vector. No text.",
        "data": "Titles and abstracts of the ACL Anthology (CC BY 4.0 from 2016, CC BY-NC-SA 3.0 before).",
        "command": f"kgctl data readings --output {path.name}",
        "format": _FORMAT,
        "models": readings.models,
        "papers": len(readings.by_key),
        "claims": sum(len(paper.claims) for paper in readings.by_key.values()),
        "bytes": path.stat().st_size,
    }
    with replacing(path.with_suffix(".json")) as partial:
        partial.write_text(json.dumps(card, indent=2) + "\n", encoding="utf-8")
