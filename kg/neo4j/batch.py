"""Some papers as nodes and relationships, ready to send."""

from collections.abc import Sequence

from kg.neo4j.nodes import Properties
from kg.neo4j.schema import Label, Link
from kg.records import Extraction, Mechanism, Paper
from kg.serialise import amount_columns
from kg.store import Store
from kg.store.extractions import get_extraction
from kg.store.lookup import collections_of
from kg.text.sentences import evidence


class Batch:
    """What the store now holds for these papers. One that it no longer has adds only its key."""

    def __init__(self, store: Store, paper_ids: Sequence[str]) -> None:
        self.paper_keys = [Label.PAPER.key(paper_id) for paper_id in paper_ids]
        self.nodes: dict[Label, dict[str, Properties]] = {label: {} for label in Label}
        # A row is the start's key, the end's key and, for some links, the properties.
        self.links: dict[Link, list[tuple[object, ...]]] = {link: [] for link in Link}
        self.task_effect_pairs: set[tuple[str, str]] = set()
        for paper_id in paper_ids:
            if extraction := get_extraction(store, paper_id):
                self._add_paper(extraction, collections_of(store, paper_id))

    def _node(self, label: Label, identity: str, **properties: object) -> str:
        key = label.key(identity)
        self.nodes[label][key] = properties
        return key

    def _add_paper(self, extraction: Extraction, collections: Sequence[str]) -> None:
        paper = extraction.paper
        tasks = [task.name for task in extraction.tasks]
        key = self._node(
            Label.PAPER,
            paper.id,
            id=paper.id,
            title=paper.title,
            year=paper.year,
            url=paper.url,
            authors=paper.authors,
            venues=paper.venues,
            source=paper.source,
            tasks=tasks,
            collections=collections,
        )
        for mechanism in extraction.mechanisms:
            self.links[Link.REPORTS].append((key, self._add_mechanism(paper, mechanism, tasks)))

    def _add_mechanism(self, paper: Paper, mechanism: Mechanism, tasks: list[str]) -> str:
        key = self._node(
            Label.MECHANISM,
            mechanism.id,
            id=mechanism.id,
            effect=mechanism.effect.text,
            direction=mechanism.direction.value,
            outcome=mechanism.outcome.value,
            confidence=mechanism.confidence,
            evidence=evidence(paper.abstract, mechanism),
            amount=mechanism.amount and mechanism.amount.text,
            baseline=mechanism.baseline and mechanism.baseline.text,
            dataset=mechanism.dataset and mechanism.dataset.text,
            **amount_columns(paper.abstract, mechanism),
        )
        operation = self._node(Label.OPERATION, mechanism.operation.text, name=mechanism.operation.text)
        effect = self._node(Label.EFFECT, mechanism.metric, name=mechanism.metric)
        self.links[Link.OPERATION].append((key, operation))
        self.links[Link.EFFECT].append((key, effect))
        claim = {"paper": paper.id, "mechanism": mechanism.id}
        self.links[Link[mechanism.direction.name]].append((operation, effect, claim))
        for name in tasks:
            task = self._node(Label.TASK, name, name=name)
            self.links[Link.FOR_TASK].append((key, task))
            self.task_effect_pairs.add((task, effect))
        return key
