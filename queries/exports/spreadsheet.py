"""CSV: a mechanism a row."""

import csv
from collections.abc import Iterable, Iterator
from typing import TextIO

from kg.attribution import attribution
from kg.serialise import AMOUNT_COLUMNS, amount_columns
from kg.text.sentences import evidence
from queries.exports.selection import Selection, joined, one_line, words_of

_COLUMNS = (
    *("mechanism_id", "operation", "effect", "direction", "metric", "outcome", "confidence"),
    *("amount", "baseline", "dataset", "tasks", "evidence"),
    *("paper_id", "title", "authors", "year", "published_in", "url", "doi", "citation_key"),
    *("score", "family", "credit"),
    *AMOUNT_COLUMNS,
    *("definition", "methods", "datasets", "baselines", "matching_papers", "family_papers"),
)
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = one_line(value)
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text


def write_rows(rows: Iterable[Iterable[object]], out: TextIO) -> None:
    """CSV in which no cell is a formula."""
    # All text is quoted, so that no spreadsheet splits a cell at a semicolon and finds a formula there.
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerows(map(_cell, row) for row in rows)


def _rows(selection: Selection) -> Iterator[tuple[object, ...]]:
    matching = selection.answer and selection.answer.papers
    for entry in selection.entries():
        paper = entry.extraction.paper
        tasks = joined(task.name for task in entry.extraction.tasks)
        for each in entry.extraction.mechanisms:
            amount = amount_columns(paper.abstract, each)
            yield (
                *(each.id, each.operation.text, each.effect.text, each.direction, each.metric, each.outcome),
                each.confidence,
                *map(words_of, (each.amount, each.baseline, each.dataset)),
                *(tasks, evidence(paper.abstract, each)),
                *(paper.id, paper.title, joined(paper.authors), paper.year, paper.published_in),
                *(paper.url, paper.doi, paper.citation_key),
                *(entry.score, entry.family, attribution([paper])),
                *(amount | {"amount_numbers": joined(amount["amount_numbers"] or ())}).values(),
                *(words_of(each.definition), *map(joined, (each.methods, each.datasets, each.baselines))),
                *(matching, entry.family_papers),
            )


def write_csv(selection: Selection, out: TextIO) -> None:
    out.write(",".join(_COLUMNS) + "\n")
    write_rows(_rows(selection), out)
