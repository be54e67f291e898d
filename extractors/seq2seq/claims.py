"""Claims, read off the decoder's transcripts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import softmax

from extractors.runtime.words import Passage, WordRange
from extractors.seq2seq.decoding import converse
from extractors.seq2seq.model import SpanDecoder
from extractors.seq2seq.queries import (
    ARGUMENT_QUERIES,
    DIRECTION_QUERIES,
    VERDICT_QUERY,
    DecoderQuery,
    Dialogue,
    SpanAnswer,
    Transcript,
    Verdict,
)
from kg.records import Claim, Direction, Outcome

# Added to the logit of the direction whose query found the claim. It decides where the head is untrained.
_QUERY_BONUS = 0.5
# A false `worse` is the costliest error, so it has a higher threshold than the other outcomes.
_LEAST_FOR_A_HARM = 0.6
_LEAST_FOR_AN_OUTCOME = 0.5


@dataclass(frozen=True, slots=True)
class Candidate:
    """A claim with the probabilities of the decisions that made it."""

    claim: Claim
    decisions: tuple[float, ...]  # any effect, these words, any operation, these words, the direction
    support: tuple[float, ...]  # the effect and the operation with any boundaries, and the trigger
    detected: float = 1.0  # the detector's probability
    # The lesser probability of its amount and its baseline, or of their absence.
    argument_certainty: float = 0.0

    @property
    def features(self) -> tuple[float, ...]:
        """What the confidence is computed from. Saved calibrations depend on this order."""
        return (*self.decisions, self.detected, *self.support)


def _direction(verdict: Verdict, asked: Direction) -> tuple[Direction, float]:
    probabilities = softmax(
        np.add(verdict.directions, [_QUERY_BONUS * (each is asked) for each in Direction])
    )
    return list(Direction)[probabilities.argmax()], float(probabilities.max())


def _outcome(verdict: Verdict) -> Outcome:
    probabilities = softmax(verdict.outcomes)
    likeliest: Outcome = list(Outcome)[probabilities.argmax()]
    least = _LEAST_FOR_A_HARM if likeliest is Outcome.WORSE else _LEAST_FOR_AN_OUTCOME
    return likeliest if probabilities.max() >= least else Outcome.UNKNOWN


def _read(passage: Passage, transcript: Transcript, knows_outcomes: bool) -> Iterator[Candidate]:
    def answer(query: DecoderQuery, about: WordRange) -> SpanAnswer:
        return next(iter(transcript.answers(query, about)), SpanAnswer(None))

    for effect in transcript.answers(DecoderQuery.EFFECTS):
        if effect.words is None or (verdict := answer(VERDICT_QUERY, effect.words).verdict) is None:
            continue
        arguments = {name: answer(query, effect.words) for name, query in ARGUMENT_QUERIES.items()}
        spans: dict[str, Any] = {
            name: each.words and passage.span(each.words) for name, each in arguments.items()
        }
        certainty = min(arguments[name].probability for name in ("amount", "baseline"))
        for asked, query in DIRECTION_QUERIES.items():
            for operation in transcript.answers(query, effect.words):
                if operation.words is None:
                    continue
                direction, sureness = _direction(verdict, asked)
                definition = answer(DecoderQuery.DEFINITION, operation.words).words
                claim = Claim(
                    operation=passage.span(operation.words),
                    effect=passage.span(effect.words),
                    direction=direction,
                    definition=definition and passage.span(definition),
                    stated_outcome=_outcome(verdict) if knows_outcomes else None,
                    **spans,
                )
                first, second = (
                    (each.not_empty, each.probability / each.not_empty) for each in (effect, operation)
                )
                support = (effect.overlapping, operation.overlapping, arguments["trigger"].probability)
                yield Candidate(claim, (*first, *second, sureness), support, argument_certainty=certainty)


def find_candidates(
    model: SpanDecoder,
    passages: Sequence[Passage],
    dialogues: Sequence[Callable[[Transcript], Dialogue]] | None = None,
    *,
    by_authors: bool = False,
) -> list[list[Candidate]]:
    """Each passage's claims. The arguments after the passages are those of `converse`."""
    transcripts = converse(model, passages, dialogues, by_authors=by_authors)
    return [
        list(_read(*each, bool(model.knows_outcomes))) for each in zip(passages, transcripts, strict=True)
    ]
