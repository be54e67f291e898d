"""The lines that all replies share."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from kg.attribution import ANTHOLOGY
from kg.records import Mechanism, Outcome, Paper
from kg.text.controls import printable
from kg.text.sentences import sentences_holding
from kg.text.wording import counted
from queries.analysis.surveys.wording import TALLIED
from queries.exports.wording import claimed_effect
from queries.records import Hit, OutcomeCounts, RelatedPaper

Item = TypeVar("Item")

_LONGEST_QUOTE = 500  # characters
_MOST_YEARS_NAMED = 6


@dataclass(frozen=True, slots=True)
class Paging:
    offset: int
    limit: int

    @property
    def end(self) -> int:
        return self.offset + self.limit

    def of(self, items: Sequence[Item]) -> Iterator[tuple[int, Item]]:
        """This page's items, numbered by their places in the whole list."""
        return enumerate(items[self.offset : self.end], self.offset + 1)

    def rest(self, total: int, noun: str) -> str | None:
        """What this page leaves out, and how to get it."""
        if total > self.end:
            return f"Cut: {total - self.end:,} more of {total:,} {noun}. Repeat with offset={self.end}."
        return f"The offset is past the last of {total:,} {noun}." if self.offset >= total > 0 else None


def reply(lines: Iterable[str | None]) -> str:
    """Join the lines that are not None. Each stays one line, so a paper's text can't pose as an entry."""
    return "\n".join(printable(" ".join(line.split())) for line in lines if line is not None).strip()


def holdings(years_of_papers: Sequence[int]) -> str:
    """Such as "Held: 6,908 papers from 2021, 2024."."""
    years = sorted(set(years_of_papers) - {0})
    named = f"{years[0]} to {years[-1]}" if len(years) > _MOST_YEARS_NAMED else ", ".join(map(str, years))
    return f"Held: {counted(len(years_of_papers), 'paper')}{named and f' from {named}'}."


def tallies(outcomes: OutcomeCounts) -> str:
    return ", ".join(f"{each} {getattr(outcomes, each):,}" for each in TALLIED)


def citation(paper: Paper) -> str:
    """A reference that ends in what the `paper` tool accepts: an Anthology link, or else the id."""
    when = " ".join(str(each) for each in (*map(str.upper, paper.venues[:1]), paper.year) if each)
    link = paper.url if paper.source == ANTHOLOGY and paper.url else f"{paper.url or ''} id: {paper.id}"
    return f"{paper.title} {when and f'({when})'} {link}"


def _quote(sentence: str, focus: int = 0) -> str:
    """A very long sentence is cut to the part around the offset `focus`."""
    if len(sentence) <= _LONGEST_QUOTE:
        return f"> {sentence}"
    start = max(0, min(focus - _LONGEST_QUOTE // 2, len(sentence) - _LONGEST_QUOTE))
    end = start + _LONGEST_QUOTE
    part = f"{'…' * (start > 0)}{sentence[start:end]}{'…' * (end < len(sentence))}"
    return f"> {part} [cut: `paper` has the whole abstract]"


def _result_quote(paper: Paper, mechanism: Mechanism) -> str:
    sentences = list(sentences_holding(paper.abstract, mechanism.effect))
    start, end = sentences[0].start, sentences[-1].end
    return _quote(paper.abstract[start:end], mechanism.effect.start - start)


def hit_lines(label: str, hit: Hit) -> Iterator[str]:
    """A hit's summary, quotes and citation. The summary includes the same paper's worse outcomes."""
    mechanism, kept = hit.mechanism, [cost.mechanism for cost in hit.costs if cost.mechanism]
    losses = [each for each in hit.other_effects if each.outcome is Outcome.WORSE and each not in kept]
    method = mechanism.operation.text + (f" ({hit.definition})" if hit.definition else "")
    findings = [
        claimed_effect(mechanism) + (" (no stated gain)" if mechanism.outcome is Outcome.UNKNOWN else ""),
        *(f"{cost.metric} {cost.verdict.replace('_', ' ')}" for cost in hit.costs),
        *(f"but {_by_whom(each, mechanism)}{claimed_effect(each)}" for each in losses),
    ]
    yield ""
    yield f"{label} {method}: {'; '.join(findings)}"
    yield from dict.fromkeys(_result_quote(hit.paper, each) for each in (mechanism, *kept, *losses))
    yield citation(hit.paper)


def _by_whom(other: Mechanism, mechanism: Mechanism) -> str:
    return "" if other.operation.text == mechanism.operation.text else f"{other.operation.text} "


def related_lines(related: Iterable[RelatedPaper]) -> Iterator[str]:
    for each in related:
        yield ""
        yield f"[related] {citation(each.paper)}"
        yield _quote(each.evidence)


def credit_lines(credits: Iterable[str]) -> Iterator[str]:
    for credit in credits:
        yield ""
        yield f"Credit: {credit}"
