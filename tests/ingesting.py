"""Inputs for ingests, and a quick stand-in for the models. As a script, this is kgctl with that stand-in."""

import json
import os
import re
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from kg.progress import Progress
from kg.records import Claim, Direction, Prediction, Span, TaskScore
from kg.store import Store
from kg.store.extractions import all_extractions
from kg.vectors import WIDTH

KGCTL_WITH_PATTERNS = [sys.executable, "-m", "tests.ingesting"]
ROOT = Path(__file__).resolve().parents[1]
_CLAIM = re.compile(r"(\w+) improves (\w+)")


def abstract(operation="pruning"):
    return f"We study the training of small models. We find that {operation} improves BLEU on the test set."


def paper_xml(number, text=None, extra=""):
    text = abstract(f"method{number}") if text is None else text
    return (
        f'<paper id="{number}"><title>Study number {number}</title>'
        f"<author><first>Ada</first><last>Quill</last></author><abstract>{text}</abstract>{extra}</paper>"
    )


def volume_xml(*papers, name="long", year=2021, venues=("acl",)):
    meta = f"<booktitle>Proceedings</booktitle><year>{year}</year>" + "".join(
        f"<venue>{v}</venue>" for v in venues
    )
    return f'<volume id="{name}"><meta>{meta}</meta>{"".join(papers)}</volume>'


def write_collection(folder, name, *volumes):
    folder.mkdir(exist_ok=True)
    (folder / f"{name}.xml").write_text(f'<collection id="{name}">{"".join(volumes)}</collection>', "utf-8")
    return folder


def write_jsonl(path, *records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), "utf-8")
    return path


def contents(home):
    """Each paper's extraction by its id, from a store that passes SQLite's own checks."""
    with Store(home) as store:
        assert store.db.execute("PRAGMA integrity_check").fetchone()[0] == "ok"
        assert not store.db.execute("PRAGMA foreign_key_check").fetchall()
        return {each.paper.id: each for each in all_extractions(store)}


def revision(home):
    with Store(home) as store:
        return store.revision


class Warnings(Progress):
    def __init__(self):
        self.messages = []

    def warn(self, message):
        self.messages.append(message)


class PatternExtractors:
    """Finds "X improves Y". With KGCTL_TEST_GATE set, it stops in its second chunk and makes that file."""

    version = "pattern"
    papers_per_chunk = 128

    def __init__(self):
        self.chunks = []

    def predict(self, papers):
        self.chunks.append([paper.id for paper in papers])
        if (gate := os.environ.get("KGCTL_TEST_GATE")) and len(self.chunks) == 2:
            Path(gate).touch()
            while Path(gate).exists():
                time.sleep(0.01)
        return [
            Prediction(paper, (TaskScore("Machine Translation", 0.9),), _claims(paper), b"\x7f" * WIDTH)
            for paper in papers
        ]


def _claims(paper):
    return tuple(
        Claim(
            operation=Span.of(paper.abstract, *found.span(1)),
            effect=Span.of(paper.abstract, *found.span(2)),
            direction=Direction.POSITIVE,
        )
        for found in _CLAIM.finditer(paper.abstract)
    )


@contextmanager
def pattern_models():
    """Ingests in this block use the stand-in, and leave the search index and the shipped readings alone."""
    models = PatternExtractors()
    with (
        mock.patch("kgctl.jobs.ingest.pipeline.Extractors", return_value=models),
        mock.patch("kgctl.jobs.ingest.pipeline._update_projections"),
        mock.patch("extractors.readings.files.SHIPPED_READINGS", ROOT / "absent.npz"),
    ):
        yield models


if __name__ == "__main__":
    from kgctl.cli import main

    with pattern_models():
        main()
