"""Options and output that several commands share."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from kg.text.controls import json_text

HomeOption = Annotated[
    Path | None,
    typer.Option("--home", envvar="KGCTL_HOME", metavar="DIR", help="The folder that holds the store."),
]
DeviceOption = Annotated[str, typer.Option(envvar="KGCTL_DEVICE", help="auto, cpu, cuda or cuda:N.")]


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


FormatOption = Annotated[Format, typer.Option("--format", help="Text for people, JSON for scripts.")]


def print_json(value: object, *, indent: int | None = 2) -> None:
    sys.stdout.write(json_text(value, indent=indent) + "\n")
