"""The queries, and the order in which training and inference both ask them."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from enum import Enum

from extractors.runtime.words import WordRange
from kg.records import Direction


class DecoderQuery(Enum):
    """A query to the decoder. Its words initialise its embedding, and saved weights follow this order."""

    EFFECTS = "Which measurable metrics does it report?"
    POSITIVE = "Which operations raise or improve it?"
    NEGATIVE = "Which operations reduce it?"
    OTHER = "Which operations affect it with no stated change?"
    TRIGGER = "Which word states the result?"
    AMOUNT = "By how much?"
    BASELINE = "Compared with what?"
    DATASET = "On which dataset?"
    SCIERC_TASK = "Which tasks does it name?"
    SCIERC_METHOD = "Which methods does it name?"
    SCIERC_METRIC = "Which metrics does it name?"
    SCIERC_MATERIAL = "Which materials does it name?"
    SCIERC_TERM = "Which other scientific terms does it name?"
    SCIERC_GENERIC = "Which generic terms does it use?"
    DEFINITION = "What kind of method is it?"


DIRECTION_QUERIES = {
    Direction.POSITIVE: DecoderQuery.POSITIVE,
    Direction.NEGATIVE: DecoderQuery.NEGATIVE,
    Direction.OTHER: DecoderQuery.OTHER,
}
ARGUMENT_QUERIES = {
    "trigger": DecoderQuery.TRIGGER,
    "amount": DecoderQuery.AMOUNT,
    "baseline": DecoderQuery.BASELINE,
    "dataset": DecoderQuery.DATASET,
}
# Direction and outcome are classified at this query's step, the first that has read the trigger.
VERDICT_QUERY = DecoderQuery.AMOUNT
_MOST_EFFECTS = 8
_MOST_OPERATIONS = 4


@dataclass(frozen=True, slots=True)
class Turn:
    """One step of the decoder. A query with several answers is asked until its answer is empty."""

    query: DecoderQuery
    effect: WordRange | None = None  # what the query is about; for a definition, an operation
    given: tuple[WordRange, ...] = ()  # its answers so far
    previous: WordRange | None = None  # the answer of the turn before


@dataclass(frozen=True, slots=True)
class Verdict:
    """The logits of an effect's direction and outcome, in the order of those enums."""

    directions: Sequence[float]
    outcomes: Sequence[float]


@dataclass(frozen=True, slots=True)
class SpanAnswer:
    words: WordRange | None
    probability: float = 1.0  # of these very words, or of the empty answer
    not_empty: float = 1.0  # the probability that there is any answer
    overlapping: float = 1.0  # the probability of these words or of a span that overlaps them
    verdict: Verdict | None = None  # given at `VERDICT_QUERY`


@dataclass(slots=True)
class Transcript:
    turns: list[tuple[Turn, SpanAnswer]] = field(default_factory=list)

    def answers(self, query: DecoderQuery, effect: WordRange | None = None) -> list[SpanAnswer]:
        return [answer for turn, answer in self.turns if (turn.query, turn.effect) == (query, effect)]

    def operations(self) -> list[WordRange]:
        asked = DIRECTION_QUERIES.values()
        return list(
            dict.fromkeys(each.words for turn, each in self.turns if turn.query in asked and each.words)
        )


Dialogue = Generator[Turn, SpanAnswer, None]


def ask(
    transcript: Transcript, query: DecoderQuery, effect: WordRange | None, most: int
) -> Generator[Turn, SpanAnswer, Sequence[WordRange]]:
    given: tuple[WordRange, ...] = ()
    while len(given) < most:
        turn = Turn(query, effect, given, transcript.turns[-1][1].words if transcript.turns else None)
        answer = yield turn
        transcript.turns.append((turn, answer))
        if answer.words is None:
            break
        given += (answer.words,)
    return given


def _ask_operations(transcript: Transcript, effect: WordRange) -> Dialogue:
    for query in DIRECTION_QUERIES.values():
        yield from ask(transcript, query, effect, _MOST_OPERATIONS)


def given_effect_dialogue(effect: WordRange, transcript: Transcript) -> Dialogue:
    """The operation queries for a given effect, whatever the model answers to the first query."""
    yield Turn(DecoderQuery.EFFECTS)
    yield Turn(DecoderQuery.EFFECTS, given=(effect,), previous=effect)
    transcript.turns += [
        (Turn(DecoderQuery.EFFECTS), SpanAnswer(effect)),
        (Turn(DecoderQuery.EFFECTS), SpanAnswer(None)),
    ]
    yield from _ask_operations(transcript, effect)
    yield from ask(transcript, DecoderQuery.TRIGGER, effect, 1)
    yield from ask(transcript, VERDICT_QUERY, effect, 1)


def mechanism_dialogue(transcript: Transcript, definitions: bool = True) -> Dialogue:
    """The effects, each effect's operations, each effect's arguments, and each operation's definition."""
    effects = yield from ask(transcript, DecoderQuery.EFFECTS, None, _MOST_EFFECTS)
    for effect in effects:
        yield from _ask_operations(transcript, effect)
    for effect in effects:
        for query in ARGUMENT_QUERIES.values():
            yield from ask(transcript, query, effect, 1)
    for operation in transcript.operations() if definitions else ():
        yield from ask(transcript, DecoderQuery.DEFINITION, operation, 1)
