import random

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from benchmarks.synthetic import build_store
from kg.entities import method_descendants, method_names
from kg.hierarchy import load_hierarchy
from kg.neo4j.answer_query import answer_cypher, literal
from kg.records import Direction, Outcome
from kg.store.extractions import all_extractions
from kgctl.jobs.ask import ask
from kgctl.jobs.graph import run_cypher, sync_neo4j
from kgctl.jobs.home import open_store
from tests.kg.neo4j.graphs import MT, QA
from tests.support import fill_store, kgctl, prediction


def mechanisms_found(query):
    result = run_cypher(query, limit=None)
    return sorted(row[result.columns.index("mechanism")] for row in result.rows)


@pytest.fixture
def claims(graph, home, monkeypatch):
    """A synced synthetic store with a collection, as (extraction, mechanism) pairs."""
    monkeypatch.setattr("kgctl.jobs.graph.load_hierarchy", load_hierarchy)
    monkeypatch.setattr("kg.neo4j.elements.method_names", method_names)
    with open_store(build_store(home, 300)) as store:
        store.db.execute("INSERT INTO paper_collections SELECT id, 'even' FROM papers WHERE year % 2 = 0")
        extractions = list(all_extractions(store))
    sync_neo4j(home=home)
    return [(extraction, mechanism) for extraction in extractions for mechanism in extraction.mechanisms]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=20)
@given(st.lists(st.text(st.sampled_from("\\'\"`u027$/*\n") | st.characters(codec="utf-8")), max_size=5))
@example(["\\u0027", "\\\\u0027", "\\", "\\\x00", "') DETACH DELETE m //", "\U000e0001\x1b\u202e"])
def test_literals_come_back_unchanged_and_are_safe_to_print(graph, texts):
    assert literal(texts).isprintable()
    assert graph.value(f"RETURN {literal(texts)}") == texts


def test_cypher_and_the_store_agree_on_every_slot(claims):
    ids = [m.id for _, m in claims[::2]]
    augmenting = {"Data Augmentation", *method_descendants("Data Augmentation")}
    slots = [
        ("method", "Data Augmentation", lambda e, m: augmenting.intersection(m.methods)),
        ("baseline", "Pretrained Encoders", lambda e, m: {"BERT", "RoBERTa"}.intersection(m.baselines)),
        ("metrics", ["BLEU", "accuracy"], lambda e, m: m.metric in ("BLEU", "accuracy")),
        ("tasks", [MT, QA], lambda e, m: any(task.name in (MT, QA) for task in e.tasks)),
        ("mechanism_ids", ids, lambda e, m: m.id in ids),
        ("direction", Direction.POSITIVE, lambda e, m: m.direction == "positive"),
        ("outcome", Outcome.WORSE, lambda e, m: m.outcome == "worse"),
        ("years", (2020, 2024), lambda e, m: 2020 <= e.paper.year <= 2024),
        ("venue", "ACL", lambda e, m: "acl" in e.paper.venues),
        ("min_confidence", 0.7, lambda e, m: m.confidence >= 0.7),
        ("has_amount", True, lambda e, m: m.amount),
        ("collection", "even", lambda e, m: e.paper.year % 2 == 0),
        ("outside_collection", "even", lambda e, m: e.paper.year % 2),
    ]
    rng = random.Random(0)
    for chosen in [*([slot] for slot in slots), *(rng.sample(slots, 3) for _ in range(4))]:
        wanted = sorted(m.id for e, m in claims if all(holds(e, m) for _, _, holds in chosen))
        assert len(chosen) > 1 or 0 < len(wanted) < len(claims)
        assert mechanisms_found(answer_cypher(**{name: value for name, value, _ in chosen})) == wanted


def test_claims_that_name_the_metric_come_before_vaguer_ones(graph, home):
    papers = [
        prediction(
            effect, f"We find that pruning raises {effect}.", ("pruning", effect, "positive", confidence)
        )
        for effect, confidence in [("performance", 0.9), ("quality", 0.8), ("BLEU", 0.6)]
    ]
    sync_neo4j(home=fill_store(home, *papers))
    rows = run_cypher(answer_cypher(metrics=["BLEU", "performance", "quality"])).rows
    assert [row[1] for row in rows] == ["BLEU", "performance", "quality"]


def test_the_printed_query_finds_what_ask_finds(claims, home):
    paper_of = {mechanism.id: extraction.paper.id for extraction, mechanism in claims}
    for question, options in [
        ("how to improve BLEU for machine translation", {}),
        ("how to reduce error rate", {}),
        ("what hurts accuracy", {}),
        (None, {"effect": "performance", "dataset": "GLUE"}),
        (None, {"effect": "F1", "direction": "positive", "year": "2022-"}),
        (None, {"task": "question answering", "collection": "even"}),
    ]:
        hits = ask(question, **options, limit=1000, home=home).hits
        arguments = [f"--{name}={value}" for name, value in options.items()] + (
            [question] if question else []
        )
        found = mechanisms_found(kgctl("ask", *arguments, "--cypher", "--home", home).stdout)
        assert hits and {hit.mechanism.id for hit in hits} <= set(found)
        assert {paper_of[each] for each in found} == {hit.paper.id for hit in hits}
