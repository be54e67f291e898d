"""The graph as columns in memory, so that a query over 200,000 claims is a few array operations."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kg.amounts import Amount, AmountBound, AmountKind, AmountScale, AmountShape
from kg.metrics import Aspect, Metric
from kg.records import Direction, Outcome
from kg.vectors import unpack_vectors
from queries.index.columns import Mask, Names, Postings, Rows, kept
from queries.index.embedding import Vectors
from queries.index.files import Arrays, from_array, to_array
from queries.index.vectors import PackedVectors

# The levels of a paper's words, of a claim's words, and of a paper's tasks.
ONCE, OFTEN, IN_TITLE = 1, 2, 3
IN_DEFINITION, IN_OPERATION = 2, 3
OTHER_TASK, MAIN_TASK = 2, 3

CLAIM = np.dtype(
    [
        ("direction", "u1"),
        ("outcome", "u1"),
        ("has_amount", "?"),
        ("has_dataset", "?"),
        ("confidence", "f8"),
        ("merit", "f4"),
        ("tie_break", "u4"),
    ]
)
DIRECTIONS = {direction: code for code, direction in enumerate(Direction)}
OUTCOMES = {outcome: code for code, outcome in enumerate(Outcome)}
# Postings keep only checksums, so these columns list their terms.
_TERMS_OF = {"label_names": "labels", "link_names": "links"}


@dataclass(frozen=True)
class Table:
    """Every paper, with or without a claim, and every claim."""

    paper_ids: list[str]
    titles: list[str]
    text_hashes: NDArray[np.uint64]
    years: NDArray[np.int64]  # 0 where unknown
    lengths: NDArray[np.int32]  # in words, for BM25
    has_corrected_tasks: Mask
    vectors: NDArray[np.int8]  # see `kg.vectors`
    words: Postings
    labels: Postings  # "task NAME", "venue NAME", and those of `name_labels`
    label_names: list[str]  # of the tasks and venues

    mechanism_ids: list[str]
    papers: Rows  # each claim's row among the papers
    claims: NDArray[np.void]
    metrics: Names
    metric_traits: Names  # the other fields of each `Metric` as JSON, since naming them all again is slow
    amounts: Names  # each parsed `Amount` as JSON, or ""
    operations: Names
    descriptions: Names  # the text embedded for an operation: its definition, if it is a coined name
    methods: Names  # the linked methods in the claim's order, one a line
    unlinked_datasets: Names
    operation_words: Postings
    baseline_words: Postings
    dataset_words: Postings
    links: Postings  # "method NAME", "baseline NAME" and "dataset NAME"
    link_names: list[str]

    @cached_property
    def row_of_paper(self) -> dict[str, int]:
        return {paper_id: row for row, paper_id in enumerate(self.paper_ids)}

    @cached_property
    def shown_claims(self) -> NDArray[np.int64]:
        """How many of each paper's claims an answer can show."""
        return np.bincount(self.papers[self.claims["merit"] > 0], minlength=len(self.paper_ids))

    @cached_property
    def metric_records(self) -> dict[str, Metric]:
        traits = [
            (higher_is_better, Aspect(aspect), tuple(broader), is_known)
            for higher_is_better, aspect, broader, is_known in map(json.loads, self.metric_traits.names)
        ]
        codes = np.zeros(len(self.metrics.names), np.int32)
        codes[self.metrics.codes] = self.metric_traits.codes
        named = zip(self.metrics.names, codes.tolist(), strict=True)
        return {name: Metric(name, *traits[code]) for name, code in named}

    @cached_property
    def _vector_index(self) -> PackedVectors:
        return PackedVectors(self.vectors)

    def nearest_papers(self, vector: Vectors, count: int) -> Rows:
        return np.array(self._vector_index.nearest(vector, min(count, len(self.paper_ids))), np.int64)

    def vectors_of(self, papers: Rows) -> Vectors:
        return unpack_vectors([self.vectors[papers].tobytes()])

    def amount_of(self, row: int) -> Amount | None:
        if not (text := self.amounts.names[self.amounts.codes[row]]):
            return None
        numbers, shape, unit, bound, kind, scale = json.loads(text)
        return Amount(
            numbers=tuple(numbers),
            shape=AmountShape(shape),
            unit=unit,
            bound=bound and AmountBound(bound),
            kind=kind and AmountKind(kind),
            scale=scale and AmountScale(scale),
        )

    def papers_with(self, claims: Mask) -> Mask:
        """The papers that have any of these claims."""
        found = np.zeros(len(self.paper_ids), bool)
        found[self.papers[claims]] = True
        return found

    def named(self, kind: str) -> list[str]:
        """All tasks, venues, methods, baselines or datasets."""
        names = (*self.label_names, *self.link_names)
        return [name.removeprefix(f"{kind} ") for name in names if name.startswith(f"{kind} ")]

    def updated(self, removed: Iterable[str], added: "Table") -> "Table":
        keep = ~np.fromiter(map(set(removed).__contains__, self.paper_ids), bool, len(self.paper_ids))
        columns: dict[str, Any] = {}
        rows = keep
        for name in (field.name for field in fields(self)):
            if name == "mechanism_ids":  # the first of the claims' columns
                rows = keep[self.papers]
            old, new = getattr(self, name), getattr(added, name)
            if postings := columns.get(_TERMS_OF.get(name, "")):
                columns[name] = sorted(term for term in {*old, *new} if len(postings.find(term)[0]))
            elif name == "papers":
                columns[name] = np.concatenate([(np.cumsum(keep) - 1)[old[rows]], new + keep.sum()])
            elif isinstance(old, list):
                columns[name] = kept(old, rows) + new
            elif isinstance(old, np.ndarray):
                columns[name] = np.concatenate([old[rows], new])
            else:
                columns[name] = old.updated(rows, new)
        return Table(**columns)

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
