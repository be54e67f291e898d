"""Small builders for papers, claims and stores, and ways to run the command line."""

import contextlib
import io
import os
import subprocess
import sys
from unittest import mock

from kg.records import Claim, Direction, Paper, Prediction, Span, TaskScore
from kg.store.extractions import save_predictions
from kg.store.papers import save_papers
from kgctl.cli import main
from kgctl.jobs.home import open_store

KGCTL = [sys.executable, "-m", "kgctl"]


def span(abstract, text):
    start = abstract.index(text)
    return Span.of(abstract, start, start + len(text))


def claim(abstract, operation, effect, direction="positive", confidence=0.9, **other_spans):
    return Claim(
        operation=span(abstract, operation),
        effect=span(abstract, effect),
        direction=Direction(direction),
        confidence=confidence,
        **{name: span(abstract, text) for name, text in other_spans.items()},
    )


def prediction(paper_id, abstract, *claims, tasks=(), **paper_fields):
    """Each claim is a Claim, or (operation, effect) with an optional direction and confidence."""
    return Prediction(
        Paper(id=paper_id, abstract=abstract, **{"title": f"Paper {paper_id}", "year": 2021} | paper_fields),
        tuple(TaskScore(name, round(0.9 - rank / 10, 1)) for rank, name in enumerate(tasks)),
        tuple(each if isinstance(each, Claim) else claim(abstract, *each) for each in claims),
    )


def fill_store(home, *predictions):
    with open_store(home, create=True) as store:
        save_papers(store, [each.paper for each in predictions])
        save_predictions(store, predictions, "test-models")
    return home


def kgctl(*arguments, env=None):
    """Run the command line in this process, which saves importing torch again."""
    argv = ["kgctl", *map(str, arguments)]
    stdout, stderr = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True), io.StringIO()
    code = 0
    with (
        mock.patch.object(sys, "argv", argv),
        mock.patch.dict(os.environ, env or {}),
        contextlib.redirect_stdout(stdout),
        contextlib.redirect_stderr(stderr),
    ):
        try:
            main()
        except SystemExit as stop:
            code = stop.code or 0
    return subprocess.CompletedProcess(argv, code, stdout.buffer.getvalue().decode(), stderr.getvalue())
