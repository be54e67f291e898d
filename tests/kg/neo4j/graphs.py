"""Invented papers, and the graph as the docs describe it, worked out without the sync's code."""

from collections import Counter
from contextlib import contextmanager
from dataclasses import replace

from kg.entities import is_the_method, method_ancestors, method_parents
from kg.hierarchy import Hierarchy, Task
from kg.progress import Progress
from kg.records import Outcome
from kg.store.extractions import all_extractions
from kg.store.papers import remove_papers
from kg.text.sentences import evidence
from kgctl.jobs.home import open_store
from tests.support import claim, prediction

MT, QA = "Machine Translation", "Question Answering"
UMT, OPEN_QA = "Unsupervised Machine Translation", "Open-Domain Question Answering"
HIERARCHY = Hierarchy([Task(MT, ("MT",)), Task(UMT, (), (MT,)), Task(QA), Task(OPEN_QA, (), (QA,))])
PEFT = "Parameter-Efficient Tuning"
METHODS = tuple(sorted({"QLoRA", "BERT", *method_ancestors("QLoRA"), *method_ancestors("BERT")}))

_FIRST = "Contrastive distillation raises BLEU by 2 points over a Transformer on WMT14. It increases latency."
PAPERS = (
    prediction(
        "first",
        _FIRST,
        claim(
            _FIRST,
            "Contrastive distillation",
            "BLEU",
            amount="2 points",
            baseline="a Transformer",
            dataset="WMT14",
            trigger="raises",
        ),
        claim(_FIRST, "Contrastive distillation", "latency", trigger="increases"),
        tasks=[MT],
        title="Smaller Translation Models",
        url="https://example.org/first",
        venues=("acl",),
    ),
    prediction(
        "second", "We find that pruning raises BLEU.", ("pruning", "BLEU", "positive", 0.6), tasks=[UMT]
    ),
    prediction(
        "third",
        "Here pruning reduces latency, at an accuracy of 80.",
        ("pruning", "latency", "negative"),
        ("pruning", "accuracy", "other"),
        tasks=[OPEN_QA, MT],
        year=2019,
    ),
    prediction("survey", "We survey the field.", tasks=[QA], year=None),
)


def comparison(paper_id, operation, baseline, dataset, *, verb="improves", tasks=(QA,), **fields):
    """A paper with one claim about F1, in which a verb other than "improves" has the outcome `preserved`."""
    text = f"{operation}, a tiny thing, {verb} F1 over {baseline} on {dataset}."
    spans = {"baseline": baseline, "dataset": dataset, "trigger": verb, "definition": "a tiny thing"}
    outcome = Outcome.BETTER if verb == "improves" else Outcome.PRESERVED
    stated = replace(claim(text, operation, "F1", **spans), stated_outcome=outcome)
    return prediction(paper_id, text, stated, tasks=tasks, **fields)


COMPARISONS = (
    comparison(
        "itself", "LoRA", "BERT and RoBERTa", "SQuAD and GLUE", tasks=[QA, MT, "Model Compression"], year=2023
    ),
    comparison(
        "again",
        "low-rank adaptation",
        "BERT-base",
        "SQuAD v2",
        tasks=[QA, MT, "Model Compression"],
        year=2022,
    ),
    comparison("variant", "Gated LoRA", "BERT", "GLUE", tasks=[UMT]),
    comparison("level", "QLoRA", "BERT", "SQuAD", verb="retains", tasks=[UMT]),
    comparison("larger", "BERT-large", "BERT-base", "GLUE"),
    comparison("vague", "Zorp", "strong baselines", "SQuAD"),
)


def many_papers(count):
    return [
        prediction(f"p{n}", f"Method {n % 7} raises BLEU.", (f"Method {n % 7}", "BLEU"), tasks=[MT])
        for n in range(count)
    ]


def remove(home, *paper_ids):
    with open_store(home) as store:
        remove_papers(store, paper_ids)


