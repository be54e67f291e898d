"""`train ape prefix`, `adapter` and `all`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from extractors.ape.events import Dataset
from extractors.ape.recipe import ApePreset, ApeRecipe, Part, Wording
from kgctl.cli.common import DeviceOption
from kgctl.cli.training.groups import LabelsOption, OutputOption, command_line, recipe_options

if TYPE_CHECKING:
    from extractors.ape.weights import Weights
    from kgctl.jobs.training.events import Sources, Training

ape = typer.Typer(help="Train APE, which finds an event's arguments.", no_args_is_help=True)

_DATA = typer.Option("--data", metavar="DIR", help="The folder that holds a folder for each dataset.")
_LARGEST_SEED = 2**31
_PAPER_SEEDS = range(5)

DataOption = Annotated[Path | None, _DATA]
DatasetsOption = Annotated[list[Dataset], typer.Option("--dataset", help="Repeatable.")]
PresetOption = Annotated[ApePreset, typer.Option(help="The recipe that the other options change.")]
StartOption = Annotated[
    Path | None, typer.Option(metavar="WEIGHTS", help="Go on from this phase's finished weights.")
]
TuneOption = Annotated[Part | None, typer.Option(help="Train this part in place of the usual one.")]
PronounsOption = Annotated[
    bool | None, typer.Option("--pronouns/--type-tokens", help='Slots read "someone", or are type tokens.')
]
BackboneOption = Annotated[
    str | None, typer.Option(help="facebook/bart-base, facebook/bart-large or a folder.")
]
StepsOption = Annotated[int | None, typer.Option(min=1, help="The budget in steps.")]
EpochsOption = Annotated[int | None, typer.Option(min=1, help="The budget in passes over the data.")]
ShotsOption = Annotated[int | None, typer.Option(min=1, help="Train on so many events, drawn by the seed.")]
WindowOption = Annotated[int | None, typer.Option(min=1, max=300, help="Words on each side of the trigger.")]
RateOption = Annotated[float | None, typer.Option(min=0, help="The peak learning rate.")]
BatchOption = Annotated[int | None, typer.Option(min=1, help="Events in a step.")]
DropoutOption = Annotated[float | None, typer.Option(min=0, max=0.9, help="On BART's hidden states.")]
CheckOption = Annotated[int | None, typer.Option(min=1, help="Steps between two looks at dev.")]
DevEventsOption = Annotated[
    int | None, typer.Option(min=0, help="Dev events to choose the weights on. With 0 the last are kept.")
]
SeedOption = Annotated[int | None, typer.Option(min=0, max=_LARGEST_SEED, help="The random seed.")]


def _training(sources: "Sources", preset: ApePreset, output: Path, device: str, **changes: Any) -> "Training":
    from kgctl.cli.terminal import TerminalProgress
    from kgctl.jobs.training.events import Training

    return Training(
        sources=sources,
        preset=preset,
        changes=changes,
        output=output,
        command=command_line(),
        device=device,
        progress=TerminalProgress(),
    )


def _announce(weights: "Weights") -> None:
    from kgctl.cli.terminal import printable

    typer.echo(printable(f"Wrote {weights.path}: {weights.runs[-1].summary}."))


@ape.command("prefix")
def train_prefix(
    output: OutputOption,
    data: Annotated[Path, _DATA],
    datasets: DatasetsOption,
    joint: Annotated[
        bool, typer.Option("--joint", help="Extract each dataset's own roles, not the entity types.")
    ] = False,
    start_from: StartOption = None,
    preset: PresetOption = ApePreset.CPU,
    tune: TuneOption = None,
    pronouns: PronounsOption = None,
    backbone: BackboneOption = None,
    steps: StepsOption = None,
    epochs: EpochsOption = None,
    shots: ShotsOption = None,
    window: WindowOption = None,
    rate: RateOption = None,
    batch: BatchOption = None,
    dropout: DropoutOption = None,
    check_every: CheckOption = None,
    dev_events: DevEventsOption = None,
    seed: SeedOption = None,
    device: DeviceOption = "auto",
) -> None:
    """The first phase: what several datasets share."""
    changes = recipe_options(locals(), ApeRecipe, Wording)
    from kgctl.jobs.training.events import Sources

    sources = Sources(data=data, datasets=datasets)
    _announce(
        _training(sources, preset, output, device, role_slots=joint or None, **changes).prefix(start_from)
    )


@ape.command("adapter")
def train_adapter(
    output: OutputOption,
    prefix: Annotated[
        str | None, typer.Option(metavar="WEIGHTS|shipped|random|none", help="What the first phase wrote.")
    ] = None,
    data: DataOption = None,
    dataset: Annotated[Dataset | None, typer.Option(help="The benchmark in --data.")] = None,
    labels: LabelsOption = None,
    dev_labels: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Labels to choose the weights on. Repeatable.")
    ] = None,
    start_from: StartOption = None,
    preset: PresetOption = ApePreset.CPU,
    tune: TuneOption = None,
    pronouns: PronounsOption = None,
    backbone: BackboneOption = None,
    steps: StepsOption = None,
    epochs: EpochsOption = None,
    shots: ShotsOption = None,
    window: WindowOption = None,
    rate: RateOption = None,
    batch: BatchOption = None,
    dropout: DropoutOption = None,
    check_every: CheckOption = None,
    dev_events: DevEventsOption = None,
    seed: SeedOption = None,
    device: DeviceOption = "auto",
    consulted_below: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="Ingests ask it only where the extractor is less sure than this."),
    ] = None,
) -> None:
    """The second phase: one benchmark's roles, or with --labels the result event's."""
    changes = recipe_options(locals(), ApeRecipe, Wording)
    from kgctl.jobs.training.events import Sources

    datasets = [dataset] if dataset else []
    sources = Sources(data=data, datasets=datasets, labels=labels or (), dev_labels=dev_labels or ())
    _announce(_training(sources, preset, output, device, **changes).adapter(prefix, start_from))


@ape.command("all")
def train_all(
    output: OutputOption,
    data: Annotated[Path, _DATA],
    datasets: DatasetsOption,
    seeds: Annotated[
        list[int] | None,
        typer.Option("--seed", min=0, max=_LARGEST_SEED, help="Repeatable. The paper's preset runs five."),
    ] = None,
    preset: PresetOption = ApePreset.CPU,
    backbone: BackboneOption = None,
    steps: StepsOption = None,
    epochs: EpochsOption = None,
    device: DeviceOption = "auto",
) -> None:
    """Both phases for each seed: a prefix on all the datasets, then an adapter for each."""
    changes = recipe_options(locals(), ApeRecipe, Wording)
    from kgctl.jobs.training.events import Sources

    training = _training(Sources(data=data, datasets=datasets), preset, output, device, **changes)
    for weights in training.both_phases(seeds or (_PAPER_SEEDS if preset is ApePreset.PAPER else [0])):
        _announce(weights)
