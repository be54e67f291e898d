"""Markdown: a table with the evidence, and one for each family where an answer is grouped."""

import html
import re
from itertools import groupby
from typing import TextIO

from kg.attribution import attribution
from kg.records import Paper
from kg.text.sentences import evidence
from queries.exports.selection import CAVEAT, Selection, joined, one_line, web_link
from queries.exports.wording import claimed_effect, claimed_result, family_heading

_COLUMNS = ("Operation", "Claim", "Result", "Tasks", "Paper", "Evidence", "Methods", "Datasets", "Baselines")
_HEADER = f"| {' | '.join(_COLUMNS)} |\n|{'---|' * len(_COLUMNS)}\n"


def escape_markdown(text: str) -> str:
    return html.escape(re.sub(r"[\\`*_\[\]{}|~$#]", r"\\\g<0>", one_line(text)), quote=False)


def reference(paper: Paper) -> str:
    title, link = escape_markdown(paper.title or paper.id), web_link(paper)
    return (f"[{title}]({link})" if link else title) + (f" ({paper.year})" if paper.year else "")


def write_markdown(selection: Selection, out: TextIO) -> None:
    scope = " ".join((*map(escape_markdown, selection.scope), CAVEAT))
    out.write(f"# {escape_markdown(selection.title)}\n\n{scope}\n")
    credit = None
    for family, entries in groupby(selection.with_mechanisms(), family_heading):
        out.write(f"\n## {escape_markdown(family)}\n\n{_HEADER}" if family else f"\n{_HEADER}")
        for entry in entries:
            paper = entry.extraction.paper
            credit = credit or attribution([paper])
            tasks = ", ".join(task.name for task in entry.extraction.tasks)
            for each in entry.extraction.mechanisms:
                texts = (
                    each.operation.text,
                    claimed_effect(each),
                    claimed_result(paper.abstract, each),
                    tasks,
                )
                links = map(joined, (each.methods, each.datasets, each.baselines))
                after = (evidence(paper.abstract, each), *links)
                cells = (*map(escape_markdown, texts), reference(paper), *map(escape_markdown, after))
                out.write(f"| {' | '.join(cells)} |\n")
    if credit:
        out.write(f"\n{credit}\n")
