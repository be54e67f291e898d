"""A line of a JSON Lines export read back. It comes from elsewhere, so all of it is checked."""

import re
from base64 import b64decode
from contextlib import suppress
from dataclasses import asdict, dataclass

from pydantic import TypeAdapter, ValidationError

from kg.errors import InputError
from kg.records import Paper, Prediction, TaskScore
from kg.serialise import Json, claim_from_json
from kg.store.corrections.changes import Change, change_from_json
from kg.vectors import WIDTH
from queries.exports.json_lines import EXPORT_VERSION

UNKNOWN_MODELS = "imported"

_TIME = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}Z")
_MEND = "Export the graph again."


@dataclass(frozen=True, slots=True)
class SharedPaper:
    prediction: Prediction  # the models' output, before any correction
    models: str | None  # None if none has read it yet
    changes: tuple[Change, ...]
    collections: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class _Output:
    mechanisms: tuple[Json, ...]
    tasks: tuple[TaskScore, ...] = ()


@dataclass(frozen=True, kw_only=True)
class _Line(_Output):
    models: str | None = UNKNOWN_MODELS  # `kgctl extract` doesn't name them
    model_output: _Output | None = None
    corrections: tuple[Json, ...] = ()
    collections: tuple[str, ...] = ()
    vector: str | None = None


@dataclass(frozen=True)
class _Version:
    export_version: int = EXPORT_VERSION


_VERSION, _PAPER, _LINE = TypeAdapter(_Version), TypeAdapter(Paper), TypeAdapter(_Line)
_CHANGE = TypeAdapter(Change)


def _vector(encoded: str) -> bytes:
    with suppress(ValueError):
        packed = b64decode(encoded, validate=True)
        if len(packed) == WIDTH and any(packed):
            return packed
    raise ValueError(f"its vector is not {WIDTH} bytes in base64, or is all zeros")


def _prediction(paper: Paper, parts: _Line) -> Prediction:
    said = parts.model_output or parts
    claims = said.mechanisms
    if said is parts:  # a printed mechanism's `outcome` may be the rules' and not the model's
        claims = tuple(each | {"outcome": each.get("stated_outcome")} for each in claims)
    read = tuple(claim_from_json(each, paper.abstract) for each in claims)
    return Prediction(paper, said.tasks, read, vector=None if parts.vector is None else _vector(parts.vector))


def _check(shared: SharedPaper) -> None:
    paper, tasks, claims = shared.prediction.paper, shared.prediction.tasks, shared.prediction.claims
    if not paper.id or not paper.abstract.strip():
        raise ValueError("its id or abstract is empty")
    if paper.year is not None and not 0 <= paper.year <= 9999:
        raise ValueError(f"{paper.year} is no year")
    if len({task.name for task in tasks}) < len(tasks):
        raise ValueError("a task is listed twice")
    added = [change.after for change in shared.changes if change.after]
    scores = [*(task.score for task in tasks), *(claim.confidence for claim in (*claims, *added))]
    if not all(0 <= score <= 1 for score in scores):
        raise ValueError("a score or confidence is not between 0 and 1")
    for change in shared.changes:
        if not _TIME.fullmatch(change.made_at) or not (
            change.before or change.after or change.tasks is not None
        ):
            raise ValueError("a correction is empty or has no valid time")


def read_shared_paper(line: str, where: str) -> SharedPaper:
    try:
        if _VERSION.validate_json(line).export_version > EXPORT_VERSION:
            raise InputError(f"{where} was exported by a newer kgctl.", "Upgrade kgctl.")
        parts = _LINE.validate_json(line)
        changes = tuple(_CHANGE.validate_python(asdict(change_from_json(each))) for each in parts.corrections)
        prediction = _prediction(_PAPER.validate_json(line), parts)
        shared = SharedPaper(prediction, parts.models, changes, parts.collections)
        _check(shared)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"]))
        if key in ("", "mechanisms"):
            raise InputError(
                f"{where} is not a whole line of `kgctl export --format jsonl`: {key} {first['msg']}.",
                "For a library of papers, use `kgctl ingest`.",
            ) from error
        raise InputError(f"{where} can't be used: {key}: {first['msg']}.", _MEND) from error
    except KeyError as error:
        raise InputError(f"{where} can't be used: a claim or correction lacks {error}.", _MEND) from error
    except (ValueError, TypeError, AttributeError, OverflowError) as error:
        raise InputError(f"{where} can't be used: {error}.", _MEND) from error
    return shared
