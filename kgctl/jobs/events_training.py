"""Training APE's prefix and adapters."""

from collections.abc import Sequence
from pathlib import Path

from extractors.ape.benchmarks import read_prompts
from extractors.ape.events import Dataset
from extractors.ape.prompts import Prompt
from extractors.ape.recipe import ApeRecipe, Phase
from extractors.ape.train import Material, train_phase
from extractors.ape.weights import Weights
from extractors.runtime import choose_device
from kg.progress import Progress


def _benchmarks(recipe: ApeRecipe, data: Path, datasets: Sequence[Dataset]) -> Material:
    datasets = sorted(set(datasets))

    def prompts(split: str) -> list[Prompt]:
        return [each for dataset in datasets for each in read_prompts(data, dataset, split, recipe.wording)]

    return Material(
        source=" and ".join(datasets),
        train=prompts("train"),
        dev=[] if recipe.dev_events == 0 else prompts("dev"),
    )


def train_prefix(
    recipe: ApeRecipe,
    *,
    data: Path,
    datasets: Sequence[Dataset],
    start_from: Path | None,
    output: Path,
    command: str,
    device: str,
    progress: Progress,
) -> Weights:
    """The first phase, on several datasets at once."""
    return train_phase(
        recipe,
        _benchmarks(recipe, data, datasets),
        base=Weights.at(start_from, Phase.OVERLAP) if start_from else None,
        output=output,
        command=command,
        device=choose_device(device),
        progress=progress,
    )
