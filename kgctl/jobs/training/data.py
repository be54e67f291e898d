"""Fetching the data that the detector and the extractor learn from."""

import json
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from extractors.training.corpus import mkg, scierc
from extractors.training.corpus.labels import (
    INVENTED,
    SHIPPED_SPLITS,
    ShippedLabels,
    labels_json,
    read_shipped,
)
from ingest.anthology import papers_by_id
from ingest.http import download
from kg.errors import InputError
from kg.files.json_records import stream_records
from kg.progress import Progress
from kg.records import Paper
from kg.serialise import Json
from kgctl.jobs.output import writing

MKG_REPOSITORY = "https://raw.githubusercontent.com/mayq97/metric_driven_mechanism/44181d8"
_PWC_PAPERS = "papers.jsonl.gz"
_PWC_PREFIX = "pwc:"


def fetch_mkg(folder: Path, url: str | None, progress: Progress) -> None:
    names = [f"{task}/{split}.json" for task in (mkg.DETECTION, mkg.EXTRACTION) for split in ("train", "dev")]
    for name in [*names, scierc.FILE]:
        if not (folder / name).exists():
            download(f"{(url or MKG_REPOSITORY).rstrip('/')}/{name}", folder / name, progress=progress)


def _pwc_papers(folder: Path, wanted: Collection[str]) -> Iterator[Paper]:
    """Papers from outside the Anthology are known by their line in this file, counted from 0."""
    texts = stream_records(folder / _PWC_PAPERS, lambda record: (record["title"], record["abstract"]))
    for line, (title, abstract) in enumerate(texts):
        if (paper_id := f"{_PWC_PREFIX}{line}") in wanted:
            yield Paper(id=paper_id, title=title, abstract=abstract)


def _joined_json(labels: ShippedLabels, papers: Mapping[str, Paper]) -> Json | None:
    if labels.id not in papers or (joined := labels.joined(papers[labels.id])) is None:
        return None
    record = labels_json(joined)
    if labels.tasks is None:
        del record["tasks"]  # an empty list would teach that no task fits
    return record


def write_shipped_labels(
    folder: Path, anthology: str | None, pwc: Path | None, progress: Progress
) -> list[tuple[Path, int]]:
    """One file a split, each returned with its number of abstracts."""
    splits = {split: read_shipped(split) for split in SHIPPED_SPLITS}
    wanted = {labels.id for shipped in splits.values() for labels in shipped}
    elsewhere = {paper_id for paper_id in wanted if paper_id.startswith(_PWC_PREFIX)}
    papers = {paper.id: paper for paper in (_pwc_papers(pwc, elsewhere) if pwc else ())}
    papers |= {paper.id: paper for paper in papers_by_id(wanted - elsewhere, anthology, progress=progress)}
    if not papers:
        raise InputError(
            "This copy of the Anthology has none of the labelled papers.",
            "They are from 2016 to 2025, without 2021.",
        )
    if elsewhere and not pwc:
        progress.warn(f"{len(elsewhere)} abstracts from other fields are left out: they need --pwc DIR.")
    folder.mkdir(parents=True, exist_ok=True)
    written = []
    for split, shipped in splits.items():
        expected = [labels for labels in shipped if pwc or labels.id not in elsewhere]
        records = [record for labels in expected if (record := _joined_json(labels, papers))]
        if len(records) < len(expected):
            progress.warn(f"{split}: {len(expected) - len(records)} abstracts are absent or have changed.")
        path = folder / f"{split}.jsonl"
        with writing(path) as file:
            file.writelines(json.dumps(record) + "\n" for record in records)
        written.append((path, len(records)))
    invented = INVENTED.read_text(encoding="utf-8").splitlines(keepends=True)
    with writing(folder / INVENTED.name) as file:
        file.writelines(invented)
    return [*written, (folder / INVENTED.name, len(invented))]
