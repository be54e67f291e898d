"""Weights that a release trained, and labels that it wrote, work in every later one."""

import shutil

import pytest

from tests.promises import outputs
from tests.promises.compatibility import breaks
from tests.promises.running import read_json


@pytest.fixture(scope="module")
def then(release):
    return read_json(release / "model-outputs.json")


@pytest.fixture(scope="module")
def now(release, tmp_path_factory):
    copy = shutil.copytree(release, tmp_path_factory.mktemp("trained") / "release")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(copy)  # the cards name their tiny backbones by relative paths
        patch.setenv("KGCTL_PRECISION", "float32")
        return outputs.model_outputs(copy / "home")


def test_keys_that_commands_print(then, now):
    found = breaks(outputs.keys(then), outputs.keys(now))
    assert not found, "\n".join(found)


def test_the_detector_gives_the_same_probability(then, now):
    expected = then["explain"]["detector_probability"]
    assert now["explain"]["detector_probability"] == pytest.approx(expected, abs=0.02)


def test_the_extractor_gives_the_same_first_answer(then, now):
    expected, found = then["explain"]["queries"][0], now["explain"]["queries"][0]
    assert found["answer"] == expected["answer"]
    assert found["probability"] == pytest.approx(expected["probability"], abs=0.05)


def test_a_claim_has_the_same_confidence(then, now):
    expected = then["extract"][0]["mechanisms"][0]
    found = {each["id"]: each["confidence"] for each in now["extract"][0]["mechanisms"]}
    assert found[expected["id"]] == pytest.approx(expected["confidence"], abs=0.05)


def test_the_classifier_gives_the_same_first_task(then, now):
    expected, found = then["extract"][0]["tasks"][0], now["extract"][0]["tasks"][0]
    assert found == expected | {"score": pytest.approx(expected["score"], abs=0.05)}


def test_the_adapter_finds_the_same_arguments(then, now):
    for role, spans in then["events"][0]["arguments"].items():
        assert now["events"][0]["arguments"][role] == spans


def test_an_ingest_stores_their_claims(now):
    assert now["ingest"]["mechanisms"] == len(now["extract"][0]["mechanisms"]) > 0


def test_the_labels_are_read_whole(release, then, now):
    papers = len(read_json(release / "labels.jsonl"))
    for command in ("eval detection", "eval mechanisms", "eval tasks"):
        assert now[command]["abstracts"] == papers
    for count in ("events", "arguments"):
        assert now["eval events"]["results"][0][count] == then["eval events"]["results"][0][count]
