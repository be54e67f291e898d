"""Training APE, in either of its two phases."""

import random
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import torch

from extractors.ape.events import Argument, Event
from extractors.ape.model import Ape
from extractors.ape.prompts import Prompt
from extractors.ape.recipe import DEFAULT_BACKBONE, ApeRecipe, Part, Phase
from extractors.ape.tokens import Example
from extractors.ape.weights import Run, Weights
from extractors.runtime.backbones import pinned
from extractors.runtime.precision import Hardware
from extractors.training.ape.scoring import arg_c
from extractors.training.loop import fit, shuffled_batches
from extractors.training.scoring.intervals import Score
from kg.errors import InputError
from kg.progress import Progress

T = TypeVar("T")

_WARM_UP_SHARE = 0.1


@dataclass(frozen=True, kw_only=True)
class Material:
    """A run's training prompts, and the dev prompts and metric that select its best weights."""

    source: str  # in words, for the card
    train: Sequence[Prompt]
    dev: Sequence[Prompt]
    score: Callable[[Sequence[Event], Sequence[Sequence[Argument]]], Score] = arg_c


def sampled(items: Sequence[T], count: int | None, seed: int) -> list[T]:
    """With one seed, a smaller sample is part of a larger one."""
    return random.Random(seed).sample(items, len(items))[:count]


def _rounds(examples: Sequence[Example], recipe: ApeRecipe, rng: random.Random) -> list[list[list[Example]]]:
    """All the run's batches, in rounds of `check_every` steps. Dev is scored after each round."""
    steps = recipe.steps or (recipe.epochs or 1) * -(-len(examples) // recipe.batch)
    batches: list[list[Example]] = []
    while len(batches) < steps:
        batches += shuffled_batches(examples, lambda example: len(example.source), recipe.batch, rng)
    del batches[steps:]
    return [batches[start : start + recipe.check_every] for start in range(0, steps, recipe.check_every)]


def _backbone(recipe: ApeRecipe, base: Weights | None) -> str:
    if base and recipe.backbone not in (None, base.backbone, base.backbone.partition("@")[0]):
        raise InputError(
            f"{base.path} is for {base.backbone}, not {recipe.backbone}.", "Leave --backbone out."
        )
    return base.backbone if base else pinned(recipe.backbone or DEFAULT_BACKBONE)


def train_phase(
    recipe: ApeRecipe,
    material: Material,
    *,
    base: Weights | None,
    untrained: Collection[Part] = (),
    output: Path,
    command: str,
    hardware: Hardware,
    progress: Progress,
) -> Weights:
    """Train one part on top of `base`, resuming if interrupted. `untrained` parts keep random values."""
    if recipe.shots and recipe.shots > len(material.train):
        raise InputError(f"There are only {len(material.train)} training events.", "Ask for fewer --shots.")
    backbone, earlier = _backbone(recipe, base), base.runs if base else ()
    torch.manual_seed(recipe.seed)
    parts = {recipe.tune, *untrained, *(base.parts if base else ())}
    model = Ape(backbone, parts, recipe.dropout).placed_on(hardware)
    if base:
        base.put_into(model)
    model.tune(recipe.tune, type_tokens=recipe.phase is Phase.OVERLAP)
    examples = [model.tokenizer.example(each) for each in sampled(material.train, recipe.shots, recipe.seed)]
    # A run that continues from earlier weights shuffles the examples differently.
    rounds = _rounds(examples, recipe, random.Random(f"{recipe.seed} {len(earlier)}"))
    dev = sampled(material.dev, recipe.dev_events, seed=0)

    def dev_score() -> float:
        return material.score([prompt.event for prompt in dev], model.extract(dev)).value

    output.mkdir(parents=True, exist_ok=True)
    checkpoint = output / f"{recipe.phase}.checkpoint"
    fitted = fit(
        model,
        rounds,
        model.loss,
        recipe,
        checkpoint=checkpoint,
        data=(examples, len(dev), earlier, sorted(model.parts)),
        progress=progress,
        warm_up_share=_WARM_UP_SHARE,
        score=dev_score if dev else None,
        epoch_name="Round",
    )
    steps = sum(map(len, rounds))
    run = Run(
        phase=recipe.phase.value,
        tuned=recipe.tune.value,
        data=f"{len(examples)} events from {material.source}",
        steps=steps,
        batch=recipe.batch,
        seconds=round(fitted.seconds, 1),
        seed=recipe.seed,
        kept_step=fitted.best_step or steps,
    )
    weights = Weights(
        path=output / f"{recipe.phase}.safetensors",
        backbone=backbone,
        phase=recipe.phase,
        tuned=recipe.tune,
        parts=model.parts,
        wording=recipe.wording,
        datasets=tuple(dict.fromkeys(prompt.event.dataset for prompt in material.train)),
        runs=(*earlier, run),
        consulted_below=recipe.consulted_below,
    )
    chosen_on = f"{len(dev)} dev events, greedy, that chose these weights: {material.score([], []).name}"
    scores = {} if fitted.best_score is None else {chosen_on: fitted.best_score}
    weights.save(model, recipe, command, scores)
    checkpoint.unlink()
    return weights
