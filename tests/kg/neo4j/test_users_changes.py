"""Imports, corrections and removals reach Neo4j with no sync by hand."""

from kgctl.jobs.corrections import add_mechanism, reject_mechanism, show_paper, undo_correction
from kgctl.jobs.export import export
from kgctl.jobs.graph import run_cypher
from kgctl.jobs.importing import import_graph
from kgctl.jobs.removal import remove_papers
from tests.support import fill_store, prediction

ODD = "x'}) DETACH DELETE n //"


def test_each_change_is_in_the_graph_at_once(graph, home, tmp_path):
    def operations():
        return [row[0] for row in run_cypher("MATCH (o:Operation) RETURN o.name ORDER BY o.name").rows]

    paper = prediction("p", f"Pruning reduces latency, and {ODD} improves recall.", ("Pruning", "latency"))
    export(tmp_path / "lab.jsonl", home=fill_store(tmp_path / "lab", paper))
    import_graph(tmp_path / "lab.jsonl", home=home)
    assert operations() == ["Pruning"]
    reject_mechanism(show_paper("p", home=home).mechanisms[0].id, home=home)
    add_mechanism("p", operation=ODD, effect="recall", direction="positive", home=home)
    assert operations() == [ODD]
    undo_correction(1, home=home)
    assert operations() == ["Pruning", ODD]
    remove_papers(["p"], home=home)
    assert operations() == []
