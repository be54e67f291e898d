"""`kgctl data readings`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from kg.text.wording import counted
from kgctl.cli.common import AnthologyOption, DeviceOption, Format, FormatOption, print_json
from kgctl.cli.training.groups import data


@data.command()
def readings(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The .npz file to make or add to.")
    ],
    anthology: AnthologyOption = None,
    shard: Annotated[
        str, typer.Option(metavar="I/N", help="Run the models on the I-th of N equal parts.")
    ] = "1/1",
    merge: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Take another run's readings. Repeatable.")
    ] = None,
    from_home: Annotated[
        list[Path] | None,
        typer.Option(metavar="DIR", help="Take what the same models have read in a home. Repeatable."),
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Run the models on at most this many papers.")
    ] = None,
    device: DeviceOption = "auto",
    output_format: FormatOption = Format.TEXT,
) -> None:
    """Run the shipped models over the Anthology, and write readings that spare every ingest that work.

    Stop it at any time: the same command carries on.
    """
    from kgctl.cli.terminal import TerminalProgress, printable
    from kgctl.jobs.readings import make_readings

    progress = TerminalProgress()
    try:
        report = make_readings(
            output.expanduser(),
            anthology=anthology,
            shard=shard,
            merge=[path.expanduser() for path in merge or ()],
            homes=[path.expanduser() for path in from_home or ()],
            limit=limit,
            device=device,
            progress=progress,
        )
    except KeyboardInterrupt:
        progress.note("Stopped. Finished batches are kept, and the same command carries on.")
        raise typer.Exit(130) from None
    if output_format is Format.JSON:
        print_json(asdict(report))
        return
    lines = [
        f"{output} holds the readings of {counted(report.papers, 'paper')} in {report.bytes / 1e6:.1f} MB:",
        f"  {report.kept:,} kept, {report.merged:,} merged, {report.from_homes:,} taken from homes,"
        f" {report.extracted:,} read in this run.",
        f"It lacks {report.missing:,} of the Anthology's abstracts." if report.missing else "It is complete.",
    ]
    typer.echo(printable("\n".join(lines)))
