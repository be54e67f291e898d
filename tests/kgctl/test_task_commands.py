import gzip
import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from kg.hierarchy import Hierarchy, Task
from tests.support import kgctl

TOPICS = {
    "Machine Translation": "We translate German sentences into English and gain BLEU",
    "NER": "We tag people and places in news with a CRF",
    "Text Summarization": "We shorten long articles and gain ROUGE",
}
DUMPS = ("jul-28-evaluation-tables.json.gz", "jul-29-papers-with-abstracts.json.gz")


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def labelled(count):
    return [
        {
            "id": f"{task} {n}",
            "title": f"Study {n} of {len(text)}",
            "abstract": f"Run {n}. {text}.",
            "tasks": [task],
        }
        for task, text in TOPICS.items()
        for n in range(count)
    ]


@pytest.fixture
def archive(tmp_path):
    (served := tmp_path / "served").mkdir()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield served, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_dumps_are_fetched_once_and_give_a_hierarchy(archive, tmp_path):
    served, url = archive
    tables = [{"task": "Poetry", "subtasks": [{"task": "Limericks"}, {"task": "16k"}]}]
    for name in DUMPS:
        (served / name).write_bytes(gzip.compress(json.dumps(tables).encode()))
    assert kgctl("data", "pwc", tmp_path / "pwc", "--archive", url).returncode == 0
    for name in DUMPS:
        (served / name).unlink()
    assert "there already" in kgctl("data", "pwc", tmp_path / "pwc", "--archive", url).stderr

    output = tmp_path / "hierarchy.jsonl"
    built = kgctl("data", "hierarchy", tmp_path / "pwc" / DUMPS[0], "--output", output, "--format", "json")
    assert json.loads(built.stdout)["junk"] == 1
    assert Hierarchy.from_jsonl(output.read_text()).children("Poetry") == ("Limericks",)


@pytest.mark.parametrize(
    ("page", "complaint"), [(None, "answered 404"), ("<html>Sign in</html>", "not a gzip file")]
)
def test_a_wrong_archive_leaves_no_file(archive, tmp_path, page, complaint):
    served, url = archive
    if page:
        (served / DUMPS[0]).write_text(page)
    result = kgctl("data", "pwc", tmp_path / "pwc", "--archive", url)
    assert (result.returncode, complaint in result.stderr) == (1, True)
    assert not list(tmp_path.glob("pwc/*"))


def test_training_on_ones_own_labels_resumes_to_the_same_weights(tmp_path, monkeypatch):
    small = Hierarchy([Task("Machine Translation"), Task("Tagging", ("NER",)), Task("Text Summarization")])
    monkeypatch.setattr("kgctl.jobs.training.task_model.load_hierarchy", lambda: small)
    labels = write_lines(
        tmp_path / "labels.jsonl", [*labelled(12), {"abstract": "Odd.", "tasks": ["Knitting"]}]
    )
    (exclude := tmp_path / "exclude.txt").write_text("NER 0\n")
    command = ("train", "tasks", "--labels", labels, "--exclude", exclude, "--output", tmp_path / "out")

    first = kgctl(*command)
    assert "Training on 35 papers" in first.stderr
    assert "left out: Knitting" in first.stderr
    weights = (tmp_path / "out" / "tasks.safetensors").read_bytes()
    assert "Resuming" in kgctl(*command).stderr
    assert (tmp_path / "out" / "tasks.safetensors").read_bytes() == weights

    write_lines(tmp_path / "test.jsonl", labelled(1))
    options = (
        "--data",
        tmp_path,
        "--split",
        "test",
        "--models",
        tmp_path / "out",
        "--errors",
        "--format",
        "json",
    )
    report = json.loads(kgctl("eval", "tasks", *options).stdout)
    # Scoring is on exact names, so the label NER does not match its task.
    assert (report["abstracts"], report["scores"][0]["value"]) == (3, 66.7)
    assert [(each["paper"], each["kind"]) for each in report["mistakes"]] == [
        ("NER 0", "missed"),
        ("NER 0", "spurious"),
    ]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("train tasks --output out", "Training needs 20 papers"),
        ("train tasks --output out --data .", "holds no Papers With Code papers"),
        (
            "train tasks --output out --labels bad.jsonl",
            "bad.jsonl, line 1 can't be used: its tasks are not a list",
        ),
        ("eval tasks --data absent", "There is no folder absent"),
        ("eval tasks", "no paper with a task label"),
        ("data hierarchy absent.json", "Can't read absent.json"),
        ("data hierarchy bad.jsonl --output bad.jsonl", "would overwrite its source"),
    ],
)
def test_bad_input_is_explained(tmp_path, monkeypatch, arguments, complaint):
    monkeypatch.chdir(tmp_path)
    write_lines(tmp_path / "bad.jsonl", [{"abstract": "Text.", "tasks": "NER"}])
    result = kgctl(*arguments.split())
    assert result.returncode == 1
    assert complaint in result.stderr