class Recorder(Progress):
    """Keeps warnings and notes, and calls back after each batch of papers."""

    def __init__(self, after_batch=lambda: None):
        self.lines = []
        self.warn = self.note = self.lines.append
        self._after_batch = after_batch

    @contextmanager
    def stage(self, name, total=None, unit="papers"):
        yield lambda count: self._after_batch() if unit == "papers" else None


def _described(home, hierarchy):
    nodes = {("Task", name): {} for name in hierarchy.names}
    links = [(name, "SUBTASK_OF", parent) for name in hierarchy.names for parent in hierarchy.parents(name)]
    nodes |= {("Method", name): {} for name in METHODS}
    links += [(name, "KIND_OF", parent) for name in METHODS for parent in method_parents(name)]
    pairs = set()
    with open_store(home) as store:
        extractions = list(all_extractions(store))
    for extraction in extractions:
        paper = extraction.paper
        nodes["Paper", paper.id] = {"title": paper.title, "year": paper.year, "url": paper.url}
        for task in extraction.tasks:
            nodes["Task", task.name] = {}
            links.append((paper.id, "ADDRESSES", task.name))
        for m in extraction.mechanisms:
            nodes["Operation", m.operation.text] = nodes["Effect", m.metric] = {}
            nodes["Mechanism", m.id] = {
                "direction": m.direction,
                "outcome": m.outcome,
                "confidence": m.confidence,
                "evidence": evidence(paper.abstract, m),
                **{
                    name: getattr(getattr(m, name), "text", None)
                    for name in ("amount", "baseline", "dataset", "definition")
                },
            }
            links += [
                (paper.id, "REPORTS", m.id),
                (m.id, "OPERATION", m.operation.text),
                (m.id, "EFFECT", m.metric),
                (m.operation.text, m.direction.name, m.metric, paper.id, m.id),
            ]
            for kind, label, names in [
                ("USES", "Method", m.methods),
                ("COMPARED_WITH", "Method", m.baselines),
                ("ON_DATASET", "Dataset", m.datasets),
            ]:
                nodes |= {(label, name): {} for name in names}
                links += [(m.id, kind, name) for name in names]
            for name in m.methods:
                if m.outcome == "better" and is_the_method(m.operation.text, name):
                    links += [
                        (name, "OUTPERFORMS", each, paper.id, m.id) for each in set(m.baselines) - {name}
                    ]
            for task in extraction.tasks:
                links.append((m.id, "FOR_TASK", task.name))
                pairs.add((task.name, "EVALUATED_BY", m.metric))
    return nodes, Counter([*links, *pairs])


class Graph:
    """Direct access to the server. Tests mark what a user made with `mine: true`."""

    def __init__(self, driver):
        self._driver = driver

    def run(self, query, **parameters):
        return [record.values() for record in self._driver.execute_query(query, parameters).records]

    def value(self, query, **parameters):
        [[value]] = self.run(query, **parameters)
        return value

    def plan(self, query):
        return self._driver.execute_query(f"EXPLAIN {query}").summary.plan

    def dump(self):
        """Everything, with identities, to show that nothing was touched."""
        return self.run(
            "MATCH (n) OPTIONAL MATCH (n)-[r]->() RETURN elementId(n) AS node, labels(n), properties(n),"
            " elementId(r) AS link, properties(r) ORDER BY node, link"
        )

    def assert_equals_store(self, home, hierarchy=HIERARCHY):
        nodes, links = _described(home, hierarchy)
        held = self.run(
            "MATCH (n) WHERE n.mine IS NULL AND NOT n:KgctlSync AND NOT n:KgctlRemoved"
            " RETURN labels(n), coalesce(n.id, n.name), properties(n)"
        )
        assert sorted((*labels, name) for labels, name, _ in held) == sorted(nodes)
        for [label], name, properties in held:
            assert {key: properties.get(key) for key in nodes[label, name]} == nodes[label, name]
        rows = self.run(
            "MATCH (a)-[r]->(b) WHERE r.mine IS NULL"
            " RETURN coalesce(a.id, a.name), type(r), coalesce(b.id, b.name), r.paper, r.mechanism"
        )
        assert Counter(tuple(value for value in row if value is not None) for row in rows) == links
