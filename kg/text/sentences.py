"""Sentence boundaries as offsets, for evidence and for windows over long abstracts."""

import re

from kg.records import Claim, Span

_SPACED = r"""[.?!]["”’')\]]*(?P<space>\s+)(?=["“‘(\[]?(?:[A-Z0-9]|[a-z]+[A-Z]))"""
# Sources that drop line breaks give "capability.We call". Initials, "ASP.NET" and paths stay whole.
_UNSPACED = (
    r"""[.?!](?:(?<=\w\w.)|(?<=[\d%)\]”’"].))[”’)]?"""
    r"(?!(?:AI|NET|Net|JS|IO|Com|COM|Org|ORG)\b)(?=(?:A|I|[A-Z][\w’'+-]+)[,:]?\s)"
)
_BOUNDARY = re.compile(f"{_SPACED}|{_UNSPACED}")
_ABBREVIATION = re.compile(
    r"\b(?:e\.g|i\.e|et al|vs|cf|approx|resp|Figs?|Eq|Sec|No|Dr|Prof|St|w\.r\.t|a\.k\.a|U\.S|U\.K)$"
)
_LONGEST_ABBREVIATION = 8


def split_sentences(text: str) -> list[Span]:
    """The sentences of a text, without the white space between them."""
    sentences = []
    start = len(text) - len(text.lstrip())
    for boundary in _BOUNDARY.finditer(text):
        stop = boundary.start()
        if not _ABBREVIATION.search(text, max(0, stop - _LONGEST_ABBREVIATION), stop):
            sentences.append(
                Span.of(text, start, boundary.start("space") if boundary["space"] else boundary.end())
            )
            start = boundary.end()
    end = len(text.rstrip())
    if start < end:
        sentences.append(Span.of(text, start, end))
    return sentences


def sentences_holding(text: str, *spans: Span) -> list[Span]:
    """The sentences that overlap any of the spans, in reading order."""
    return [sentence for sentence in split_sentences(text) if any(map(sentence.overlaps, spans))]


def evidence(abstract: str, claim: Claim) -> str:
    """The sentences that state a claim, with an ellipsis where others are left out."""
    text = ""
    end = None
    for sentence in sentences_holding(abstract, claim.operation, claim.effect):
        if end is not None:
            between = abstract[end : sentence.start]
            text += " … " if between.strip() else between
        text += sentence.text
        end = sentence.end
    return text
