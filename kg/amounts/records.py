"""An amount as numbers. None always means that the abstract doesn't say."""

from dataclasses import dataclass
from enum import StrEnum

PERCENT, POINTS, TIMES, ORDERS = "%", "points", "times", "orders of magnitude"


class AmountShape(StrEnum):
    """How an amount's numbers belong together."""

    SINGLE = "single"
    RANGE = "range"  # the lowest and the highest
    LIST = "list"  # one for each dataset or setting
    FROM_TO = "from_to"  # the score before and the score after


class AmountBound(StrEnum):
    UP_TO = "up_to"
    UNDER = "under"
    OVER = "over"
    AT_LEAST = "at_least"
    ABOUT = "about"


class AmountKind(StrEnum):
    CHANGE = "change"  # a gain or a loss; the claim's direction says which
    SCORE = "score"  # the level that was reached


class AmountScale(StrEnum):
    RELATIVE = "relative"
    ABSOLUTE = "absolute"


@dataclass(frozen=True, slots=True, kw_only=True)
class Amount:
    """What the words of a claim's amount say."""

    numbers: tuple[float, ...]
    shape: AmountShape = AmountShape.SINGLE
    unit: str | None = None  # one of the four above, or a measure such as "ms" or "GB"
    bound: AmountBound | None = None
    kind: AmountKind | None = None
    scale: AmountScale | None = None

    @property
    def value(self) -> float | None:
        """The number, where there is only one."""
        return self.numbers[0] if self.shape is AmountShape.SINGLE else None
