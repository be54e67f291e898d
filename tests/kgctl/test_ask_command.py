import json
import subprocess
import sys

import pytest

from tests.asking import MT, fill_graph, paper
from tests.support import fill_store, kgctl

BLEU = "how to improve BLEU for machine translation"


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    return fill_graph(tmp_path_factory.mktemp("graph"))


def run(home, *arguments):
    result = kgctl(*arguments, "--home", home, env={"COLUMNS": "200"})
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_text_echoes_the_slots_and_shows_the_claim(graph):
    text = " ".join(run(graph, "ask", *BLEU.split()).split())
    for expected in (
        f"effect: BLEU · direction: better · task: {MT}",
        "authors' claims",
        ". Zephyr: decoder that skips easy tokens",
        "improves BLEU by 1.5 points against a Transformer on WMT14 English-German [better]",
        "Zephyr improves BLEU by 1.5 points",
        "Also: increases memory",
        "Paper coined (ACL 2021) https://papers.example/coined",
        "reports BLEU [no stated change]",
    ):
        assert expected in text
    assert "Semantic Scholar" not in text
    assert "Semantic Scholar" in run(graph, "ask", "reduce hallucination")


def test_json_has_the_published_keys(graph):
    answer = json.loads(run(graph, "ask", BLEU, "--venue", "acl", "--format", "json"))
    assert answer["query"].items() >= {"effect": "BLEU", "direction": "positive", "task": MT}.items()
    (hit,) = answer["hits"]
    spans = {"operation", "effect", "amount", "baseline", "dataset"}
    assert hit.keys() >= {*spans, "id", "direction", "confidence", "metric", "outcome", "score", "evidence"}
    assert hit["tasks"] == [MT]
    assert hit["paper"].keys() >= {"id", "title", "year", "url"}


def test_no_match_is_an_empty_list_with_a_reason_and_a_suggestion(graph):
    assert json.loads(run(graph, "ask", "--effect", "flurbiness", "--format", "json"))["hits"] == []
    text = run(graph, "ask", "--effect", "flurbiness", "--task", MT)
    assert "Unknown effect" in text and f"Try: kgctl ask 'how to improve BLEU for {MT}'" in text


def test_asking_nothing_is_an_error(graph):
    result = kgctl("ask", " ", "--home", graph)
    assert result.returncode == 1 and "Ask a question" in result.stderr


def test_group(graph):
    assert "Data Augmentation (3 papers)" in run(graph, "ask", BLEU, "--group")


def test_cypher(graph):
    text = run(graph, "ask", "--effect", "word error rate", "--year", "2021", "--cypher")
    assert text.startswith("MATCH") and "IN ['WER']" in text and "2021 <= paper.year" in text
    assert "m.id IN [" in run(graph, "ask", "--operation", "distillation", "--cypher")
    empty = kgctl("ask", "--task", "basket weaving", "--cypher", "--home", graph)
    assert (empty.returncode, empty.stdout) == (0, "") and "Unknown task" in empty.stderr
    answer = json.loads(run(graph, "ask", "--task", "basket weaving", "--cypher", "--format", "json"))
    assert (answer["hits"], answer["cypher"]) == ([], None)


@pytest.mark.parametrize(
    ("option", "typed", "condition"),
    [
        (
            "--method",
            "data augmentation",
            "[:USES]->()-[:KIND_OF*0..]->(:Method {name: 'Data Augmentation'})",
        ),
        ("--baseline", "transformer", "[:COMPARED_WITH]->()-[:KIND_OF*0..]->(:Method {name: 'Transformer'})"),
        ("--method", "Zephyr", "m.id IN ["),
    ],
)
def test_cypher_names_a_catalogued_method_and_lists_the_hits_of_any_other(graph, option, typed, condition):
    assert condition in run(graph, "ask", option, typed, "--cypher")


def test_tasks(graph):
    assert run(graph, "tasks").splitlines()[1].split(maxsplit=2) == ["10", "11", MT]
    assert json.loads(run(graph, "tasks", "NER", "--format", "json"))[0]["papers"] == 3


def test_text_from_papers_and_users_stays_text(home):
    markup = "[bold red]x[/] :smile: \x1b[2J"
    fill_store(home, paper("p", f"trick {markup}", "improves", "BLEU", MT, title=markup, url=markup))
    for options in ([], ["--group"]):
        text = run(home, "ask", "--effect", "BLEU", "--task", "MT \x1b", *options)
        assert "\x1b" not in text and text.count("[bold red]x[/] :smile:") >= 3


def test_asking_imports_no_heavy_library(graph):
    run(graph, "ask", BLEU)
    script = (
        "import sys; from kgctl.cli import app; app(sys.argv[1:], standalone_mode=False);"
        "print({'torch', 'transformers', 'scipy', 'neo4j'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, "ask", BLEU, "--home", graph]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "Zephyr" in output and output.endswith("set()\n")
