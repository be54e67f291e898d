import json
from dataclasses import replace
from unittest import mock

import pytest

from extractors.readings import read_readings
from kg.records import TaskScore
from kgctl.jobs.corrections import reject_mechanism
from kgctl.jobs.demo import EXAMPLES, build_demo
from kgctl.jobs.ingest import pipeline
from kgctl.jobs.ingest.sources import ingest_anthology, ingest_files
from kgctl.jobs.readings import make_readings
from tests.ingesting import (
    Warnings,
    abstract,
    contents,
    paper_xml,
    revision,
    volume_xml,
    write_collection,
    write_jsonl,
)
from tests.support import kgctl

pytestmark = pytest.mark.usefixtures("models")


@pytest.fixture
def folder(tmp_path):
    return write_collection(tmp_path / "xml", "2021.acl", volume_xml(*map(paper_xml, range(1, 7))))


@pytest.fixture
def readings(folder, tmp_path, monkeypatch, models):
    """An installed file with the six papers of 2021, to which two of 2022 are then added."""
    path = tmp_path / "readings.npz"
    make_readings(path, anthology=folder)
    monkeypatch.setenv("KGCTL_READINGS", str(path))
    write_collection(folder, "2022.acl", volume_xml(paper_xml(7), paper_xml(8), year=2022))
    models.chunks.clear()
    return path


@pytest.fixture
def ingest(folder, home):
    return lambda *options: kgctl("ingest", "--all", "--anthology", folder, "--home", home, *options)


def counts(result):
    summary = json.loads(result.stdout)
    return summary["precomputed"], summary["extracted"], summary["waiting"]


def test_readings_first_then_the_rest_and_then_nothing(readings, ingest, folder, home, tmp_path, models):
    assert ingest("--no-models").stdout.splitlines()[-2:] == [
        "Stored 6 mechanisms from 6 papers: 6 precomputed, 0 read by the models.",
        "Waiting for the models: 2 papers. Run the same command without --no-models to read them.",
    ]
    assert not models.chunks
    assert counts(ingest("--format", "json")) == (0, 2, 0)
    before = revision(home)
    assert ingest().stdout.endswith("Nothing new to extract.\n")
    assert revision(home) == before
    ingest_anthology(all_papers=True, anthology=folder, recompute=True, home=tmp_path / "recomputed")
    assert contents(home) == contents(tmp_path / "recomputed")


def test_the_index_is_brought_up_before_a_long_run(readings, ingest, models, monkeypatch):
    monkeypatch.setattr(pipeline, "_MINUTES_OF_WORK", 2)
    chunks_read = []
    pipeline._update_projections.side_effect = lambda *_: chunks_read.append(len(models.chunks))
    assert "You can ask questions already, while the models read 2 more" in ingest().stderr
    assert chunks_read == [0, 1]


def test_any_source_takes_a_reading_of_the_same_title_and_abstract(readings, home, tmp_path):
    same = {"id": "mine", "title": "Study number 1", "abstract": abstract("method1")}
    retitled = {"id": "other", "title": "Another title", "abstract": abstract("method2")}
    summary = ingest_files(write_jsonl(tmp_path / "in.jsonl", same, retitled), home=home)
    assert (summary.precomputed, summary.extracted, summary.mechanisms) == (1, 1, 2)


@pytest.mark.parametrize("options", [["--recompute"], ["--models", "."]])
def test_bypassing_reads_each_precomputed_paper_again_once(readings, ingest, options):
    assert counts(ingest("--format", "json")) == (6, 2, 0)
    readings.write_bytes(b"it is not even opened")
    assert counts(ingest(*options, "--format", "json")) == (0, 6, 0)
    assert counts(ingest(*options, "--format", "json")) == (0, 0, 0)


def test_models_named_in_the_environment_bypass_it_too(readings, folder, home, monkeypatch):
    monkeypatch.setenv("KGCTL_MODELS", ".")
    assert ingest_anthology(2021, anthology=folder, home=home).precomputed == 0


def test_extract_and_the_demo_never_open_it(readings, home):
    readings.write_bytes(b"damaged")
    assert kgctl("extract", EXAMPLES).returncode == 0
    assert contents(build_demo(home, "cpu", Warnings()))


def test_with_no_file_every_paper_waits(ingest):
    result = ingest("--no-models", "--format", "json")
    assert counts(result) == (0, 0, 6)
    assert "No precomputed readings are installed" in result.stderr


def test_a_file_of_other_models_is_passed_over_with_a_warning(readings, ingest, models):
    ingest("--no-models")
    models.version = "newer"
    result = ingest("--format", "json")
    assert counts(result) == (0, 8, 0)
    assert "they are of models pattern, and these are newer" in result.stderr


