import json
import random
from dataclasses import fields, replace

import numpy as np
import pytest

from extractors.readings import Readings, files, read_readings, write_readings
from extractors.readings.vector_code import decode_vector, encode_vector
from kg.errors import ModelError
from kg.records import Claim, Direction, Outcome
from kg.vectors import WIDTH, pack_vector, unpack_vectors
from tests.support import claim, prediction

TEXT = "… " * 40_000 + "Zork, a gated adapter, cuts latency by 9% against BERT on GLUE."
FULL = claim(
    TEXT,
    "Zork",
    "latency",
    confidence=0.8125,
    trigger="cuts",
    amount="9%",
    baseline="BERT",
    dataset="GLUE",
    definition="a gated adapter",
)
VECTORS = [pack_vector(row) for row in np.random.default_rng(0).normal(size=(50, WIDTH))]
PREDICTIONS = [
    prediction(
        "every-label",
        TEXT,
        *(replace(FULL, direction=way, stated_outcome=end) for way in Direction for end in (None, *Outcome)),
        tasks=["Parsing", "Résumé Screening"],
    ),
    replace(prediction("vector-only", "Nothing is claimed."), vector=VECTORS[0]),
    prediction("plain", "Pruning improves speed.", ("Pruning", "speed"), tasks=["Parsing"]),
]


@pytest.fixture
def path(tmp_path):
    readings = Readings("some-models")
    for each in PREDICTIONS:
        readings.add(each)
    write_readings(tmp_path / "readings.npz", readings)
    return tmp_path / "readings.npz"


def test_every_field_of_a_prediction_comes_back(path):
    assert all(getattr(PREDICTIONS[0].claims[-1], field.name) for field in fields(Claim))
    found = [read_readings(path).find(each.paper) for each in PREDICTIONS]
    assert found == PREDICTIONS
    assert [each.vector for each in found] == [None, decode_vector(encode_vector(VECTORS[0])), None]


def test_the_key_is_the_title_and_abstract_alone(path):
    readings, paper = read_readings(path), PREDICTIONS[2].paper
    assert readings.find(replace(paper, id="other", year=1999)).claims == PREDICTIONS[2].claims
    assert readings.find(replace(paper, title="Other")) is None
    assert readings.find(replace(paper, abstract=paper.abstract + " ")) is None


def test_neither_the_file_nor_its_card_holds_text(path):
    card = path.with_suffix(".json").read_bytes()
    with np.load(path) as columns:
        content = card + b"".join(columns[name].tobytes() for name in columns.files)
    assert not [word for word in (b"Zork", b"latency", b"Pruning", b"every-label") if word in content]
    assert json.loads(card).items() >= {"models": "some-models", "papers": 3, "claims": 16}.items()


def test_an_empty_file_is_valid(tmp_path):
    write_readings(tmp_path / "empty.npz", Readings("some-models"))
    assert read_readings(tmp_path / "empty.npz") == Readings("some-models")


def test_the_code_keeps_a_vectors_direction():
    decoded = [decode_vector(encode_vector(vector)) for vector in VECTORS]
    assert (unpack_vectors(VECTORS) * unpack_vectors(decoded)).sum(axis=1).min() > 0.985


def test_a_cut_or_changed_file_is_refused_or_reads_the_same(path):
    whole, intact, chance = path.read_bytes(), read_readings(path), random.Random(1)
    refused = 0
    for at in chance.sample(range(len(whole)), 100):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :]):
            path.write_bytes(damaged)
            try:
                assert read_readings(path) == intact  # a zip has bytes that no reader uses
            except ModelError as error:
                refused += "is damaged" in error.cause
    assert refused > 150


def test_another_format_and_an_absent_file_are_named(path, monkeypatch):
    monkeypatch.setattr(files, "_FORMAT", 2)
    with pytest.raises(ModelError, match="have format 1, and this kgctl reads format 2"):
        read_readings(path)
    with pytest.raises(ModelError, match=r"absent\.npz: No such file"):
        read_readings(path.with_name("absent.npz"))
