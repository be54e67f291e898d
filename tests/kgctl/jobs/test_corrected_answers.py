"""Corrections and removals reach the search index, and answers reach exports."""

import csv
import io

import pytest

from kgctl.jobs.ask import ask
from kgctl.jobs.corrections import edit_mechanism, reject_mechanism, undo_correction
from kgctl.jobs.removal import remove_papers
from tests.support import fill_store, kgctl, prediction

QUESTION = "how to improve BLEU for machine translation"


@pytest.fixture(autouse=True)
def _filled(home):
    tasks = ["Machine Translation"]
    fill_store(
        home,
        prediction("a", "Noisy back-translation improves BLEU.", ("back-translation", "BLEU"), tasks=tasks),
        prediction("b", "Label smoothing improves BLEU.", ("Label smoothing", "BLEU"), tasks=tasks),
    )


def answered(home):
    return {hit.mechanism.operation.text: hit.mechanism.id for hit in ask(QUESTION, home=home).hits}


def test_answers_follow_corrections_and_removals(home):
    ids = answered(home)
    edit_mechanism(ids["back-translation"], operation="Noisy back-translation", home=home)
    reject_mechanism(ids["Label smoothing"], home=home)
    assert set(answered(home)) == {"Noisy back-translation"}
    undo_correction(home=home)
    assert set(answered(home)) == {"Noisy back-translation", "Label smoothing"}

    def files_that_hold(words):
        return [path for path in home.rglob("*.npz") if words in path.read_bytes()]

    assert files_that_hold(b"Label smoothing")
    remove_papers(["b"], home=home)
    assert not files_that_hold(b"Label smoothing")
    assert set(answered(home)) == {"Noisy back-translation"}


def test_export_takes_a_question(home):
    done = kgctl("export", QUESTION, "--limit", 1, "--format", "csv", "--home", home)
    rows = csv.DictReader(io.StringIO(done.stdout))
    assert [row["operation"] for row in rows] == list(answered(home))[:1]
