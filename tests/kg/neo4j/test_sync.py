import json
import random
import shutil

import pytest

from kg.hierarchy import Hierarchy, Task
from kg.neo4j.records import GraphError
from kgctl.jobs.graph import neo4j_status, sync_if_configured, sync_neo4j
from tests.kg.neo4j.graphs import COMPARISONS, MT, OPEN_QA, PAPERS, QA, UMT, Recorder, comparison, remove
from tests.support import fill_store, kgctl, prediction


@pytest.fixture
def synced(graph, home):
    sync_neo4j(home=fill_store(home, *PAPERS))


def test_the_command_makes_the_graph_equal_to_the_store(graph, home):
    fill_store(home, *PAPERS)
    assert neo4j_status(home=home).state == "empty"
    report = json.loads(kgctl("neo4j", "sync", "--home", home, "--format", "json").stdout)
    graph.assert_equals_store(home)
    assert (report["papers_written"], report["mechanisms"], report["rebuilt_because"]) == (4, 5, None)
    assert report["relationships"] == graph.value("MATCH ()-->() RETURN count(*)")
    assert kgctl("neo4j", "status", "--home", home).returncode == 0


def test_an_unchanged_store_writes_nothing(graph, home, synced):
    before = graph.dump()
    assert sync_neo4j(home=home).papers_written == 0
    assert graph.dump() == before


def test_only_reextracted_and_removed_papers_are_written(graph, home, synced):
    fill_store(home, prediction("first", PAPERS[0].paper.abstract, ("distillation", "BLEU"), tasks=[QA]))
    remove(home, "third")
    assert "2" in neo4j_status(home=home).detail
    assert kgctl("neo4j", "status", "--home", home).returncode == 1
    report = sync_neo4j(home=home)
    assert (report.papers_written, report.papers_removed, report.rebuilt_because) == (1, 1, None)
    graph.assert_equals_store(home)


def test_random_histories_need_no_rebuild(graph, home, monkeypatch):
    monkeypatch.setattr("kg.neo4j.sync.PAPERS_AT_ONCE", 3)
    rng = random.Random(1)
    operations, effects = ["pruning", "Pruning", "dropout"], ["BLEU", "WER", "speed"]

    def paper(number):
        tasks = rng.sample([MT, UMT, QA, "Unlisted Task"], rng.randrange(3))
        if rng.random() < 0.5:
            methods = rng.choices(["LoRA", "BERT", "RoBERTa", "Gated LoRA"], k=2)
            dataset, verb = rng.choice(["SQuAD", "GLUE and XSum"]), rng.choice(["improves", "retains"])
            return comparison(f"p{number}", *methods, dataset, verb=verb, tasks=tasks)
        claims = [
            (rng.choice(operations), rng.choice(effects), rng.choice(["positive", "negative", "other"]))
            for _ in range(rng.randrange(4))
        ]
        return prediction(f"p{number}", " ".join(operations + effects), *claims, tasks=tasks)

    for _ in range(12):
        fill_store(home, *map(paper, rng.sample(range(7), 3)))
        remove(home, *(f"p{number}" for number in rng.sample(range(7), 2)))
        assert sync_neo4j(home=home).rebuilt_because is None
        graph.assert_equals_store(home)


@pytest.mark.parametrize(
    "text",
    [
        "long " * 1900 + "span",
        'it\'s `a` "b" \\u0027 $x {y} // MATCH (n) DETACH DELETE n;',
        "ü 中文 😀\x00\n.",
    ],
    ids=["9 kB", "quotes and keywords", "unicode"],
)
def test_text_stays_text(graph, home, text):
    effect = f"the {text} rate"
    fill_store(home, prediction(text, f"{text} lifts {effect}", (text, effect), tasks=[text], title=text))
    sync_neo4j(home=home)
    graph.assert_equals_store(home)
    assert graph.value("MATCH (o:Operation) RETURN o.name") == text


