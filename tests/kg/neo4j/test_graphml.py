from collections import Counter

import networkx

from kgctl.jobs.export import export_text
from kgctl.jobs.graph import sync_neo4j
from queries.exports.selection import joined
from tests.kg.neo4j.graphs import COMPARISONS, HIERARCHY, PAPERS
from tests.support import fill_store, prediction

# GraphML's names for Neo4j's properties.
RENAMED = {"Paper": {"id": "paper", "title": "label"}, "Mechanism": {"id": "mechanism"}}
ONLY_IN_GRAPHML = {"Mechanism": ("label", "paper")}


def as_in_graphml(label, properties):
    names = RENAMED.get(label, {"name": "label"})
    values = {
        names.get(name, name): joined(value) if isinstance(value, list) else value
        for name, value in properties.items()
        if name != "kgctl_key" and value != []
    }
    return frozenset({"kind": label, **values}.items())


def test_graphml_and_neo4j_hold_the_same_graph(graph, home, monkeypatch):
    monkeypatch.setattr("queries.exports.graphml.load_hierarchy", lambda: HIERARCHY)
    capital = prediction("capital", "Pruning raises BLEU.", ("Pruning", "BLEU"), tasks=["Unlisted Task"])
    sync_neo4j(home=fill_store(home, *PAPERS, *COMPARISONS, capital))
    in_neo4j = {
        key: as_in_graphml(label, properties)
        for key, [label], properties in graph.run(
            "MATCH (n) WHERE NOT n:KgctlSync RETURN n.kgctl_key, labels(n), properties(n)"
        )
    }
    exported = networkx.parse_graphml(export_text("graphml", home=home), force_multigraph=True)
    in_graphml = {
        key: frozenset(each for each in data.items() if each[0] not in ONLY_IN_GRAPHML.get(data["kind"], ()))
        for key, data in exported.nodes(data=True)
    }
    assert Counter(in_graphml.values()) == Counter(in_neo4j.values())
    relationships = graph.run(
        "MATCH (a)-[r]->(b) RETURN a.kgctl_key, b.kgctl_key, type(r), r.paper, r.mechanism"
    )
    assert Counter(
        (in_graphml[start], in_graphml[end], data["relation"], data.get("paper"), data.get("mechanism"))
        for start, end, data in exported.edges(data=True)
    ) == Counter((in_neo4j[start], in_neo4j[end], *rest) for start, end, *rest in relationships)
