"""What is exported, in one shape for an answer and for the whole graph."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from urllib.parse import quote

from kg.records import Extraction, Paper, Span, TaskScore
from kg.store import Store
from kg.store.extractions import all_extractions, get_extraction
from kg.text.controls import printable
from queries.exports.scope import conditions, coverage, ignored_words
from queries.records import Answer, Family, Hit

CAVEAT = "Each row is a claim by the paper's authors, as read from its abstract by a model."

_NOT_IN_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class ExportedPaper:
    """A paper with all its mechanisms or, in an answer, with the one that answers."""

    extraction: Extraction
    score: float | None = None
    family: str | None = None
    family_papers: int | None = None  # all the family's papers, exported or not
    family_exported: int | None = None


@dataclass(frozen=True, slots=True)
class Selection:
    title: str
    store: Store
    entries: Callable[[], Iterator[ExportedPaper]]  # a new iterator each time, to hold nothing in memory
    answer: Answer | None = None  # None for the whole graph

    @property
    def scope(self) -> tuple[str, ...]:
        """Sentences that say what was asked for, and how much of the answer is here."""
        if self.answer is None:
            return ()
        query = self.answer.query
        return tuple(filter(None, (conditions(query), ignored_words(query), coverage(self.answer))))

    def with_mechanisms(self) -> Iterator[ExportedPaper]:
        return (entry for entry in self.entries() if entry.extraction.mechanisms)

    def cited_papers(self) -> Iterator[Paper]:
        return (entry.extraction.paper for entry in self.with_mechanisms())


def select_graph(store: Store) -> Selection:
    return Selection("All mechanisms", store, lambda: map(ExportedPaper, all_extractions(store)))


def select_answer(store: Store, answer: Answer) -> Selection:
    def entry(hit: Hit, family: Family | None) -> ExportedPaper:
        stored = get_extraction(store, hit.paper.id)
        tasks = stored.tasks if stored else tuple(TaskScore(name, 1.0) for name in hit.tasks)
        extraction = Extraction(hit.paper, tasks, (hit.mechanism,))
        if family is None:
            return ExportedPaper(extraction, hit.score)
        return ExportedPaper(extraction, hit.score, family.name, family.papers, len(family.hits))

    grouped = [entry(hit, family) for family in answer.families for hit in family.hits]
    entries = grouped or [entry(hit, None) for hit in answer.hits]
    query = answer.query
    slots = (query.operation, query.effect, query.direction, query.task)
    title = query.question or ", ".join(filter(None, slots)) or "Mechanisms"
    return Selection(title, store, lambda: iter(entries), answer)


def one_line(text: str) -> str:
    """Without line breaks, terminal control characters and the characters that XML forbids."""
    return _NOT_IN_XML.sub("\ufffd", printable(" ".join(text.split())))


def words_of(span: Span | None) -> str:
    return span.text if span else ""


def joined(values: Iterable[object]) -> str:
    """A list, for formats that have none."""
    return "; ".join(f"{each:.12g}" if isinstance(each, float) else str(each) for each in values)


def web_link(paper: Paper) -> str | None:
    """A link that is safe to follow, with nothing in it that could end a Markdown or TeX construct."""
    if paper.url and paper.url.lower().startswith(("http://", "https://")):
        return quote(paper.url, safe=":/?=&%#+,;@")
    return f"https://doi.org/{quote(paper.doi)}" if paper.doi else None
