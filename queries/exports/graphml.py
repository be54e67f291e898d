"""GraphML, with the nodes and edges that Neo4j gets, for Gephi, Cytoscape, yEd and NetworkX."""

from collections import Counter, defaultdict
from typing import TextIO
from xml.sax.saxutils import escape

from kg.attribution import attribution
from kg.hierarchy import load_hierarchy
from kg.neo4j.elements import Edge, Node, Properties, Vocabulary, paper_elements
from kg.neo4j.schema import Label
from kg.records import Extraction, text_hash
from kg.serialise import AMOUNT_COLUMNS
from kg.store.lookup import collections_of
from queries.exports.selection import Selection, joined, one_line

_NODE_TEXTS = (
    *("kind", "label", "paper", "url", "credit", "authors", "venues", "source", "tasks", "collections"),
    *(
        "mechanism",
        "effect",
        "direction",
        "outcome",
        "evidence",
        "amount",
        "baseline",
        "dataset",
        "definition",
    ),
    *AMOUNT_COLUMNS,
    *("aliases", "method_kind", "family"),
)
_KEYS = {
    "graph": {"description": "string"},
    "node": dict.fromkeys(_NODE_TEXTS, "string")
    | {"year": "int", "confidence": "double", "amount_value": "double"}
    | {"in_hierarchy": "boolean", "broad": "boolean"},
    "edge": dict.fromkeys(("relation", "label", "paper", "mechanism"), "string"),
}


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | tuple):
        return joined(value)
    return "" if value is None else str(value)


def _data(tag: str, values: Properties) -> str:
    texts = ((key, one_line(_text(value))) for key, value in values.items())
    return "".join(f'<data key="{tag}_{key}">{escape(text)}</data>' for key, text in texts if text)


def _node_id(label: Label, identity: str) -> str:
    return f"{label.lower()}-{text_hash(identity)}"


def _shown(extraction: Extraction) -> dict[tuple[Label, str], Properties]:
    """Extra node properties for viewers: a label, and ids under names that Gephi doesn't reserve."""
    paper = extraction.paper
    return {
        (Label.PAPER, paper.id): {
            "label": paper.title or paper.id,
            "paper": paper.id,
            "credit": attribution([paper]),
        }
    } | {
        (Label.MECHANISM, each.id): {
            "label": f"{each.operation.text} → {each.metric}",
            "paper": paper.id,
            "mechanism": each.id,
        }
        for each in extraction.mechanisms
    }


class _Graph:
    """Writes as it goes, and remembers only the ids that it has written."""

    def __init__(self, out: TextIO, vocabulary: Vocabulary) -> None:
        self._out = out
        self._written: set[str] = set()
        self._parallel: Counter[str] = Counter()
        self._listed = {(node.label, node.identity): node for node in vocabulary.nodes}
        self._upward: dict[tuple[Label, str], list[Edge]] = defaultdict(list)
        for edge in vocabulary.edges:
            self._upward[edge.link.start, edge.start].append(edge)

    def node(self, node: Node, shown: Properties | None = None) -> None:
        """Write a node once, with the ancestors of a task or method."""
        key = node.label, node.identity
        if (name := _node_id(*key)) in self._written:
            return
        self._written.add(name)
        properties = self._listed.get(key, node).properties
        values = {each: value for each, value in properties.items() if each in _KEYS["node"]}
        data = _data("node", {"kind": node.label, "label": node.identity, **values, **(shown or {})})
        self._out.write(f'<node id="{name}">{data}</node>\n')
        for edge in self._upward.get(key, ()):
            self.node(self._listed[edge.link.end, edge.end])
            self.edge(edge)

    def edge(self, edge: Edge) -> None:
        source, target = _node_id(edge.link.start, edge.start), _node_id(edge.link.end, edge.end)
        relation = edge.link.name
        name = f"edge-{text_hash(source, relation, target, *map(str, edge.properties.values()))}"
        if name not in self._written:
            self._written.add(name)
            # Gephi merges parallel edges unless their `label` attributes differ.
            ends = text_hash(source, relation, target)
            self._parallel[ends] += 1
            label = relation if self._parallel[ends] == 1 else f"{relation} {self._parallel[ends]}"
            data = _data("edge", {"relation": relation, "label": label, **edge.properties})
            self._out.write(
                f'<edge id="{name}" source="{source}" target="{target}" label="{label}">{data}</edge>\n'
            )


def write_graphml(selection: Selection, out: TextIO) -> None:
    out.write(
        '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    )
    for tag, keys in _KEYS.items():
        for key, kind in keys.items():
            out.write(f'<key id="{tag}_{key}" for="{tag}" attr.name="{key}" attr.type="{kind}"/>\n')
    description = " ".join((f"“{selection.title}”.", *selection.scope))
    out.write(f'<graph edgedefault="directed">{_data("graph", {"description": description})}\n')
    vocabulary = Vocabulary(load_hierarchy())
    graph = _Graph(out, vocabulary)
    for entry in selection.entries():
        extraction = entry.extraction
        shown = _shown(extraction)
        for each in paper_elements(extraction, collections_of(selection.store, extraction.paper.id)):
            if isinstance(each, Node):
                graph.node(each, shown.get((each.label, each.identity)))
            else:
                graph.edge(each)
    if selection.answer is None:
        for node in vocabulary.nodes:
            graph.node(node)
    out.write("</graph>\n</graphml>\n")