def test_another_stores_graph_is_overwritten_only_when_told(graph, home, synced, tmp_path):
    other = fill_store(tmp_path / "other", PAPERS[1])
    before = graph.dump()
    refused = kgctl("neo4j", "sync", "--home", other)
    assert refused.returncode == 1 and "--replace" in refused.stderr
    progress = Recorder()
    assert sync_if_configured(home=other, progress=progress) is None
    assert "another store" in progress.lines[0]
    assert neo4j_status(home=other).state == "other store"
    assert graph.dump() == before
    assert "Removed: 3" in kgctl("neo4j", "sync", "--replace", "--home", other).stdout
    graph.assert_equals_store(other)


def test_a_graph_that_lost_its_marker_is_not_taken_for_ours(graph, home, synced):
    graph.run("MATCH (marker:KgctlSync) DELETE marker")
    with pytest.raises(GraphError, match="--replace"):
        sync_neo4j(home=home)


def test_a_mistyped_home_does_not_empty_the_graph(graph, home, synced, tmp_path):
    refused = kgctl("neo4j", "sync", "--replace", "--home", tmp_path / "typo")
    assert refused.returncode == 1 and "no store" in refused.stderr
    graph.assert_equals_store(home)


def test_a_wiped_database_is_filled_again(graph, home, synced):
    graph.run("MATCH (n) DETACH DELETE n")
    assert sync_if_configured(home=home).papers_written == 4
    graph.assert_equals_store(home)


@pytest.mark.parametrize("edits_after_restoring", [0, 1, 2])
def test_a_store_restored_from_an_older_copy(graph, home, synced, tmp_path, edits_after_restoring):
    """With one edit, the id, the revision and every count equal those of the lost history."""

    def retitle(paper_id, title):
        fill_store(home, prediction(paper_id, "We survey the field.", title=title))

    backup = shutil.copytree(home, tmp_path / "backup")
    retitle("survey", "Lost")
    sync_neo4j(home=home)
    shutil.rmtree(home)
    backup.rename(home)
    for paper_id in ["survey", "new"][:edits_after_restoring]:
        retitle(paper_id, "Kept")
    assert neo4j_status(home=home).state == "behind"
    assert "another copy" in sync_neo4j(home=home).rebuilt_because
    graph.assert_equals_store(home)


def test_a_new_hierarchy_rewrites_no_paper(graph, home, synced, monkeypatch):
    cyclic = Hierarchy([Task(MT, (), ("Generation",)), Task("Generation", (), (MT,))])
    monkeypatch.setattr("kgctl.jobs.graph.load_hierarchy", lambda: cyclic)
    assert "hierarchy" in neo4j_status(home=home).detail
    assert sync_neo4j(home=home).papers_written == 0
    graph.assert_equals_store(home, cyclic)
    remove(home, "third", "survey")
    assert sync_neo4j(home=home).rebuilt_because is None
    assert not graph.run("MATCH (t:Task) WHERE t.name IN $gone RETURN t", gone=[QA, OPEN_QA])


def test_a_new_catalogue_rewrites_no_paper(graph, home, monkeypatch):
    sync_neo4j(home=fill_store(home, COMPARISONS[1]))
    monkeypatch.setattr("kg.neo4j.elements.method_names", tuple)
    assert "catalogue" in neo4j_status(home=home).detail
    report = sync_neo4j(home=home)
    assert (report.papers_written, report.rebuilt_because) == (0, None)
    assert graph.run("MATCH (n:Method) RETURN n.name ORDER BY n.name") == [["BERT"], ["LoRA"]]


def test_only_a_gain_by_the_method_itself_outperforms(graph, home):
    report = sync_neo4j(home=fill_store(home, *COMPARISONS))
    graph.assert_equals_store(home)
    assert sorted(graph.run("MATCH (a)-[r:OUTPERFORMS]->(b) RETURN a.name, b.name, r.paper")) == [
        ["LoRA", "BERT", "again"],
        ["LoRA", "BERT", "itself"],
        ["LoRA", "RoBERTa", "itself"],
    ]
    level = "MATCH ({id: 'level'})-[:REPORTS]->(m) RETURN m.outcome, m.definition"
    assert graph.run(level) == [["preserved", "a tiny thing"]]
    assert (report.methods, report.datasets) == (graph.value("MATCH (n:Method) RETURN count(n)"), 2)


