"""An abstract cut into plain and marked pieces. Cutting here keeps offsets out of JavaScript's UTF-16."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from kg.records import Mechanism, Span
from kg.text.sentences import sentences_holding

ROLES = ("operation", "effect", "amount", "baseline", "dataset")


@dataclass(frozen=True, slots=True)
class Piece:
    text: str
    role: str | None = None
    mechanisms: tuple[str, ...] = ()  # the ids of those that have a span here


def spans_of(mechanism: Mechanism) -> list[tuple[str, Span]]:
    return [(role, span) for role in ROLES if (span := getattr(mechanism, role))]


def pieces(abstract: str, mechanisms: Sequence[Mechanism], within: Span | None = None) -> list[Piece]:
    """Cut the text at span boundaries. Where spans overlap, the shortest one's role wins."""
    start, end = (within.start, within.end) if within else (0, len(abstract))
    marks = [(role, span, mechanism.id) for mechanism in mechanisms for role, span in spans_of(mechanism)]
    marks.sort(key=lambda mark: len(mark[1].text))
    cuts = {start, end} | {at for _, span, _ in marks for at in (span.start, span.end) if start < at < end}
    result = []
    for left, right in pairwise(sorted(cuts)):
        over = [(role, owner) for role, span, owner in marks if span.start <= left and right <= span.end]
        owners = tuple(dict.fromkeys(owner for _, owner in over))
        result.append(Piece(abstract[left:right], over[0][0] if over else None, owners))
    return result


def evidence_pieces(abstract: str, mechanism: Mechanism) -> list[Piece]:
    """The sentences that hold any of a mechanism's spans, with an ellipsis for those left out."""
    result = []
    end = None
    for sentence in sentences_holding(abstract, *(span for _, span in spans_of(mechanism))):
        if end is not None:
            result.append(Piece(" … " if abstract[end : sentence.start].strip() else " "))
        result += pieces(abstract, [mechanism], sentence)
        end = sentence.end
    return result
