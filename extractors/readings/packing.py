"""Predictions with their text taken out, keyed by the hash of the title and abstract that they describe."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from extractors.readings.vector_code import decode_vector, encode_vector
from kg.records import Claim, Direction, Outcome, Paper, Prediction, Span, TaskScore, text_hash

# Files hold positions in these three, so reordering one needs a new file format.
_SPANS = ("operation", "effect", "trigger", "amount", "baseline", "dataset", "definition")
_DIRECTIONS = (Direction.POSITIVE, Direction.NEGATIVE, Direction.OTHER)
_OUTCOMES = (None, Outcome.BETTER, Outcome.WORSE, Outcome.UNKNOWN, Outcome.PRESERVED)
_SCORE_SCALE = 10_000
# Direction, outcome and confidence, then each span's start and length. An absent span has no length.
CLAIM_COLUMNS = 3 + 2 * len(_SPANS)


class PackedPrediction(NamedTuple):
    tasks: Sequence[tuple[str, int]]
    claims: Sequence[Sequence[int]]
    vector_code: bytes | None


def paper_key(paper: Paper) -> int:
    return int(text_hash(paper.title, paper.abstract), 16)


def _pack_claim(claim: Claim) -> list[int]:
    row = [
        _DIRECTIONS.index(claim.direction),
        _OUTCOMES.index(claim.stated_outcome),
        round(claim.confidence * _SCORE_SCALE),
    ]
    for name in _SPANS:
        span = getattr(claim, name)
        row += (span.start, len(span.text)) if span else (0, 0)
    return row


def _unpack_claim(abstract: str, row: Sequence[int]) -> Claim:
    direction, outcome, confidence, *offsets = row
    spans = zip(_SPANS, offsets[::2], offsets[1::2], strict=True)
    return Claim(
        direction=_DIRECTIONS[direction],
        stated_outcome=_OUTCOMES[outcome],
        confidence=confidence / _SCORE_SCALE,
        **{name: Span.of(abstract, start, start + length) for name, start, length in spans if length},
    )


@dataclass(frozen=True)
class Readings:
    """What one version of the models predicts for some papers."""

    models: str
    by_key: dict[int, PackedPrediction] = field(default_factory=dict)

    def add(self, prediction: Prediction) -> None:
        self.by_key[paper_key(prediction.paper)] = PackedPrediction(
            [(task.name, round(task.score * _SCORE_SCALE)) for task in prediction.tasks],
            [_pack_claim(claim) for claim in prediction.claims],
            prediction.vector and encode_vector(prediction.vector),
        )

    def find(self, paper: Paper) -> Prediction | None:
        """The prediction for exactly this title and abstract, whatever the paper's id or source."""
        packed = self.by_key.get(paper_key(paper))
        if packed is None:
            return None
        return Prediction(
            paper,
            tuple(TaskScore(name, score / _SCORE_SCALE) for name, score in packed.tasks),
            tuple(_unpack_claim(paper.abstract, row) for row in packed.claims),
            packed.vector_code and decode_vector(packed.vector_code),
        )