@pytest.mark.parametrize(
    "damage",
    [
        "MATCH (p:Paper {id: 'first'}) DETACH DELETE p",
        "MATCH ()-[r:NEGATIVE]->() DELETE r",
        "MATCH (t:Task), (e:Effect) MERGE (t)-[:EVALUATED_BY]->(e)",
        "MATCH (d:Dataset) DETACH DELETE d",
        "MATCH ()-[r:ADDRESSES]->() DELETE r",
        "MATCH ()-[r:KIND_OF]->() DELETE r",
        "MATCH (m:Method) MERGE (m)-[:OUTPERFORMS]->(m)",
    ],
)
def test_counts_reveal_damage_and_the_sync_mends_it(graph, home, synced, damage):
    graph.run(damage)
    assert "instead of" in neo4j_status(home=home).detail
    assert "instead of" in sync_neo4j(home=home).rebuilt_because
    graph.assert_equals_store(home)


def test_rebuild_restores_edited_properties(graph, home, synced):
    graph.run("MATCH (m:Mechanism) SET m.amount = 'a lot'")
    assert kgctl("neo4j", "sync", "--rebuild", "--home", home).returncode == 0
    graph.assert_equals_store(home)


@pytest.mark.parametrize("rebuild", [False, True])
def test_users_nodes_may_share_our_labels_and_names(graph, home, rebuild):
    graph.run(
        "CREATE (:Paper {id: 'first', mine: true})-[:REPORTS {mine: true}]->(:Mechanism {mine: true}),"
        " (:Paper {id: 'first', mine: true}), (:Operation {name: 'pruning', mine: true}),"
        " (:Task {name: $task, mine: true})-[:EVALUATED_BY {mine: true}]->"
        "(:Effect {name: 'BLEU', mine: true}),"
        " (:Method {name: 'BERT', mine: true})-[:KIND_OF {mine: true}]->(:Method {mine: true}),"
        " (:Dataset {name: 'WMT14', mine: true})",
        task=MT,
    )
    mine = graph.dump()
    sync_neo4j(home=fill_store(home, *PAPERS))
    graph.assert_equals_store(home)
    remove(home, "first", "second", "third")
    assert bool(sync_neo4j(home=home, rebuild=rebuild).rebuilt_because) == rebuild
    graph.assert_equals_store(home)
    assert [row for row in graph.dump() if row[2].get("mine")] == mine


@pytest.mark.parametrize("rebuild", [False, True])
def test_users_links_outlive_updates_and_removals(graph, home, synced, rebuild):
    graph.run(
        "MATCH (p:Paper {id: 'first'})-[:REPORTS]->(m {effect: 'BLEU'})-[:OPERATION]->(o) SET p.stars = 5"
        " CREATE (note:Task {mine: true})-[:ABOUT {mine: true}]->(p), (m)-[:FOR_TASK {mine: true}]->(note),"
        " (o)-[:TRIED_BY {mine: true}]->(note)"
    )

    def linked_after_sync():
        assert bool(sync_neo4j(home=home, rebuild=rebuild).rebuilt_because) == rebuild
        graph.assert_equals_store(home)
        return graph.value(
            "MATCH ({mine: true})--(n) UNWIND labels(n) AS l WITH l ORDER BY l RETURN collect(l)"
        )

    fill_store(home, PAPERS[0])
    assert linked_after_sync() == ["Mechanism", "Operation", "Paper"]
    remove(home, "first")
    assert linked_after_sync() == ["KgctlRemoved"] * 3
    fill_store(home, PAPERS[0])
    assert linked_after_sync() == ["Mechanism", "Operation", "Paper"]
    assert graph.value("MATCH (p:Paper {id: 'first'}) RETURN p.stars") == 5


def test_a_removed_node_goes_with_the_last_link_to_it(graph, home, synced):
    graph.run("MATCH (p:Paper {id: 'first'}) CREATE (:Note {mine: true})-[:ABOUT]->(p)")
    remove(home, "first")
    assert sync_neo4j(home=home).kept_for_links == 1
    graph.run("MATCH (note:Note) DETACH DELETE note")
    assert sync_neo4j(home=home).kept_for_links == 0
    assert not graph.run("MATCH (n {id: 'first'}) RETURN n")
