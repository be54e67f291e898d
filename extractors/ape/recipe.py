"""The settings of APE's two training phases. Imports no torch."""

from dataclasses import dataclass, fields, replace
from enum import StrEnum
from typing import Any

from kg.errors import InputError


class Phase(StrEnum):
    """A training phase. Its value names its weight file and the part that it trains by default."""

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
    """The prompt's format. Inference must use the one that training used."""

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
    # The pipeline runs it only where the extractor is less sure of its own arguments. None is always.
    consulted_below: float | None = None


OVERLAP = ApeRecipe(
    phase=Phase.OVERLAP, tune=Part.PREFIX, wording=Wording(role_slots=False), rate=1e-2, steps=2000
)
SPECIFIC = ApeRecipe(
    phase=Phase.SPECIFIC, tune=Part.ADAPTER, wording=Wording(), rate=3e-4, steps=1000, check_every=250
)


def _on_a_gpu(recipe: ApeRecipe, rate: float, epochs: int) -> ApeRecipe:
    """The rates are the paper's. It states no window, batch size or length of training."""
    wording = replace(recipe.wording, window=250)
    return replace(
        recipe,
        wording=wording,
        rate=rate,
        steps=None,
        epochs=epochs,
        dropout=0.1,
        check_every=1000,
        dev_events=None,
    )


class ApePreset(StrEnum):
    CPU = "cpu"
    PAPER = "paper"


_RECIPES = {
    (ApePreset.CPU, Phase.OVERLAP): OVERLAP,
    (ApePreset.CPU, Phase.SPECIFIC): SPECIFIC,
    (ApePreset.PAPER, Phase.OVERLAP): _on_a_gpu(OVERLAP, rate=1e-3, epochs=20),
    (ApePreset.PAPER, Phase.SPECIFIC): _on_a_gpu(SPECIFIC, rate=1e-4, epochs=20),
}
_BART_RATE = 2e-5


def preset_recipe(preset: ApePreset, phase: Phase, tune: Part | None = None) -> ApeRecipe:
    """A preset's recipe for a phase. The learning rate follows the part that is tuned, not the phase."""
    recipe = _RECIPES[preset, phase]
    rates = {each.tune: each.rate for (name, _), each in _RECIPES.items() if name is preset}
    return replace(recipe, tune=tune, rate=rates.get(tune, _BART_RATE)) if tune else recipe


def changed(recipe: ApeRecipe, **options: Any) -> ApeRecipe:
    """A copy of the recipe with the options that aren't None applied to it or to its `wording`."""
    given = {name: value for name, value in options.items() if value is not None}
    if {"steps", "epochs"} <= given.keys():
        raise InputError("Both --steps and --epochs are given.", "Give one of them.")
    wording = {each.name: given.pop(each.name) for each in fields(Wording) if each.name in given}
    if given.keys() & {"steps", "epochs"}:
        recipe = replace(recipe, steps=None, epochs=None)
    return replace(recipe, wording=replace(recipe.wording, **wording), **given)
