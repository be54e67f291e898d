"""`train ape`, `eval events` and `events`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from extractors.ape.events import Dataset
from extractors.ape.recipe import OVERLAP
from kgctl.cli import training
from kgctl.cli.common import DeviceOption
from kgctl.cli.training import OutputOption

app = typer.Typer()
ape = typer.Typer(help="Train APE, which finds an event's arguments.", no_args_is_help=True)
training.train.add_typer(ape, name="ape")


@ape.command("prefix")
def train_prefix(
    output: OutputOption,
    data: Annotated[Path, typer.Option(metavar="DIR")],
    dataset: Annotated[list[Dataset], typer.Option()],
    steps: Annotated[int, typer.Option(min=1)] = 2000,
    window: Annotated[int, typer.Option(min=1)] = 60,
    rate: Annotated[float, typer.Option(min=0)] = OVERLAP.rate,
    check_every: Annotated[int, typer.Option(min=1)] = OVERLAP.check_every,
    dev_events: Annotated[int, typer.Option(min=0)] = 200,
    start_from: Annotated[Path | None, typer.Option(metavar="WEIGHTS")] = None,
    device: DeviceOption = "auto",
) -> None:
    """The first phase: what several datasets share."""
    from kgctl.cli.terminal import TerminalProgress
    from kgctl.jobs import events_training

    wording = replace(OVERLAP.wording, window=window)
    weights = events_training.train_prefix(
        replace(
            OVERLAP, steps=steps, wording=wording, rate=rate, check_every=check_every, dev_events=dev_events
        ),
        data=data,
        datasets=dataset,
        start_from=start_from,
        output=output,
        command=training.command_line(),
        device=device,
        progress=TerminalProgress(),
    )
    typer.echo(f"Wrote {weights.path}.")
