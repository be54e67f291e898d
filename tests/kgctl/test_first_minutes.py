"""What a newcomer does first, with the shipped weights."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import kgctl as api
from extractors.pipeline import Extractors
from kg.store.extractions import save_predictions
from kgctl.jobs.demo import EXAMPLES
from kgctl.jobs.home import open_store
from tests.support import fill_store, kgctl, prediction

ROOT = Path(__file__).parents[2]
XML = """<collection id="2021.invented"><volume id="1"><meta><year>2021</year></meta>
<paper id="1"><title>Lexicon Dropout for Neural Machine Translation</title>
<abstract>We propose lexicon dropout, a regulariser for neural machine translation.
On WMT14, our method improves <fixed-case>BLEU</fixed-case> by <tex-math>1.4</tex-math> points.</abstract>
</paper>
<paper id="2"><title>A Corpus of Harbour Radio</title>
<abstract>We describe a corpus of messages between ships, and discuss what makes it hard.</abstract></paper>
</volume></collection>"""


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    home = tmp_path_factory.mktemp("demo")
    return home, kgctl("demo", "--home", home)


def test_from_anthology_xml_to_an_answer_with_its_evidence(tmp_path, home):
    (tmp_path / "2021.invented.xml").write_text(XML)
    assert kgctl("ingest", "--year", 2021, "--anthology", tmp_path, "--home", home).returncode == 0

    asked = kgctl("ask", "how to improve BLEU for machine translation", "--format", "json", "--home", home)

    answer = json.loads(asked.stdout)
    assert (answer["query"]["effect"], answer["query"]["task"]) == ("BLEU", "Machine Translation")
    [hit] = answer["hits"]
    assert (hit["operation"]["text"], hit["metric"], hit["outcome"]) == ("lexicon dropout", "BLEU", "better")
    assert hit["evidence"].endswith("On WMT14, our method improves BLEU by 1.4 points.")
    assert hit["paper"]["url"].startswith("https://aclanthology.org/2021.invented-1.1")
    counts = json.loads(kgctl("stats", "--format", "json", "--home", home).stdout)
    assert (counts["papers"], counts["papers_with_mechanisms"], counts["mechanisms"]) == (2, 1, 1)


def test_the_demo_answers_from_invented_papers_and_names_the_next_step(demo):
    _, result = demo
    assert result.returncode == 0, result.stderr
    assert " ".join(result.stdout.split()).count("(invented example)") == 3
    assert "kgctl ingest --all --no-models" in result.stdout
    assert api.stats().papers == 0  # the user's own home


def test_the_question_that_the_demo_suggests_has_an_answer(demo):
    hits = api.ask("how do I make NER faster", home=demo[0]).hits
    assert {hit.paper.id for hit in hits} == {"invented-11", "invented-13"}


def test_the_demo_keeps_out_of_a_home_with_real_papers(home):
    fill_store(home, prediction("real", "Pruning reduces latency."))
    assert "holds real papers" in kgctl("demo", "--home", home).stderr
    assert api.stats(home=home).papers == 1


def test_explain_shows_the_deciding_words_and_the_queries(demo):
    explained = api.explain("invented-21", samples=100, home=demo[0])
    assert "perplexity" in [word for word, weight in explained.words[:3] if weight > 0]
    text = kgctl("explain", "invented-21", "--samples", 20, "--home", demo[0]).stdout
    assert "[perplexity] Which operations reduce it?  topic gate" in text
    assert "no paper 'absent'" in kgctl("explain", "absent", "--home", demo[0]).stderr


def test_doctor_names_each_fault_with_its_fix(home):
    healthy = kgctl("doctor", "--home", home)
    assert healthy.returncode == 0
    assert re.findall(r"^ok +(\w+)", healthy.stdout, re.M) == ["device", "models", "faiss", "store", "neo4j"]
    assert not home.exists()

    home.mkdir()
    (home / "store.sqlite").write_text("not a database, though long enough to have a header" * 9)
    broken = kgctl("doctor", "--home", home, "--device", "cuda:99", "--format", "json")
    assert broken.returncode == 1
    faults = {check["name"]: check["fix"] for check in json.loads(broken.stdout) if not check["ok"]}
    assert faults.keys() == {"device", "store"}
    assert faults["device"] == "Use --device cpu."


def test_doctor_counts_the_papers_that_other_models_read(home):
    def fix():
        return next(check.fix for check in api.doctor(home=home) if check.name == "store")

    old, new = (prediction(name, f"Abstract {name}.") for name in "ab")
    with open_store(fill_store(home, old, new)) as store:
        assert fix().startswith("Other models than these read 2 papers")
        save_predictions(store, [new], f"{Extractors().version}+precomputed")
        assert fix().startswith("Other models than these read 1 paper:")
        save_predictions(store, [old], Extractors().version)
    assert fix() is None


def test_help_imports_nothing_heavy():
    probe = (
        "import sys, kgctl.cli; print(*{'torch', 'numpy', 'neo4j', 'requests', 'lxml'} & set(sys.modules))"
    )
    assert (
        subprocess.run([sys.executable, "-c", probe], capture_output=True, check=True).stdout.strip() == b""
    )


def test_the_python_page_names_the_whole_interface_and_its_example_runs(tmp_path, monkeypatch, capsys):
    page = (ROOT / "docs" / "python.md").read_text()
    assert [name for name in api.__all__ if f"`{name}`" not in page or not getattr(api, name)] == []
    monkeypatch.chdir(tmp_path)
    Path("library.jsonl").write_text(EXAMPLES.read_text().splitlines()[0])
    exec(re.search(r"```python\n(.*?)```", page, re.S)[1])
    assert capsys.readouterr().out.startswith("round-trip filtering\n")


@pytest.mark.parametrize("command", ["neo4j kit", "eval detection", "train ape prefix", "stats"])
def test_every_command_takes_a_home(command, home):
    result = kgctl(*command.split(), "--home", home, "--help")
    assert (result.returncode, result.stderr) == (0, "")
