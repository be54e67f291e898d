import csv
import io
import json
from dataclasses import replace

import networkx
import pytest

import kgctl as api
from kg.vectors import pack_vector
from queries.index.embedding import embed
from tests.asking import MT
from tests.support import claim, fill_store, kgctl, prediction

QUESTION = "how to improve BLEU for machine translation"
GAIN = {
    "value": 2.1,
    "numbers": [2.1],
    "shape": "single",
    "unit": "points",
    "bound": "up_to",
    "kind": "change",
    "scale": "absolute",
}


def result(paper_id, words, amount, dataset="WMT14"):
    text = f"We find that tagging {words.format(amount)} on {dataset}."
    return prediction(
        paper_id, text, claim(text, "tagging", "BLEU", amount=amount, dataset=dataset), tasks=[MT]
    )


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    return fill_store(
        tmp_path_factory.mktemp("amounts"),
        result("gain", "improves BLEU by {}", "up to 2.1 points"),
        result("score", "wins, and reaches {} BLEU", "30.7"),
        result("vague", "improves BLEU by {}", "a wide margin"),
        prediction("silent", "We find that tagging improves BLEU.", ("tagging", "BLEU"), tasks=[MT]),
    )


def ask(home, *options):
    return kgctl("ask", QUESTION, *options, "--home", home, env={"COLUMNS": "200"}).stdout


def test_the_terminal_and_tables_tell_a_gain_from_a_score(graph):
    text, table = ask(graph), api.export_text("markdown", home=graph)
    for words in ("by up to 2.1 points", "reaching 30.7"):
        assert f"improves BLEU {words} on WMT14 [better]" in text
        assert f"| {words}; on WMT14 |" in table
    assert "improves BLEU (a wide margin) on" in text
    assert "| a wide margin; on WMT14 |" in table


@pytest.mark.parametrize("option", ["--with-amount", "--has-amount"])
def test_the_filter_keeps_stated_amounts_whether_or_not_they_parse(graph, option):
    hits = {hit["paper"]["id"]: hit for hit in json.loads(ask(graph, option, "--format", "json"))["hits"]}
    assert hits.keys() == {"gain", "score", "vague"}
    assert (hits["gain"]["amount"]["text"], hits["gain"]["parsed_amount"]) == ("up to 2.1 points", GAIN)
    assert hits["vague"]["parsed_amount"] is None
    assert "m.amount IS NOT NULL" in ask(graph, option, "--cypher")


def test_exports_and_python_have_the_parsed_fields(graph):
    line = json.loads(api.export_text("jsonl", home=graph).splitlines()[0])
    assert line["mechanisms"][0]["parsed_amount"] == GAIN
    flat = {f"amount_{key}": value for key, value in GAIN.items()} | {"amount_numbers": "2.1"}
    rows = {row["paper_id"]: row for row in csv.DictReader(io.StringIO(api.export_text("csv", home=graph)))}
    assert {key: rows["gain"][key] for key in flat} == flat | {"amount_value": "2.1"}
    assert {rows["silent"][key] for key in flat} == {""}
    nodes = networkx.parse_graphml(api.export_text("graphml", home=graph)).nodes.values()
    assert sum(node.items() >= flat.items() for node in nodes) == 1
    found = api.show_paper("score", home=graph)
    assert api.read_amount(found.paper.abstract, found.mechanisms[0]).kind is api.AmountKind.SCORE


def test_the_size_of_a_gain_never_ranks_one_dataset_against_another(tmp_path):
    def ranking(name, *amounts):
        papers = [
            result(dataset, "improves BLEU by {}", amount, dataset)
            for dataset, amount in zip(("Europarl", "FLORES", "IWSLT"), amounts, strict=True)
        ]
        # Any word moves an embedding a little, and so would these numbers.
        papers = [replace(each, vector=pack_vector(embed([QUESTION])[0])) for each in papers]
        answer = api.ask(QUESTION, has_amount=True, home=fill_store(tmp_path / name, *papers))
        return [(hit.paper.id, hit.score) for hit in answer.hits]

    rising = ranking("rising", "0.1 points", "5 points", "40 points")
    assert rising == ranking("falling", "40 points", "5 points", "0.1 points")
    assert len(rising) == 3 and len({score for _, score in rising}) == 1
