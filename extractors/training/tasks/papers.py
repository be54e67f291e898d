"""Papers with task labels, from Papers With Code's files or a user's own."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from extractors.tasks.examples import Source, TaskExample
from kg.errors import InputError
from kg.files.json_records import stream_records
from kg.records import Paper, text_hash
from kg.text.controls import encodable

_PWC_FILES = ("papers.jsonl*", "papers_dataset_labels.jsonl*", "*papers-with-abstracts*.json*")
_JSON_ENDINGS = (".jsonl", ".jsonl.gz", ".json", ".json.gz")
_ANTHOLOGY_URL = re.compile(r"(?:aclanthology\.org|aclweb\.org/anthology)/([\w.-]+?)(?:\.pdf|/)?$")


def _example(record: Any) -> TaskExample:
    if not isinstance(record["tasks"], list | None):
        raise ValueError("its tasks are not a list")
    title, abstract = (" ".join((text or "").split()) for text in (record.get("title"), record["abstract"]))
    title, abstract = encodable(title), encodable(abstract)
    link = _ANTHOLOGY_URL.search(record.get("url_abs") or "")
    acl_id = record.get("acl_id") or (link[1] if link else None)
    paper_id = str(record.get("id") or acl_id or record.get("arxiv_id") or text_hash(abstract))
    tasks = tuple((task if isinstance(task, str) else task["name"]).strip() for task in record["tasks"] or ())
    source = Source.NLP if acl_id or record.get("is_nlp") else Source.OTHER_FIELDS
    return TaskExample(Paper(id=paper_id, title=title, abstract=abstract, acl_id=acl_id), tasks, source)


def read_examples(path: Path, source: Source | None = None) -> Iterator[TaskExample]:
    """The records that have an abstract. Without a source, a paper's field decides it."""
    for example in stream_records(path, _example):
        if example.paper.abstract:
            yield TaskExample(example.paper, example.tasks, source or example.source)


def _folders(data: Path) -> tuple[Path, Path]:
    if not data.is_dir():
        raise InputError(f"There is no folder {data}.", "`kgctl data pwc DIR` fetches the data.")
    return data, data / "pwc"


def read_pwc(data: Path) -> Iterator[TaskExample]:
    """Every labelled paper in the folder or in its `pwc` folder."""
    paths = [path for folder in _folders(data) for name in _PWC_FILES for path in sorted(folder.glob(name))]
    paths = [path for path in paths if path.name.endswith(_JSON_ENDINGS)]
    if not paths:
        raise InputError(
            f"{data} holds no Papers With Code papers ({', '.join(_PWC_FILES)}).",
            f"Run `kgctl data pwc {data}`.",
        )
    for path in paths:
        source = Source.DATASET if "dataset_labels" in path.name else None
        yield from (example for example in read_examples(path, source) if example.tasks)


def read_split(data: Path, split: str) -> list[TaskExample]:
    """The split's own file, or else the train or dev part of the Anthology papers with leaderboard labels."""
    for folder in _folders(data):
        for name in (f"{stem}{ending}" for stem in (split, f"papers_{split}") for ending in _JSON_ENDINGS):
            if (folder / name).is_file():
                return list(read_examples(folder / name))
    if split not in ("train", "dev"):
        raise InputError(
            f"{data} has no split {split!r}.", f"Use dev or train, or add the file {split}.jsonl."
        )
    chosen = (each for each in read_pwc(data) if each.in_anthology_with_leaderboard)
    return list({each.paper.id: each for each in chosen if each.in_dev == (split == "dev")}.values())
