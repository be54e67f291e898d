"""GraphML, with the nodes and edges that Neo4j gets, for Gephi, Cytoscape, yEd and NetworkX."""

from typing import TextIO
from xml.sax.saxutils import escape

from kg.attribution import attribution
from kg.hierarchy import load_hierarchy
from kg.records import Extraction, Mechanism, text_hash
from kg.serialise import AMOUNT_COLUMNS
from kg.text.sentences import evidence
from queries.exports.selection import Selection, amount_cells, one_line, words_of

_NODE_TEXTS = "kind label paper url credit direction outcome evidence amount baseline dataset"
_NODE_NUMBERS = {"year": "int", "confidence": "double", "amount_value": "double"}
_KEYS = {
    "node": dict.fromkeys((*_NODE_TEXTS.split(), *AMOUNT_COLUMNS), "string") | _NODE_NUMBERS,
    "edge": dict.fromkeys(("relation", "paper", "mechanism"), "string"),
}


class _Graph:
    """Writes as it goes, and remembers only which nodes and edges it has written."""

    def __init__(self, out: TextIO) -> None:
        self._out = out
        self._written: set[str] = set()
        self._hierarchy = load_hierarchy()

    def _element(self, tag: str, name: str, ends: str, values: dict[str, object]) -> None:
        if name not in self._written:
            self._written.add(name)
            data = "".join(
                f'<data key="{tag}_{key}">{escape(one_line(str(value)))}</data>'
                for key, value in values.items()
                if value not in (None, "")
            )
            self._out.write(f'<{tag} id="{name}"{ends}>{data}</{tag}>\n')

    def node(self, kind: str, identity: str, label: str, **values: object) -> str:
        name = f"{kind.lower()}-{text_hash(identity)}"
        self._element("node", name, "", {"kind": kind, "label": label, **values})
        return name

    def edge(self, source: str, relation: str, target: str, **values: str) -> None:
        name = f"edge-{text_hash(source, relation, target, *values.values())}"
        self._element("edge", name, f' source="{source}" target="{target}"', {"relation": relation, **values})

    def task(self, name: str) -> str:
        if f"task-{text_hash(name)}" not in self._written:
            child = self.node("Task", name, name)
            for parent in self._hierarchy.parents(name):
                self.edge(child, "SUBTASK_OF", self.task(parent))
        return self.node("Task", name, name)

    def mechanism(self, mechanism: Mechanism, extraction: Extraction, paper_node: str) -> None:
        paper, words = extraction.paper, mechanism.operation.text
        operation = self.node("Operation", " ".join(words.casefold().split()), words)
        effect = self.node("Effect", mechanism.metric, mechanism.metric)
        node = self.node(
            "Mechanism",
            mechanism.id,
            f"{words} → {mechanism.metric}",
            paper=paper.id,
            direction=mechanism.direction,
            outcome=mechanism.outcome,
            confidence=mechanism.confidence,
            evidence=evidence(paper.abstract, mechanism),
            amount=words_of(mechanism.amount),
            baseline=words_of(mechanism.baseline),
            dataset=words_of(mechanism.dataset),
            **amount_cells(paper.abstract, mechanism),
        )
        self.edge(operation, mechanism.direction.upper(), effect, paper=paper.id, mechanism=mechanism.id)
        self.edge(paper_node, "REPORTS", node)
        self.edge(node, "OPERATION", operation)
        self.edge(node, "EFFECT", effect)
        for task in [self.task(each.name) for each in extraction.tasks]:
            self.edge(node, "FOR_TASK", task)
            self.edge(task, "EVALUATED_BY", effect)


def write_graphml(selection: Selection, out: TextIO) -> None:
    out.write(
        '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    )
    for tag, keys in _KEYS.items():
        for key, kind in keys.items():
            out.write(f'<key id="{tag}_{key}" for="{tag}" attr.name="{key}" attr.type="{kind}"/>\n')
    out.write('<graph edgedefault="directed">\n')
    graph = _Graph(out)
    for entry in selection.with_mechanisms():
        paper = entry.extraction.paper
        values = {"paper": paper.id, "year": paper.year, "url": paper.url, "credit": attribution([paper])}
        node = graph.node("Paper", paper.id, paper.title or paper.id, **values)
        for mechanism in entry.extraction.mechanisms:
            graph.mechanism(mechanism, entry.extraction, node)
    out.write("</graph>\n</graphml>\n")
