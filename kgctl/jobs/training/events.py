"""Training APE's prefix and adapters."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from extractors.ape.events import Dataset
from extractors.ape.prompts import Prompt
from extractors.ape.recipe import ApePreset, ApeRecipe, Part, Phase, changed, preset_recipe
from extractors.ape.results import result_prompts, with_contrasts_repeated
from extractors.ape.weights import Weights
from extractors.runtime.cards import SHIPPED, read_card
from extractors.runtime.precision import choose_hardware
from extractors.training.ape.benchmarks import read_prompts
from extractors.training.ape.scoring import overlap_f1
from extractors.training.ape.train import Material, train_phase
from extractors.training.corpus.labelled import read_labelled
from kg.errors import InputError
from kg.progress import Progress

SHIPPED_PREFIX, RANDOM_PREFIX, NO_PREFIX = "shipped", "random", "none"


@dataclass(frozen=True, kw_only=True)
class Sources:
    """Benchmarks in a data folder, or label files for the result event."""

    data: Path | None = None
    datasets: Sequence[Dataset] = ()
    labels: Sequence[Path] = ()
    dev_labels: Sequence[Path] = ()

    def material(self, recipe: ApeRecipe) -> Material:
        if self.labels and not (self.data or self.datasets):
            return self._results(recipe)
        if self.data and self.datasets and not (self.labels or self.dev_labels):
            return self._benchmarks(recipe, self.data)
        raise InputError(
            "The options don't name one source of training events.",
            "Give either --data DIR with --dataset NAME, or --labels FILE.",
        )

    def _benchmarks(self, recipe: ApeRecipe, data: Path) -> Material:
        datasets = sorted(set(self.datasets))

        def prompts(split: str) -> list[Prompt]:
            return [each for name in datasets for each in read_prompts(data, name, split, recipe.wording)]

        dev = [] if recipe.dev_events == 0 else prompts("dev")
        return Material(source=" and ".join(datasets), train=prompts("train"), dev=dev)

    def _results(self, recipe: ApeRecipe) -> Material:
        train, dev = (
            read_labelled(None, "train", files) if files else [] for files in (self.labels, self.dev_labels)
        )
        return Material(
            source=" and ".join(path.name for path in self.labels),
            train=result_prompts(with_contrasts_repeated(train), recipe.wording),
            dev=result_prompts(dev, recipe.wording),
            score=overlap_f1,
        )


@dataclass(frozen=True, kw_only=True)
class Training:
    """What the training commands share. `changes` to the preset's recipe are those that `changed` takes."""

    sources: Sources
    preset: ApePreset
    changes: dict[str, Any]
    output: Path
    command: str
    device: str
    progress: Progress

    def _train(self, recipe: ApeRecipe, base: Weights | None, untrained: Sequence[Part] = ()) -> Weights:
        recipe = changed(recipe, **self.changes)
        return train_phase(
            recipe,
            self.sources.material(recipe),
            base=base,
            untrained=untrained,
            output=self.output,
            command=self.command,
            hardware=choose_hardware(self.device),
            progress=self.progress,
        )

    def _go_on(self, phase: Phase, start_from: Path) -> Weights:
        base = Weights.at(start_from, phase)
        recipe = preset_recipe(self.preset, phase, self.changes.get("tune") or base.tuned)
        return self._train(replace(recipe, wording=base.wording), base)

    def prefix(self, start_from: Path | None = None) -> Weights:
        """The first phase, on several datasets at once."""
        if start_from:
            return self._go_on(Phase.OVERLAP, start_from)
        return self._train(preset_recipe(self.preset, Phase.OVERLAP, self.changes.get("tune")), None)

    def adapter(self, prefix: str | None, start_from: Path | None = None) -> Weights:
        """The second phase, on the first one's weights, on a random prefix or on none."""
        if bool(prefix) == bool(start_from):
            raise InputError(
                "An adapter needs either --prefix or --start-from, whose weights hold their own prefix.",
                f"--prefix takes your own weights, {SHIPPED_PREFIX}, {RANDOM_PREFIX} or {NO_PREFIX}.",
            )
        if start_from:
            return self._go_on(Phase.SPECIFIC, start_from)
        recipe = preset_recipe(self.preset, Phase.SPECIFIC, self.changes.get("tune"))
        if prefix in (RANDOM_PREFIX, NO_PREFIX):
            return self._train(recipe, None, [Part.PREFIX] if prefix == RANDOM_PREFIX else [])
        base = Weights.at(SHIPPED if prefix == SHIPPED_PREFIX else Path(str(prefix)), Phase.OVERLAP)
        return self._train(changed(recipe, pronouns=base.wording.pronouns), base)

    def _finished(self, phase: Phase) -> Weights | None:
        path = self.output / f"{phase}.safetensors"
        return Weights.at(path) if path.is_file() and read_card(path).command == self.command else None

    def both_phases(self, seeds: Sequence[int]) -> Iterator[Weights]:
        """For each seed a prefix on all the datasets, then each one's adapter. Finished runs are kept."""
        # A missing template should stop the command now, not after the first phase.
        self.sources.material(changed(preset_recipe(self.preset, Phase.SPECIFIC), **self.changes))
        for seed in seeds:
            first = replace(self, changes=self.changes | {"seed": seed}, output=self.output / f"seed-{seed}")
            prefix = first._finished(Phase.OVERLAP) or first.prefix()
            yield prefix
            for dataset in self.sources.datasets:
                sources = replace(self.sources, datasets=[dataset])
                second = replace(first, sources=sources, output=first.output / dataset)
                yield second._finished(Phase.SPECIFIC) or second.adapter(str(prefix.path))
