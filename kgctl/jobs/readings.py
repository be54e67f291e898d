"""Making a file of precomputed readings from the Anthology, with the shipped models."""

import os
import re
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from extractors.pipeline import Extractors
from extractors.readings import Readings, read_readings, write_readings
from extractors.readings.packing import paper_key
from extractors.runtime.cards import SHIPPED
from ingest.anthology import open_archive, read_anthology
from kg.errors import InputError
from kg.progress import SILENT, Progress
from kg.records import Paper
from kg.store import Store
from kg.store.extractions import stored_prediction
from kg.store.intake import papers_with_vectors
from kgctl.jobs.ingest.pipeline import open_extractors

_SECONDS_BETWEEN_SAVES = 120


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadingsReport:
    """`papers` is the sum of `kept`, `merged`, `from_homes` and `extracted`."""

    models: str
    papers: int  # in the file
    kept: int  # from earlier runs
    merged: int
    from_homes: int
    extracted: int
    missing: int  # the Anthology's usable abstracts that the file still lacks, in all shards
    bytes: int


def _parse_shard(shard: str) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,6})/([0-9]{1,6})", shard)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise InputError(f"{shard!r} is not a shard.", "Write 2/8 for the second of eight.")
    return int(found[1]), int(found[2])


def _resume(output: Path, models: str, progress: Progress) -> Readings:
    if output.suffix != ".npz":
        raise InputError(f"{output} doesn't end in .npz.", "Name a file such as anthology.npz.")
    if output.exists():
        earlier = read_readings(output)
        if earlier.models == models:
            return earlier
        progress.warn(f"{output} is of models {earlier.models}, and these are {models}: it is made anew.")
    return Readings(models)


def _merge(readings: Readings, paths: Iterable[Path]) -> int:
    before = len(readings.by_key)
    for path in paths:
        other = read_readings(path)
        if other.models != readings.models:
            raise InputError(
                f"{path} is of models {other.models}, and these are {readings.models}.", "Leave it out."
            )
        readings.by_key.update(other.by_key | readings.by_key)
    return len(readings.by_key) - before


def _take_from_home(readings: Readings, home: Path, wanted: Mapping[int, Paper], progress: Progress) -> int:
    """Copy a home's uncorrected predictions for Anthology papers, and return how many were new."""
    before, any_read = len(readings.by_key), False
    with Store(home) as store, store.snapshot():
        if not store.exists:
            raise InputError(f"{home} holds no store.", "Name a home that has ingested papers.")
        for paper, vector in papers_with_vectors(store, readings.models):
            any_read = True
            if (key := paper_key(paper)) in wanted and key not in readings.by_key:
                readings.add(replace(stored_prediction(store, paper), vector=vector))
    if not any_read:
        progress.warn(f"{home} holds nothing that models {readings.models} read there.")
    return len(readings.by_key) - before


def _extract(
    readings: Readings, papers: Sequence[Paper], extractors: Extractors, output: Path, progress: Progress
) -> None:
    size, saved_at = extractors.papers_per_chunk, time.monotonic()
    try:
        with progress.stage("Extracting", len(papers)) as advance:
            for start in range(0, len(papers), size):
                chunk = papers[start : start + size]
                for prediction in extractors.predict(chunk):
                    readings.add(prediction)
                if time.monotonic() - saved_at > _SECONDS_BETWEEN_SAVES:
                    write_readings(output, readings)
                    saved_at = time.monotonic()
                advance(len(chunk))
    finally:
        write_readings(output, readings)


def make_readings(
    output: Path,
    *,
    anthology: str | os.PathLike[str] | None = None,
    shard: str = "1/1",
    merge: Sequence[Path] = (),
    homes: Sequence[Path] = (),
    limit: int | None = None,
    device: str = "auto",
    progress: Progress = SILENT,
) -> ReadingsReport:
    """Add to `output` what other files and homes hold, then run the models on what the shard still lacks."""
    number, shards = _parse_shard(shard)
    extractors = open_extractors(device, SHIPPED)
    readings = _resume(output, extractors.version, progress)
    kept = len(readings.by_key)
    merged = _merge(readings, merge)
    entries = read_anthology(open_archive(anthology, progress), progress=progress)
    papers = {paper_key(entry): entry for entry in entries if isinstance(entry, Paper)}
    from_homes = sum(_take_from_home(readings, home, papers, progress) for home in homes)
    output.parent.mkdir(parents=True, exist_ok=True)
    write_readings(output, readings)  # an unwritable place is better found before hours of work
    lacking = [key for key in papers if key not in readings.by_key]
    own = [papers[key] for key in lacking if key % shards == number - 1]
    unread = sorted(own, key=lambda paper: -(paper.year or 0))[:limit]
    if unread:
        _extract(readings, unread, extractors, output, progress)
    return ReadingsReport(
        models=readings.models,
        papers=len(readings.by_key),
        kept=kept,
        merged=merged,
        from_homes=from_homes,
        extracted=len(unread),
        missing=len(lacking) - len(unread),
        bytes=output.stat().st_size,
    )
