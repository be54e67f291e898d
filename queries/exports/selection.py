"""What is exported, in one shape for an answer and for the whole graph."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from urllib.parse import quote

from kg.records import Claim, Extraction, Paper, Span, TaskScore
from kg.serialise import Json, amount_columns
from kg.store import Store
from kg.store.extractions import all_extractions, get_extraction
from queries.records import Answer, Hit

CAVEAT = "Each row is a claim by the paper's authors, as read from its abstract by a model."

STEERING = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class Entry:
    """A paper with all its mechanisms or, in an answer, with the one that answers."""

    extraction: Extraction
    score: float | None = None
    family: str | None = None


@dataclass(frozen=True, slots=True)
class Selection:
    title: str
    store: Store
    entries: Callable[[], Iterator[Entry]]  # each call starts again, so that nothing is held in memory

    def with_mechanisms(self) -> Iterator[Entry]:
        return (entry for entry in self.entries() if entry.extraction.mechanisms)


def select_graph(store: Store) -> Selection:
    return Selection("All mechanisms", store, lambda: map(Entry, all_extractions(store)))


def select_answer(store: Store, answer: Answer) -> Selection:
    def entry(hit: Hit, family: str | None) -> Entry:
        stored = get_extraction(store, hit.paper.id)
        tasks = stored.tasks if stored else tuple(TaskScore(name, 1.0) for name in hit.tasks)
        return Entry(Extraction(hit.paper, tasks, (hit.mechanism,)), hit.score, family)

    grouped = [entry(hit, family.name) for family in answer.families for hit in family.hits]
    entries = grouped or [entry(hit, None) for hit in answer.hits]
    query = answer.query
    slots = (query.operation, query.effect, query.direction, query.task)
    title = query.question or ", ".join(filter(None, slots)) or "Mechanisms"
    return Selection(title, store, lambda: iter(entries))


def one_line(text: str) -> str:
    """Without line breaks, and without the characters that steer a terminal or that XML forbids."""
    return STEERING.sub("\ufffd", " ".join(text.split()))


def words_of(span: Span | None) -> str:
    return span.text if span else ""


def amount_cells(abstract: str, claim: Claim) -> Json:
    """The parsed amount for formats that have no lists."""
    cells = amount_columns(abstract, claim)
    return cells | {"amount_numbers": "; ".join(f"{each:.12g}" for each in cells["amount_numbers"] or ())}


def web_link(paper: Paper) -> str | None:
    """A link that is safe to follow, with nothing in it that could end a Markdown or TeX construct."""
    if paper.url and paper.url.lower().startswith(("http://", "https://")):
        return quote(paper.url, safe=":/?=&%#+,;@")
    return f"https://doi.org/{quote(paper.doi)}" if paper.doi else None
