"""The graph as columns in memory, so that a query over 200,000 claims is a few array operations."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kg.records import Direction, Extraction, Mechanism, Outcome
from kg.text.definitions import find_definition, is_coined
from kg.text.phrases import is_pronoun_phrase
from kg.text.terms import spaced_stems, terms
from queries.index.columns import Mask, Names, Postings, PostingsBuilder, Rows, checksum, kept
from queries.index.files import Arrays, from_array, to_array

# The levels of a paper's words, of a claim's words, and of a paper's tasks.
ONCE, OFTEN, IN_TITLE = 1, 2, 3
IN_DEFINITION, IN_OPERATION = 2, 3
OTHER_TASK, MAIN_TASK = 2, 3

CLAIM = np.dtype(
    [
        ("direction", "u1"),
        ("outcome", "u1"),
        ("has_amount", "?"),
        ("confidence", "f8"),
        ("merit", "f4"),
        ("tie_break", "u4"),
    ]
)
DIRECTIONS = {direction: code for code, direction in enumerate(Direction)}
OUTCOMES = {outcome: code for code, outcome in enumerate(Outcome)}


@dataclass(frozen=True)
class Table:
    """The papers that have a mechanism, and their claims."""

    paper_ids: list[str]
    titles: list[str]
    years: NDArray[np.int64]  # 0 where unknown
    words: Postings
    labels: Postings  # "task NAME" and "venue NAME"
    label_names: list[str]

    mechanism_ids: list[str]
    papers: Rows  # each claim's row among the papers
    claims: NDArray[np.void]
    metrics: Names
    operations: Names
    descriptions: Names  # what is embedded for an operation: a coined name says nothing by itself
    datasets: Names
    operation_words: Postings

    @cached_property
    def row_of_paper(self) -> dict[str, int]:
        return {paper_id: row for row, paper_id in enumerate(self.paper_ids)}

    @cached_property
    def dataset_words(self) -> dict[str, str]:
        return {name: spaced_stems(name) for name in self.datasets.names}

    def named(self, kind: str) -> list[str]:
        """All tasks or venues."""
        return [label.removeprefix(f"{kind} ") for label in self.label_names if label.startswith(f"{kind} ")]

    def updated(self, removed: Iterable[str], added: "Table") -> "Table":
        keep = ~np.fromiter(map(set(removed).__contains__, self.paper_ids), bool, len(self.paper_ids))
        keep_claim: Mask = keep[self.papers]
        labels = self.labels.updated(keep, added.labels)
        return Table(
            paper_ids=kept(self.paper_ids, keep) + added.paper_ids,
            titles=kept(self.titles, keep) + added.titles,
            years=np.concatenate([self.years[keep], added.years]),
            words=self.words.updated(keep, added.words),
            labels=labels,
            label_names=sorted(n for n in {*self.label_names, *added.label_names} if len(labels.find(n)[0])),
            mechanism_ids=kept(self.mechanism_ids, keep_claim) + added.mechanism_ids,
            papers=np.concatenate(
                [(np.cumsum(keep) - 1)[self.papers[keep_claim]], added.papers + keep.sum()]
            ),
            claims=np.concatenate([self.claims[keep_claim], added.claims]),
            metrics=self.metrics.updated(keep_claim, added.metrics),
            operations=self.operations.updated(keep_claim, added.operations),
            descriptions=self.descriptions.updated(keep_claim, added.descriptions),
            datasets=self.datasets.updated(keep_claim, added.datasets),
            operation_words=self.operation_words.updated(keep_claim, added.operation_words),
        )

    def to_file(self) -> Arrays:
        texts: dict[str, list[str]] = {}
        arrays: dict[str, NDArray[Any]] = {}
        for name in (field.name for field in fields(self)):
            match getattr(self, name):
                case Names(names, codes):
                    texts[name], arrays[name] = names, codes
                case Postings(entries):
                    arrays[name] = entries
                case list(values):
                    texts[name] = values
                case values:
                    arrays[name] = values
        return {"texts": to_array(texts), **arrays}

    @classmethod
    def from_file(cls, arrays: Arrays) -> "Table":
        texts = from_array(arrays["texts"])

        def column(name: str, kind: object) -> Any:
            if kind is Names:
                return Names(texts[name], arrays[name])
            if kind is Postings:
                return Postings(arrays[name])
            return texts[name] if name in texts else arrays[name]

        return cls(*(column(field.name, field.type) for field in fields(cls)))


def _merit(mechanism: Mechanism, definition: str | None) -> float:
    """How much a claim is worth reading, whatever the question. 0 keeps it out of all answers."""
    operation = mechanism.operation.text
    if is_pronoun_phrase(operation):
        return 0.0
    detail = 0.04 * bool(mechanism.amount) + 0.01 * bool(mechanism.baseline) + 0.01 * bool(mechanism.dataset)
    unexplained = is_coined(operation) and not definition
    return 0.79 + 0.15 * mechanism.confidence + detail - 0.04 * unexplained


def _word_levels(extraction: Extraction) -> dict[str, int]:
    counts = Counter(terms(extraction.paper.abstract))
    levels = {term: ONCE if count == 1 else OFTEN for term, count in counts.items()}
    levels |= {term: OFTEN for task in extraction.tasks for term in terms(task.name)}
    return levels | dict.fromkeys(terms(extraction.paper.title), IN_TITLE)


def build_table(extractions: Iterable[Extraction]) -> Table:
    mechanism_ids: list[str] = []
    paper_ids, titles, years, papers, claims = [], [], [], [], []
    metrics, operations, descriptions, datasets = [], [], [], []
    words, labels, operation_words = PostingsBuilder(), PostingsBuilder(), PostingsBuilder()
    label_names: set[str] = set()
    for row, extraction in enumerate(each for each in extractions if each.mechanisms):
        paper = extraction.paper
        paper_ids.append(paper.id)
        titles.append(paper.title)
        years.append(min(max(paper.year or 0, 0), 9999))
        words.add(row, _word_levels(extraction))
        own = {f"venue {venue.lower()}": 1 for venue in paper.venues}
        own |= {
            f"task {task.name}": OTHER_TASK if n else MAIN_TASK for n, task in enumerate(extraction.tasks)
        }
        labels.add(row, own)
        label_names.update(own)
        named = {mechanism.operation.text for mechanism in extraction.mechanisms}
        definitions = {operation: find_definition(paper, operation) for operation in named}
        for mechanism in extraction.mechanisms:
            operation = mechanism.operation.text
            definition = definitions[operation]
            levels = dict.fromkeys(terms(definition or ""), IN_DEFINITION)
            operation_words.add(len(mechanism_ids), levels | dict.fromkeys(terms(operation), IN_OPERATION))
            mechanism_ids.append(mechanism.id)
            papers.append(row)
            metrics.append(mechanism.metric)
            operations.append(operation)
            descriptions.append(definition or (paper.title if is_coined(operation) else "") or operation)
            datasets.append(mechanism.dataset.text if mechanism.dataset else "")
            claims.append(
                (
                    DIRECTIONS[mechanism.direction],
                    OUTCOMES[mechanism.outcome],
                    mechanism.amount is not None,
                    mechanism.confidence,
                    _merit(mechanism, definition),
                    checksum(mechanism.id),
                )
            )
    return Table(
        paper_ids=paper_ids,
        titles=titles,
        years=np.array(years, np.int64),
        words=words.build(),
        labels=labels.build(),
        label_names=sorted(label_names),
        mechanism_ids=mechanism_ids,
        papers=np.array(papers, np.int64),
        claims=np.array(claims, CLAIM),
        metrics=Names.of(metrics),
        operations=Names.of(operations),
        descriptions=Names.of(descriptions),
        datasets=Names.of(datasets),
        operation_words=operation_words.build(),
    )