def test_an_upgrade_takes_the_new_readings_and_keeps_corrections(readings, ingest, folder, home, models):
    ingest()
    reject_mechanism(contents(home)["2021.acl-long.1"].mechanisms[0].id, home=home)
    older = models.predict
    models.version = "newer"
    models.predict = lambda papers: [
        replace(each, tasks=(TaskScore("Parsing", 0.5),)) for each in older(papers)
    ]
    make_readings(readings, anthology=folder, limit=7)  # newest first, so one paper of 2021 gets none
    models.chunks.clear()
    assert counts(ingest("--no-models", "--format", "json")) == (7, 0, 1)
    papers = contents(home).values()
    assert not models.chunks
    assert sorted(each.tasks[0].name for each in papers) == ["Machine Translation", *["Parsing"] * 7]
    assert [each.paper.id for each in papers if not each.mechanisms] == ["2021.acl-long.1"]


def test_an_edited_abstract_loses_its_reading(readings, ingest, folder, home):
    ingest()
    write_collection(folder, "2021.acl", volume_xml(paper_xml(1, abstract("method9"))))
    assert counts(ingest("--no-models", "--format", "json")) == (0, 0, 1)
    assert not contents(home)["2021.acl-long.1"].mechanisms


def test_a_damaged_file_stops_the_ingest_before_it_starts(readings, ingest, home):
    readings.write_bytes(readings.read_bytes()[:-30])
    result = ingest()
    assert (result.returncode, home.exists()) == (1, False)
    assert "is damaged" in result.stderr
    assert "--recompute" in result.stderr


def test_shards_merge_into_the_file_of_one_run(folder, tmp_path, models):
    def make(name, *options):
        arguments = ("-o", tmp_path / name, "--anthology", folder, "--format", "json")
        return json.loads(kgctl("data", "readings", *arguments, *options).stdout)

    shards = [make(f"{number}.npz", "--shard", f"{number}/2") for number in (1, 2)]
    assert [shard["papers"] for shard in shards] == [shard["missing"] for shard in reversed(shards)]
    joined = make("joined.npz", "--merge", tmp_path / "1.npz", "--merge", tmp_path / "2.npz")
    assert (joined["merged"], joined["extracted"], joined["missing"]) == (6, 0, 0)
    assert make("one.npz")["extracted"] == 6
    assert (tmp_path / "joined.npz").read_bytes() == (tmp_path / "one.npz").read_bytes()
    models.version = "newer"
    with pytest.raises(pipeline.InputError, match="is of models pattern"):
        make_readings(tmp_path / "new.npz", anthology=folder, merge=[tmp_path / "1.npz"])
    assert make("one.npz", "--limit", 1)["papers"] == 1


def test_a_stopped_run_carries_on(folder, tmp_path, models):
    path, models.papers_per_chunk = tmp_path / "readings.npz", 2
    first = models.predict
    with mock.patch.object(models, "predict") as predict:
        predict.side_effect = lambda papers: first(papers) if not models.chunks else 1 / 0
        with pytest.raises(ZeroDivisionError):
            make_readings(path, anthology=folder)
    report = make_readings(path, anthology=folder)
    assert (report.kept, report.extracted, report.missing) == (2, 4, 0)


def test_a_home_gives_only_what_its_models_read_of_the_anthology(folder, home, tmp_path, models):
    ingest_anthology(2021, anthology=folder, limit=2, home=home)
    ingest_files(write_jsonl(tmp_path / "private.jsonl", {"abstract": abstract("secrecy")}), home=home)
    corrected = contents(home)["2021.acl-long.1"]
    reject_mechanism(corrected.mechanisms[0].id, home=home)
    report = make_readings(tmp_path / "r.npz", anthology=folder, homes=[home], limit=0)
    assert (report.papers, report.from_homes, report.missing) == (2, 2, 4)
    assert len(read_readings(tmp_path / "r.npz").find(corrected.paper).claims) == 1
    models.version, progress = "newer", Warnings()
    assert not make_readings(
        tmp_path / "n.npz", anthology=folder, homes=[home], limit=0, progress=progress
    ).papers
    assert "holds nothing that models newer read" in progress.messages[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-o", "r.json"], "doesn't end in .npz"),
        (["-o", "other.npz"], "not a file of readings"),
        (["-o", "r.npz", "--shard", "3/2"], "not a shard"),
        (["-o", "r.npz", "--from-home", "absent"], "holds no store"),
    ],
)
def test_bad_arguments_are_named_and_nothing_is_written(folder, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "other.npz").write_text("mine")
    assert message in kgctl("data", "readings", "--anthology", folder, *options).stderr
    assert [path.read_text() for path in tmp_path.glob("*.*")] == ["mine"]
