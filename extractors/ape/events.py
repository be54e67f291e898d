"""Events over a document's words."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class Dataset(StrEnum):
    RAMS = "rams"
    WIKIEVENTS = "wikievents"
    GENEVA = "geneva"
    ACE05 = "ace05"


RESULTS = "results"  # the dataset name of kgctl's own result event


class Stretch(NamedTuple):
    """A range of word indices, with the end excluded."""

    start: int
    end: int

    def distance(self, other: "Stretch") -> int:
        return max(self.start - other.end, other.start - self.end)


@dataclass(frozen=True, slots=True)
class Argument:
    role: str
    words: Stretch


@dataclass(frozen=True, slots=True, kw_only=True)
class Event:
    dataset: str
    document: str
    type: str
    words: tuple[str, ...]
    trigger: Stretch
    arguments: tuple[Argument, ...] = ()
    known: tuple[Argument, ...] = ()  # given in the prompt, not asked for

    def __post_init__(self) -> None:
        for start, end in (self.trigger, *(each.words for each in self.arguments + self.known)):
            if not (isinstance(start, int) and isinstance(end, int)):
                raise ValueError(f"the offsets {start!r} and {end!r} are not both integers")
            if not 0 <= start < end <= len(self.words):
                raise ValueError(f"a span at word {start} is not within the {len(self.words)} words")

    def at(self, stretch: Stretch) -> tuple[str, ...]:
        return self.words[stretch.start : stretch.end]
