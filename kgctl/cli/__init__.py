"""The command line. Command modules import their jobs inside the command, so that --help stays quick."""

import io
import os
import sys
from typing import Annotated

import typer
from typer.core import TyperCommand, TyperGroup

from kg.errors import KgctlError
from kgctl.cli import training
from kgctl.cli.commands import (
    ask,
    corrections,
    demo,
    events,
    explain,
    export,
    graph,
    ingest,
    mcp,
    serve,
    status,
    survey,
)

app = typer.Typer(
    name="kgctl",
    help='Answer "how to improve X for task Y" from the research literature, with the evidence.',
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for module in (
    demo,
    ingest,
    ask,
    survey,
    explain,
    events,
    serve,
    mcp,
    export,
    corrections,
    graph,
    status,
):
    app.add_typer(module.app)
app.add_typer(training.train, name="train")
app.add_typer(training.evaluate, name="eval")
app.add_typer(training.data, name="data")


_storeless = typer.Typer(add_completion=False)


@_storeless.command()
def _ignore_home(home: Annotated[str, typer.Option(hidden=True, expose_value=False)] = "") -> None:
    """A dummy command whose option `_accept_home` copies, since Typer can't build an option alone."""


def _accept_home(command: object) -> None:
    """Commands that use no store take --home too, so that a script can pass it to all."""
    if isinstance(command, TyperGroup):
        for each in command.commands.values():
            _accept_home(each)
    elif isinstance(command, TyperCommand) and not any("--home" in each.opts for each in command.params):
        command.params += typer.main.get_command(_storeless).params


def _fail(cause: str, fix: str | None = None) -> None:
    from kgctl.cli.terminal import printable

    sys.stderr.write(printable(f"error: {cause}\n{fix}\n" if fix else f"error: {cause}\n"))
    sys.exit(1)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    # Silence the model libraries' logging, which would bury kgctl's own progress output.
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    command = typer.main.get_command(app)
    _accept_home(command)
    try:
        command()
    except KgctlError as error:
        _fail(error.cause, error.fix)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}." if error.filename else f"{error}.")
