"""The settings of APE's two training phases. Imports no torch."""

from dataclasses import dataclass
from enum import StrEnum


class Phase(StrEnum):
    """Named, like their weight files, after the part that they train by default."""

    OVERLAP = "prefix"
    SPECIFIC = "adapter"


class Part(StrEnum):
    PREFIX = "prefix"
    ADAPTER = "adapter"
    BART = "bart"


DEFAULT_BACKBONE = "facebook/bart-base"
PAPER_BEAMS = 10


@dataclass(frozen=True, kw_only=True)
class Wording:
    """How an event is put to the model. Inference repeats what training used."""

    window: int = 60  # words on each side of the trigger
    pronouns: bool = False  # in place of the type tokens
    role_slots: bool = True  # the event type's template; otherwise a slot for each entity type


@dataclass(frozen=True, kw_only=True)
class ApeRecipe:
    phase: Phase
    tune: Part
    wording: Wording
    rate: float
    steps: int | None  # where None, `epochs` decides
    epochs: int | None = None
    backbone: str | None = None  # where None, that of the weights to build on, or the default
    batch: int = 8
    dropout: float = 0.0
    shots: int | None = None
    check_every: int = 500  # steps
    dev_events: int | None = 200  # None is all of them, and 0 keeps the last weights
    seed: int = 0


OVERLAP = ApeRecipe(
    phase=Phase.OVERLAP, tune=Part.PREFIX, wording=Wording(role_slots=False), rate=1e-2, steps=2000
)
SPECIFIC = ApeRecipe(
    phase=Phase.SPECIFIC, tune=Part.ADAPTER, wording=Wording(), rate=3e-4, steps=1000, check_every=250
)
