"""Options and output that several commands share."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, TextIO

import typer

from kg.text.controls import json_text, printable
from queries.options import Option, with_search_options

MOST_BEAMS = 50

HomeOption = Annotated[
    Path | None,
    typer.Option("--home", envvar="KGCTL_HOME", metavar="DIR", help="The folder that holds the store."),
]
DeviceOption = Annotated[str, typer.Option(envvar="KGCTL_DEVICE", help="auto, cpu, cuda or cuda:N.")]


ModelsOption = Annotated[
    Path | None,
    typer.Option(
        "--models",
        envvar="KGCTL_MODELS",
        metavar="DIR",
        help="Weights from `kgctl train`, before the shipped ones.",
    ),
]
AnthologyOption = Annotated[
    str | None,
    typer.Option(
        metavar="DIR|URL",
        help="A folder, mirror or tar archive of the Anthology's XML. Also KGCTL_ANTHOLOGY.",
    ),
]


OutputOption = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write here, instead of to stdout.")
]


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


FormatOption = Annotated[Format, typer.Option("--format", help="Text for people, JSON for scripts.")]


def print_json(value: object, *, indent: int | None = 2) -> None:
    sys.stdout.write(json_text(value, indent=indent) + "\n")


def _flag(option: Option) -> Any:
    return Annotated[option.kind, typer.Option(*option.flags, metavar=option.metavar, help=option.meaning)]


search_flags = with_search_options(_flag)  # gives a command with `**options` all of ask's flags


def file_or_stdout(output: Path | None) -> Path | TextIO:
    return sys.stdout if output is None or str(output) == "-" else output


def print_lines(*lines: str | None) -> None:
    """Print each line that is not empty, with control characters made harmless."""
    sys.stdout.writelines(f"{printable(line)}\n" for line in lines if line)
