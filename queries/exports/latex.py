"""LaTeX: a table with a row for each mechanism."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import TextIO

from queries.exports.bibtex import CitationKeys
from queries.exports.longtable import heading_row, row, write_document
from queries.exports.selection import CAVEAT, Selection
from queries.exports.tex import escape
from queries.exports.wording import claimed_effect, claimed_result, family_heading, linked_names

_COLUMNS = {"Operation": 0.2, "Claim": 0.14, "Result": 0.2, "Linked to": 0.19, "Tasks": 0.19, "Paper": 0.08}


def _rows(selection: Selection, keys: CitationKeys) -> Iterator[str]:
    for heading, entries in groupby(selection.with_mechanisms(), family_heading):
        if heading:
            yield heading_row(heading, len(_COLUMNS))
        for entry in entries:
            paper = entry.extraction.paper
            tasks = ", ".join(task.name for task in entry.extraction.tasks)
            for each in entry.extraction.mechanisms:
                result = claimed_result(paper.abstract, each)
                texts = (each.operation.text, claimed_effect(each), result, linked_names(each), tasks)
                yield row(*map(escape, texts), keys.cite(paper))


def write_latex(selection: Selection, out: TextIO) -> None:
    write_document(
        out,
        papers=selection.cited_papers(),
        caption=" ".join((f"“{selection.title}”.", *selection.scope, CAVEAT)),
        columns=_COLUMNS,
        rows=partial(_rows, selection),
    )
