"""The layout version, and the upgrade from a released layout."""

import json
import shutil
from pathlib import Path

import pytest

from kg.neo4j.batch import Batch
from kg.neo4j.elements import Vocabulary, paper_elements
from kg.neo4j.schema import INDEXES, LAYOUT_VERSION, Link
from kg.records import Direction, Extraction, Mechanism, Outcome, Paper, TaskScore, text_hash
from kgctl.jobs.graph import neo4j_status, sync_neo4j
from tests.kg.neo4j.graphs import HIERARCHY, MT
from tests.promises.record import RELEASES
from tests.support import span

# When this test fails, raise LAYOUT_VERSION and add its digest. A released version's digest never changes.
DIGESTS = {3: "7841747b5b0c8847"}
# What release 0.1.0 wrote to Neo4j for its recorded home, with the tests' small hierarchy.
RELEASED_GRAPH = Path(__file__).with_name("graph-0.1.0.json")


def sample():
    """Built without the naming rules, which have a version of their own."""
    text = "LoRA, a small update, raises BLEU by 2 points over BERT on WMT14."
    words = {"operation": "LoRA", "definition": "a small update", "trigger": "raises", "effect": "BLEU"}
    words |= {"amount": "2 points", "baseline": "BERT", "dataset": "WMT14"}
    mechanisms = tuple(
        Mechanism(
            **{name: span(text, each) for name, each in words.items()},
            id=direction.value,
            direction=direction,
            outcome=outcome,
            metric="BLEU",
            methods=("LoRA",),
            baselines=("BERT",),
            datasets=("WMT14",),
        )
        for direction, outcome in zip(
            Direction, (Outcome.BETTER, Outcome.WORSE, Outcome.PRESERVED), strict=True
        )
    )
    paper = Paper(id="p", abstract=text, title="T", year=2021, url="u", authors=("A, B",), venues=("acl",))
    return Extraction(paper, (TaskScore(MT, 0.9),), mechanisms)


def test_the_layout_version_is_raised_with_the_layout(monkeypatch):
    monkeypatch.setattr("kg.neo4j.elements.method_names", tuple)  # a new catalogue is noticed without it
    vocabulary = Vocabulary(HIERARCHY)
    batch = Batch([*paper_elements(sample(), ["thesis"]), *vocabulary.nodes, *vocabulary.edges])
    links = {link.match_ours: rows for link, rows in batch.links.items()}
    written = json.dumps([batch.nodes, links, sorted(batch.task_effect_pairs)], sort_keys=True)
    assert {link for link in Link if not batch.links[link]} == {Link.EVALUATED_BY, Link.KIND_OF}
    assert text_hash(written) == DIGESTS.get(LAYOUT_VERSION)


@pytest.fixture
def released_graph(graph):
    """With a user's constraint on a property that the upgrade wants to index."""
    for label, name in INDEXES:
        graph.run(f"DROP INDEX kgctl_{label.lower()}_by_{name} IF EXISTS")
    for name in ("kgctl_method", "kgctl_dataset"):
        graph.run(f"DROP CONSTRAINT {name} IF EXISTS")
    released = json.loads(RELEASED_GRAPH.read_text(encoding="utf-8"))
    graph.run("UNWIND $rows AS row CREATE (n:$(row[0])) SET n = row[1]", rows=released["nodes"])
    graph.run(
        "UNWIND $rows AS row MATCH (a {kgctl_key: row[0]}), (b {kgctl_key: row[2]})"
        " CREATE (a)-[r:$(row[1])]->(b) SET r = row[3]",
        rows=released["relationships"],
    )
    graph.run("CREATE CONSTRAINT mine FOR (n:Dataset) REQUIRE n.name IS UNIQUE")
    yield
    graph.run("DROP CONSTRAINT mine")


def test_a_released_graph_is_upgraded_and_keeps_what_users_attached(graph, released_graph, tmp_path):
    home = shutil.copytree(RELEASES / "0.1.0" / "home", tmp_path / "released")
    # Types and labels that the released layout left to users.
    graph.run(
        "MATCH (p:Paper {id: 'invented-01'})-[:REPORTS]->(m)-[:OPERATION]->(o), (t:Task {name: $task})"
        " WITH * LIMIT 1 SET p.stars = 5, m.checked = true"
        " CREATE (p)-[:ADDRESSES {mine: true}]->(t), (p)-[:USES {mine: true}]->(m),"
        " (m)-[:USES {mine: true}]->(:Method {name: 'BERT', mine: true})-[:KIND_OF {mine: true}]->(o),"
        " (m)-[:ON_DATASET {mine: true}]->(:Dataset {name: 'Our Corpus', mine: true})",
        task=MT,
    )

    def attached():
        return graph.run(
            "MATCH (a)-[r {mine: true}]->(b) RETURN elementId(r) AS id, elementId(a), labels(a), a.stars,"
            " a.checked, elementId(b), labels(b) ORDER BY id"
        )

    before = attached()
    assert len(before) == 5
    assert "another version" in neo4j_status(home=home).detail
    assert "another version" in sync_neo4j(home=home).rebuilt_because
    graph.assert_equals_store(home)
    assert graph.value("MATCH (:Mechanism)-[r:USES]->(:Method) WHERE r.mine IS NULL RETURN count(r)")
    assert attached() == before
    assert neo4j_status(home=home).state == "in sync"
