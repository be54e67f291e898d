"""From papers and their claims to the table's columns."""

import json
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping
from dataclasses import astuple
from functools import lru_cache

import numpy as np

from kg.amounts import read_amount
from kg.metrics import name_metric
from kg.records import Extraction, Mechanism, Paper, Span, text_hash
from kg.text.definitions import find_definition, is_coined
from kg.text.terms import terms
from kg.vectors import WIDTH
from queries.index.columns import Names, PostingsBuilder, checksum
from queries.index.merit import merit
from queries.index.names import name_labels
from queries.index.table import (
    CLAIM,
    DIRECTIONS,
    IN_DEFINITION,
    IN_OPERATION,
    IN_TITLE,
    MAIN_TASK,
    OFTEN,
    ONCE,
    OTHER_TASK,
    OUTCOMES,
    Table,
)

_TITLE_WEIGHT = 3  # for BM25, a word of the title counts as this many in the abstract


def definition_of(paper: Paper, mechanism: Mechanism) -> str | None:
    """What a coined name stands for: the extracted phrase, or else one found by rule."""
    if mechanism.definition:
        return mechanism.definition.text
    return find_definition(paper, mechanism.operation.text)


@lru_cache(maxsize=4096)
def _metric_traits(name: str) -> str:
    metric = name_metric(name)
    return json.dumps([metric.higher_is_better, metric.aspect, metric.broader, metric.is_known])


def _span_levels(span: Span | None) -> dict[str, int]:
    return dict.fromkeys(terms(span.text), ONCE) if span else {}


class _Builder:
    def __init__(self) -> None:
        self.texts: dict[str, list[str]] = defaultdict(list)
        self.postings: dict[str, PostingsBuilder] = defaultdict(PostingsBuilder)
        self.label_names: set[str] = set()
        self.link_names: set[str] = set()
        self.years: list[int] = []
        self.lengths: list[int] = []
        self.papers: list[int] = []
        self.claims: list[tuple[object, ...]] = []

    def _append(self, **texts: str) -> None:
        for name, text in texts.items():
            self.texts[name].append(text)

    def add_paper(self, extraction: Extraction) -> None:
        paper, row = extraction.paper, len(self.years)
        self._append(ids=paper.id, titles=paper.title, hashes=text_hash(paper.title, paper.abstract))
        self.years.append(min(max(paper.year or 0, 0), 9999))

        counts, in_title = Counter(terms(paper.abstract)), terms(paper.title)
        levels = {term: ONCE if count == 1 else OFTEN for term, count in counts.items()}
        levels |= {term: OFTEN for task in extraction.tasks for term in terms(task.name)}
        counts.update(in_title * _TITLE_WEIGHT)
        self.postings["words"].add(row, levels | dict.fromkeys(in_title, IN_TITLE), counts)
        self.lengths.append(counts.total() // 2)  # half of the terms are pairs

        labels = {f"venue {venue.lower()}": 1 for venue in paper.venues}
        for rank, task in enumerate(extraction.tasks):
            labels[f"task {task.name}"] = OTHER_TASK if rank else MAIN_TASK
        self.postings["labels"].add(row, labels | name_labels(paper))
        self.label_names.update(labels)
        for mechanism in extraction.mechanisms:
            self._add_claim(paper, mechanism)
            self.papers.append(row)

    def _add_claim(self, paper: Paper, mechanism: Mechanism) -> None:
        row, operation = len(self.claims), mechanism.operation.text
        definition, amount = definition_of(paper, mechanism), read_amount(paper.abstract, mechanism)
        self._append(
            mechanism_ids=mechanism.id,
            metrics=mechanism.metric,
            metric_traits=_metric_traits(mechanism.metric),
            amounts=json.dumps(astuple(amount)) if amount else "",
            operations=operation,
            descriptions=definition or (paper.title if is_coined(operation) else "") or operation,
            methods="\n".join(mechanism.methods),
            unlinked_datasets=mechanism.dataset.text if mechanism.dataset and not mechanism.datasets else "",
        )
        levels = dict.fromkeys(terms(definition or ""), IN_DEFINITION)
        self.postings["operation"].add(row, levels | dict.fromkeys(terms(operation), IN_OPERATION))
        self.postings["baseline"].add(row, _span_levels(mechanism.baseline))
        self.postings["dataset"].add(row, _span_levels(mechanism.dataset))
        linked = {"method": mechanism.methods, "baseline": mechanism.baselines, "dataset": mechanism.datasets}
        links = {f"{kind} {name}": 1 for kind, names in linked.items() for name in names}
        self.postings["links"].add(row, links)
        self.link_names.update(links)
        self.claims.append(
            (
                DIRECTIONS[mechanism.direction],
                OUTCOMES[mechanism.outcome],
                mechanism.amount is not None,
                mechanism.dataset is not None,
                mechanism.confidence,
                merit(paper, mechanism, definition),
                checksum(mechanism.id),
            )
        )


def build_table(
    extractions: Iterable[Extraction], vectors: Mapping[str, bytes], corrected_tasks: Container[str]
) -> Table:
    """`vectors` has each paper's packed vector, and `corrected_tasks` the ids whose tasks a user set."""
    built = _Builder()
    for extraction in extractions:
        built.add_paper(extraction)
    texts, postings, ids = built.texts, built.postings, built.texts["ids"]
    return Table(
        paper_ids=ids,
        titles=texts["titles"],
        text_hashes=np.array([int(each, 16) for each in texts["hashes"]], np.uint64),
        years=np.array(built.years, np.int64),
        lengths=np.array(built.lengths, np.int32),
        has_corrected_tasks=np.array([each in corrected_tasks for each in ids], bool),
        vectors=np.frombuffer(b"".join(vectors[each] for each in ids), np.int8).reshape(-1, WIDTH),
        words=postings["words"].build(),
        labels=postings["labels"].build(),
        label_names=sorted(built.label_names),
        mechanism_ids=texts["mechanism_ids"],
        papers=np.array(built.papers, np.int64),
        claims=np.array(built.claims, CLAIM),
        metrics=Names.of(texts["metrics"]),
        metric_traits=Names.of(texts["metric_traits"]),
        amounts=Names.of(texts["amounts"]),
        operations=Names.of(texts["operations"]),
        descriptions=Names.of(texts["descriptions"]),
        methods=Names.of(texts["methods"]),
        unlinked_datasets=Names.of(texts["unlinked_datasets"]),
        operation_words=postings["operation"].build(),
        baseline_words=postings["baseline"].build(),
        dataset_words=postings["dataset"].build(),
        links=postings["links"].build(),
        link_names=sorted(built.link_names),
    )
