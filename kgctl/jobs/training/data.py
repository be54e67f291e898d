"""Fetching the data that the detector and the extractor learn from."""

import json
from pathlib import Path

from extractors.training.corpus import mkg, scierc
from extractors.training.corpus.labels import SHIPPED_SPLITS, labels_json, read_shipped
from ingest.anthology import papers_by_id
from ingest.http import download
from kg.errors import InputError
from kg.progress import Progress

MKG_REPOSITORY = "https://raw.githubusercontent.com/mayq97/metric_driven_mechanism/44181d8"


def fetch_mkg(folder: Path, url: str | None, progress: Progress) -> None:
    names = [f"{task}/{split}.json" for task in (mkg.DETECTION, mkg.EXTRACTION) for split in ("train", "dev")]
    for name in [*names, scierc.FILE]:
        if not (folder / name).exists():
            download(f"{(url or MKG_REPOSITORY).rstrip('/')}/{name}", folder / name, progress=progress)


def write_shipped_labels(folder: Path, anthology: str | None, progress: Progress) -> list[tuple[Path, int]]:
    """One file a split, each returned with its number of abstracts."""
    splits = {split: read_shipped(split) for split in SHIPPED_SPLITS}
    wanted = {labels.id for shipped in splits.values() for labels in shipped}
    papers = {paper.id: paper for paper in papers_by_id(wanted, anthology, progress=progress)}
    if not papers:
        raise InputError(
            "This copy of the Anthology has none of the labelled papers.",
            "They are from 2017 to 2023, without 2021.",
        )
    folder.mkdir(parents=True, exist_ok=True)
    written = []
    for split, shipped in splits.items():
        joined = [
            each for labels in shipped if labels.id in papers and (each := labels.joined(papers[labels.id]))
        ]
        if len(joined) < len(shipped):
            progress.warn(f"{split}: {len(shipped) - len(joined)} abstracts are absent or have changed.")
        path = folder / f"{split}.jsonl"
        path.write_text("".join(json.dumps(labels_json(each)) + "\n" for each in joined), encoding="utf-8")
        written.append((path, len(joined)))
    return written
