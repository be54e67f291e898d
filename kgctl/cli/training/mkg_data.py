"""`data mechanisms` and `data labels`."""

from pathlib import Path
from typing import Annotated

import typer

from kgctl.cli.training.groups import (
    data,
)


@data.command("mechanisms")
def fetch_mechanisms(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    url: Annotated[str | None, typer.Option(help="A mirror of the authors' repository.")] = None,
) -> None:
    """Download the MKG authors' train and dev labels, and their copy of SciERC."""
    from kgctl.cli.terminal import TerminalProgress
    from kgctl.jobs.training.data import fetch_mkg

    fetch_mkg(folder, url, TerminalProgress())
    typer.echo(f"Ready for --data {folder}.")


@data.command("labels")
def join_labels(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    anthology: Annotated[
        str | None,
        typer.Option(envvar="KGCTL_ANTHOLOGY", metavar="DIR|URL", help="A copy of the Anthology's XML."),
    ] = None,
    pwc: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A folder with papers.jsonl.gz, for other fields' abstracts."),
    ] = None,
) -> None:
    """Join kgctl's model-labelled offsets to their abstracts, as files for --labels."""
    from kgctl.cli.terminal import TerminalProgress
    from kgctl.jobs.training.data import write_shipped_labels

    for path, count in write_shipped_labels(folder, anthology, pwc, TerminalProgress()):
        typer.echo(f"{path}: {count} abstracts")
