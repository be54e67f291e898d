"""The graph's nodes and edges. The Neo4j sync and the GraphML export both write exactly these."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from kg.entities import (
    is_broad_method,
    is_the_method,
    method_aliases,
    method_family,
    method_kind,
    method_names,
    method_parents,
)
from kg.hierarchy import Hierarchy
from kg.neo4j.schema import Label, Link
from kg.records import Extraction, Mechanism, Outcome, Paper, text_hash
from kg.serialise import amount_columns
from kg.text.sentences import evidence

Properties = Mapping[str, object]


@dataclass(frozen=True, slots=True)
class Node:
    label: Label
    identity: str  # an id or a name
    properties: Properties


@dataclass(frozen=True, slots=True)
class Edge:
    link: Link
    start: str  # the identities of its ends
    end: str
    properties: Properties = field(default_factory=dict)


def named(label: Label, name: str, **properties: object) -> Node:
    return Node(label, name, {"name": name, **properties})


def _method(name: str) -> Node:
    return named(
        Label.METHOD,
        name,
        aliases=sorted(method_aliases(name)),
        in_hierarchy=True,
        method_kind=method_kind(name).value,
        family=method_family(name),
        broad=is_broad_method(name),
    )


class Vocabulary:
    """The part of the graph that no paper changes: the task hierarchy and the catalogue of methods."""

    def __init__(self, hierarchy: Hierarchy) -> None:
        methods = [_method(name) for name in method_names()]
        kinds = [Edge(Link.KIND_OF, name, each) for name in method_names() for each in method_parents(name)]
        self.version = text_hash(hierarchy.version, repr(methods), repr(kinds))
        self.nodes = methods + [
            named(Label.TASK, name, aliases=sorted(hierarchy.aliases(name)), in_hierarchy=True)
            for name in hierarchy.names
        ]
        self.edges = kinds + [
            Edge(Link.SUBTASK_OF, name, each) for name in hierarchy.names for each in hierarchy.parents(name)
        ]

    def names(self, label: Label) -> list[str]:
        return [node.identity for node in self.nodes if node.label is label]


def outperformed(operation: str, methods: Sequence[str], baselines: Sequence[str]) -> list[tuple[str, str]]:
    """The (method, baseline) pairs for OUTPERFORMS edges. The operation must be the method, not a variant."""
    return [
        (method, baseline)
        for method in methods
        for baseline in baselines
        if method != baseline and is_the_method(operation, method)
    ]


def _mechanism_elements(paper: Paper, mechanism: Mechanism, tasks: Sequence[str]) -> Iterator[Node | Edge]:
    operation = mechanism.operation.text
    spans = {name: getattr(mechanism, name) for name in ("amount", "baseline", "dataset", "definition")}
    yield Node(
        Label.MECHANISM,
        mechanism.id,
        {
            "id": mechanism.id,
            "effect": mechanism.effect.text,
            "direction": mechanism.direction.value,
            "outcome": mechanism.outcome.value,
            "confidence": mechanism.confidence,
            "evidence": evidence(paper.abstract, mechanism),
            **{name: span and span.text for name, span in spans.items()},
            **amount_columns(paper.abstract, mechanism),
        },
    )
    yield Edge(Link.REPORTS, paper.id, mechanism.id)
    for link, names in (
        (Link.OPERATION, [operation]),
        (Link.EFFECT, [mechanism.metric]),
        (Link.FOR_TASK, tasks),
        (Link.USES, mechanism.methods),
        (Link.COMPARED_WITH, mechanism.baselines),
        (Link.ON_DATASET, mechanism.datasets),
    ):
        for name in names:
            yield named(link.end, name)
            yield Edge(link, mechanism.id, name)
    for task in tasks:
        yield Edge(Link.EVALUATED_BY, task, mechanism.metric)
    source = {"paper": paper.id, "mechanism": mechanism.id}
    yield Edge(Link[mechanism.direction.name], operation, mechanism.metric, source)
    if mechanism.outcome is Outcome.BETTER:
        for method, baseline in outperformed(operation, mechanism.methods, mechanism.baselines):
            yield Edge(Link.OUTPERFORMS, method, baseline, source)


def paper_elements(extraction: Extraction, collections: Sequence[str]) -> Iterator[Node | Edge]:
    """A paper's nodes and edges, each edge after its ends. Shared nodes and EVALUATED_BY edges repeat."""
    paper = extraction.paper
    tasks = [task.name for task in extraction.tasks]
    record = {
        name: getattr(paper, name) for name in ("id", "title", "year", "url", "authors", "venues", "source")
    }
    yield Node(Label.PAPER, paper.id, record | {"tasks": tasks, "collections": collections})
    for task in tasks:
        yield named(Label.TASK, task)
        yield Edge(Link.ADDRESSES, paper.id, task)
    for mechanism in extraction.mechanisms:
        yield from _mechanism_elements(paper, mechanism, tasks)
