"""`train detector`, `train extractor` and `train confidence`."""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from extractors.training.recipes import (
    LEAST_CONFIDENCE,
    PAPER_DETECTOR,
    PAPER_EXTRACTOR,
    Augmentation,
    DetectorRecipe,
    ExtractorRecipe,
)
from kgctl.cli.common import DeviceOption
from kgctl.cli.training.groups import (
    LabelsOption,
    OutputOption,
    command_line,
    recipe_options,
    train,
)


class MkgPreset(StrEnum):
    SHIPPED = "shipped"
    PAPER = "paper"


DataOption = Annotated[Path | None, typer.Option("--data", metavar="DIR", help="The MKG authors' data.")]
PresetOption = Annotated[MkgPreset, typer.Option(help="The recipe that the other options change.")]
BackboneOption = Annotated[
    str | None, typer.Option(help="A Hugging Face model, as NAME, NAME@REVISION or a folder.")
]
EpochsOption = Annotated[int | None, typer.Option(min=1, help="Passes over the data.")]
RateOption = Annotated[float | None, typer.Option(min=0, help="The peak learning rate.")]
RankOption = Annotated[int | None, typer.Option(min=1, help="The rank of the adapters.")]
LayersOption = Annotated[
    int | None, typer.Option(min=1, help="Keep only this many of an encoder-only backbone's layers.")
]
FrozenOption = Annotated[
    int | None, typer.Option(min=0, help="How many of the encoder's lowest layers are not trained.")
]
DropoutOption = Annotated[bool, typer.Option(help="Hide random states and words, against overfitting.")]
BatchOption = Annotated[int | None, typer.Option(min=1, help="Examples in a step.")]
SeedOption = Annotated[int | None, typer.Option(min=0, max=2**31, help="The random seed.")]
StartOption = Annotated[
    str | None,
    typer.Option(metavar="DIR", help="Go on from the weights in this folder, with their backbone and sizes."),
]
RepeatsOption = Annotated[int | None, typer.Option(min=1, help="How often an epoch holds the --data labels.")]


def _train(
    preset: DetectorRecipe | ExtractorRecipe,
    folder: Path | None,
    labels: list[Path] | None,
    output: Path,
    device: str,
    **changes: Any,
) -> None:
    from kgctl.cli.terminal import TerminalProgress
    from kgctl.jobs.training.models import train_model

    weights = train_model(
        replace(preset, **{name: value for name, value in changes.items() if value is not None}),
        data=folder,
        labels=labels or [],
        output=output,
        command=command_line(),
        device=device,
        progress=TerminalProgress(),
    )
    typer.echo(f"Wrote {weights}. Next: kgctl train confidence --labels FILE --output {output}")


@train.command("detector")
def train_detector(
    output: OutputOption,
    folder: DataOption = None,
    labels: LabelsOption = None,
    preset: PresetOption = MkgPreset.SHIPPED,
    augment: Annotated[list[Augmentation] | None, typer.Option(help="Extra examples. Repeatable.")] = None,
    backbone: BackboneOption = None,
    epochs: EpochsOption = None,
    rate: RateOption = None,
    rank: RankOption = None,
    batch: BatchOption = None,
    seed: SeedOption = None,
    start_from: StartOption = None,
    authors_repeats: RepeatsOption = None,
    device: DeviceOption = "auto",
    layers: LayersOption = None,
    frozen_layers: FrozenOption = None,
    dropout: DropoutOption = True,
) -> None:
    """Train the model that tells whether an abstract reports a mechanism."""
    changes = recipe_options(locals(), DetectorRecipe)
    recipe = PAPER_DETECTOR if preset is MkgPreset.PAPER else DetectorRecipe()
    _train(recipe, folder, labels, output, device, augmentations=tuple(augment or ()) or None, **changes)


@train.command("extractor")
def train_extractor(
    output: OutputOption,
    folder: DataOption = None,
    labels: LabelsOption = None,
    preset: PresetOption = MkgPreset.SHIPPED,
    scierc_epochs: Annotated[
        int | None, typer.Option(min=0, help="Passes over SciERC's entities first.")
    ] = None,
    negative_share: Annotated[
        float | None, typer.Option(min=0, max=1, help="The share used of the abstracts with no mechanism.")
    ] = None,
    gain_share: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="The share used of those with no harm and nothing preserved."),
    ] = None,
    denied_share: Annotated[
        float | None, typer.Option(min=0, max=1, help="The share of abstracts also reworded as denials.")
    ] = None,
    authors_conventions: Annotated[
        bool,
        typer.Option(
            "--authors-conventions", help="Learn the conventions of --data as a switch, off when ingesting."
        ),
    ] = False,
    sentences_dropped: Annotated[
        float | None, typer.Option(min=0, max=1, help="The share left out of the unlabelled sentences.")
    ] = None,
    frozen_layers: FrozenOption = None,
    dropout: DropoutOption = True,
    steps: Annotated[int | None, typer.Option(min=1, help="End the schedule after this many steps.")] = None,
    decay_share: Annotated[
        float | None, typer.Option(min=0, max=1, help="The share of the steps over which the rate decays.")
    ] = None,
    backbone: BackboneOption = None,
    epochs: EpochsOption = None,
    rate: RateOption = None,
    rank: RankOption = None,
    batch: BatchOption = None,
    seed: SeedOption = None,
    start_from: StartOption = None,
    authors_repeats: RepeatsOption = None,
    device: DeviceOption = "auto",
    layers: LayersOption = None,
    harm_repeats: Annotated[
        int | None, typer.Option(min=1, help="How often an epoch holds each abstract with a harm.")
    ] = None,
) -> None:
    """Train the query-guided model that finds effects, operations and directions."""
    changes = recipe_options(locals(), ExtractorRecipe)
    recipe = PAPER_EXTRACTOR if preset is MkgPreset.PAPER else ExtractorRecipe()
    _train(recipe, folder, labels, output, device, **changes)


@train.command("confidence")
def train_confidence(
    output: OutputOption,
    labels: LabelsOption = None,
    least: Annotated[
        float, typer.Option(min=0, max=1, help="Mechanisms of lower confidence are dropped.")
    ] = LEAST_CONFIDENCE,
    device: DeviceOption = "auto",
) -> None:
    """Calibrate the models in --output on labels that they were not trained on."""
    from kgctl.cli.terminal import TerminalProgress
    from kgctl.jobs.training import models as training

    weights = training.train_confidence(
        labels=labels or [],
        least=least,
        output=output,
        command=command_line(),
        device=device,
        progress=TerminalProgress(),
    )
    typer.echo(f"Wrote {weights}. Use these models with --models {output}.")
