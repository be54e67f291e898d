"""Readings are a cache, so the real models must agree with them."""

import json
import os
import random
import subprocess
import sys
from dataclasses import replace

import numpy as np

from extractors.pipeline import Extractors
from extractors.readings import read_readings
from extractors.readings.files import SHIPPED_READINGS
from ingest.anthology import open_archive, read_anthology
from kg.records import Paper
from kg.vectors import unpack_vectors
from kgctl.jobs.demo import EXAMPLES
from kgctl.jobs.readings import make_readings
from tests.ingesting import ROOT, contents, volume_xml, write_collection

# Another number format can tip a sentence, span or task that lies near a threshold. The file was made on a
# GPU; a CPU changes about one claim in 20, or one in 15 in rotated int8. The sample has only some 40.
LEAST_AGREEMENT, LEAST_IN_INT8 = 0.85, 0.8
USUAL_SCORE_CHANGE = 0.05  # the 90th percentile


def scored_findings(predictions):
    claims = {
        (each.paper.id, replace(claim, confidence=1)): claim.confidence
        for each in predictions
        for claim in each.claims
    }
    return claims, {(each.paper.id, task.name): task.score for each in predictions for task in each.tasks}


def assert_models_agree(readings, papers):
    models = Extractors()
    least = LEAST_IN_INT8 if models.hardware.rotated_int8 else LEAST_AGREEMENT
    stored, fresh = [readings.find(paper) for paper in papers], models.predict(papers)
    assert all(stored)
    for ours, theirs in zip(scored_findings(stored), scored_findings(fresh), strict=True):
        shared = ours.keys() & theirs.keys()
        assert 2 * len(shared) >= least * (len(ours) + len(theirs)) > 0
        assert np.percentile([abs(ours[key] - theirs[key]) for key in shared], 90) <= USUAL_SCORE_CHANGE
    ours, theirs = (unpack_vectors([each.vector for each in side]) for side in (stored, fresh))
    assert (ours * theirs).sum(axis=1).min() > 0.97


def test_the_shipped_file_is_of_the_shipped_weights():
    readings = read_readings(SHIPPED_READINGS)
    card = json.loads(SHIPPED_READINGS.with_suffix(".json").read_bytes())
    assert readings.models == card["models"] == Extractors().version
    assert len(readings.by_key) == card["papers"]
    assert SHIPPED_READINGS.stat().st_size == card["bytes"] <= 15_000_000


def test_the_models_agree_with_a_sample_of_the_shipped_file(shared_data):
    entries = read_anthology(open_archive(shared_data / "anthology" / "xml"), [2021])
    papers = [entry for entry in entries if isinstance(entry, Paper)]
    assert_models_agree(read_readings(SHIPPED_READINGS), random.Random(0).sample(papers, 64))


def test_a_file_that_the_real_models_made_serves_an_ingest_that_needs_no_torch(tmp_path, home):
    examples = [json.loads(line) for line in EXAMPLES.read_text("utf-8").splitlines()[:4]]
    entries = (
        f'<paper id="{number}"><title>{each["title"]}</title>'
        f"<abstract><![CDATA[{each['abstract']}]]></abstract></paper>"
        for number, each in enumerate(examples, 1)
    )
    folder, path = write_collection(tmp_path / "xml", "2021.acl", volume_xml(*entries)), tmp_path / "r.npz"
    assert make_readings(path, anthology=folder).extracted == 4
    assert_models_agree(read_readings(path), list(read_anthology(open_archive(folder))))
    script = "import sys; sys.modules['torch'] = None; from kgctl.cli import main; main()"
    arguments = ["ingest", "--all", "--anthology", folder, "--home", home, "--format", "json"]
    result = subprocess.run(
        [sys.executable, "-c", script, *arguments],
        cwd=ROOT,
        env=os.environ | {"KGCTL_READINGS": str(path)},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0 and "warning" not in result.stderr, result.stderr
    summary = json.loads(result.stdout)
    assert (summary["precomputed"], summary["extracted"], summary["waiting"]) == (4, 0, 0)
    assert sum(len(each.mechanisms) for each in contents(home).values()) == summary["mechanisms"] > 0
