"""Exports name their links, their conditions and how much of an answer they hold."""

import csv
import io
from dataclasses import fields, replace
from xml.etree import ElementTree

import networkx
import pytest

from kg.records import Outcome
from kgctl.jobs.corrections import show_paper
from kgctl.jobs.export import export_text
from queries.records import Answer, Constraints, Family, Filters, Hit, Query, RelatedPaper
from tests.support import claim, fill_store, prediction

TEXT = "Zorp, a low-rank adaptation scheme, improves F1 over RoBERTa-large on SQuAD v2."
ZORP = claim(
    TEXT,
    "Zorp",
    "F1",
    definition="a low-rank adaptation scheme",
    baseline="RoBERTa-large",
    dataset="SQuAD v2",
)
WITH_SENTENCES = ("markdown", "latex", "graphml")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    level = replace(ZORP, stated_outcome=Outcome.PRESERVED)
    return fill_store(
        tmp_path_factory.mktemp("home"), prediction("a", TEXT, ZORP), prediction("b", TEXT, level)
    )


@pytest.fixture(scope="module")
def answer(home):
    papers = [show_paper(name, home=home) for name in "ab"]
    hits = tuple(
        Hit(mechanism=each.mechanisms[0], paper=each.paper, score=0.5, evidence="") for each in papers
    )
    return Answer(query=Query(question="what helps"), hits=hits, papers=1290)


def rows(**options):
    return list(csv.DictReader(io.StringIO(export_text("csv", **options))))


def test_linked_names_reach_the_tables(home):
    first = rows(home=home)[0]
    links = [first[name] for name in ("definition", "methods", "datasets", "baselines")]
    assert links == ["a low-rank adaptation scheme", "LoRA", "SQuAD", "RoBERTa"]
    assert "| LoRA | SQuAD | RoBERTa |\n" in export_text("markdown", home=home)
    assert "{LoRA; vs. RoBERTa; on SQuAD}" in export_text("latex", home=home)


def test_a_preserved_outcome_is_not_worded_as_a_gain(home):
    assert "| preserves F1 | against RoBERTa-large; on SQuAD v2 |" in export_text("markdown", home=home)


def test_an_answers_graph_has_only_the_methods_above_its_own(home, answer):
    text = export_text("graphml", answer=answer, home=home)
    methods = {data["label"] for _, data in networkx.parse_graphml(text).nodes(data=True) if "broad" in data}
    assert {"LoRA", "Parameter-Efficient Tuning", "RoBERTa"} <= methods and "Pruning" not in methods
    edges = ElementTree.fromstring(text).findall(".//{*}edge")
    assert {edge.get("label") for edge in edges} >= {"POSITIVE", "USES", "COMPARED_WITH", "ON_DATASET"}
    assert all(edge.get("label") == edge.findtext("{*}data[@key='edge_label']") for edge in edges)


def test_parallel_edges_of_one_sign_have_distinct_labels(tmp_path):
    text = "Pruning improves F1."
    fill_store(tmp_path, *(prediction(name, text, claim(text, "Pruning", "F1")) for name in "abc"))
    edges = ElementTree.fromstring(export_text("graphml", home=tmp_path)).findall(".//{*}edge")
    keys = [(edge.get("source"), edge.get("target"), edge.get("label")) for edge in edges]
    assert len(set(keys)) == len(keys) and "POSITIVE 3" in {label for _, _, label in keys}


@pytest.mark.parametrize("format", [*WITH_SENTENCES, "bibtex"])
def test_an_export_says_how_much_it_holds(home, answer, format):
    assert "the best 2 of 1,290 matching papers" in export_text(format, answer=answer, home=home)
    assert "all 2 matching papers" in export_text(format, answer=replace(answer, papers=2), home=home)
    assert "matching papers" not in export_text(format, home=home)


@pytest.mark.parametrize("format", [*WITH_SENTENCES, "bibtex"])
def test_related_papers_are_left_out_and_counted(home, answer, format):
    related = (RelatedPaper(paper=answer.hits[1].paper, evidence=TEXT, score=0.4),)
    text = export_text(format, answer=replace(answer, hits=answer.hits[:1], related=related), home=home)
    assert "Left out: 1 related paper" in text and "Paper a" in text and "Paper b" not in text


def test_a_family_that_is_cut_says_so(home, answer):
    grouped = replace(answer, families=(Family(name="LoRA", papers=23, hits=answer.hits),))
    for format in ("markdown", "latex"):
        text = export_text(format, answer=grouped, home=home)
        assert "LoRA (the best 2 of 23 papers)" in text and "2 of 1,290 matching papers" in text
    first = rows(answer=grouped, home=home)[0]
    assert (first["matching_papers"], first["family_papers"]) == ("1290", "23")


@pytest.mark.parametrize("format", WITH_SENTENCES)
def test_every_filter_and_constraint_is_named(home, answer, format):
    special = {"year": "2019-2021", "min_confidence": 0.75, "has_amount": True}
    filters = {field.name: f"filter{number}x" for number, field in enumerate(fields(Filters))} | special
    constraints = Constraints(keep=("BLEU", "COMET"), without=("Pruning",), at_least="2x")
    query = replace(
        answer.query, task="Parsing", filters=Filters(**filters), constraints=constraints, ignored=("Zulu",)
    )
    query = replace(query, qualifiers=("Hindi", "tweets"))
    text = export_text(format, answer=replace(answer, query=query), home=home)
    named = [str(value) for value in filters.values() if value is not True]
    named += [
        "a stated amount",
        "task: Parsing",
        "about: Hindi, tweets",
        "BLEU, COMET",
        "without: Pruning",
        "at least 2x",
        "for: Zulu",
    ]
    assert [each for each in named if each not in text] == []
