"""Claims, read off the decoder's transcripts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from extractors.runtime.words import Passage
from extractors.seq2seq.decoding import converse
from extractors.seq2seq.direction import judge_directions
from extractors.seq2seq.model import SpanDecoder
from extractors.seq2seq.queries import DIRECTION_QUERIES, Dialogue, Query, Transcript
from kg.records import Claim


@dataclass(frozen=True, slots=True)
class Candidate:
    """A claim with the probabilities of the decisions that made it."""

    claim: Claim
    probabilities: tuple[float, ...]


def _read(passage: Passage, transcript: Transcript) -> Iterator[Candidate]:
    for effect in transcript.answers(Query.EFFECTS):
        if effect.words is None:
            continue
        triggers = (answer.words for answer in transcript.answers(Query.TRIGGER, effect.words))
        trigger = next((passage.span(words) for words in triggers if words), None)
        for direction, query in DIRECTION_QUERIES.items():
            for operation in transcript.answers(query, effect.words):
                if operation.words:
                    claim = Claim(
                        operation=passage.span(operation.words),
                        effect=passage.span(effect.words),
                        direction=direction,
                        confidence=1.0,
                        trigger=trigger,
                    )
                    decisions = [
                        (each.not_empty, each.probability / each.not_empty) for each in (effect, operation)
                    ]
                    yield Candidate(claim, decisions[0] + decisions[1])


def find_candidates(
    model: SpanDecoder,
    passages: Sequence[Passage],
    dialogues: Sequence[Callable[[Transcript], Dialogue]] | None = None,
) -> list[list[Candidate]]:
    """Each passage's claims, with their final directions."""
    found = [
        (row, candidate)
        for row, transcript in enumerate(converse(model, passages, dialogues))
        for candidate in _read(passages[row], transcript)
    ]
    judged = judge_directions(model, [(passages[row], candidate.claim) for row, candidate in found])
    candidates: list[list[Candidate]] = [[] for _ in passages]
    for (row, candidate), (direction, probability) in zip(found, judged, strict=True):
        claim = replace(candidate.claim, direction=direction)
        candidates[row].append(Candidate(claim, (*candidate.probabilities, probability)))
    return candidates
