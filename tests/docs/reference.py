"""Writes docs/commands.md from the command line itself: run `make reference`."""

from enum import Enum
from pathlib import Path

import typer.main

from kgctl.cli import app

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"
INTRODUCTION = """# Commands

`make reference` writes this page from the commands' own help. Every command also takes `--help` and
`--home DIR`, which those that use no store ignore. [Settings](settings.md) lists the environment variables.
"""


def commands(command=None, path="kgctl"):
    """Each runnable command, with its full name."""
    command = command or typer.main.get_command(app)
    if not hasattr(command, "commands"):
        yield path, command
    for name, child in getattr(command, "commands", {}).items():
        if not child.hidden:
            yield from commands(child, f"{path} {name}")


def cell(text):
    return " ".join(text.split()).replace("|", r"\|")


def choices(default):
    return "|".join(type(default)) if isinstance(default, Enum) else ""


def row(parameter):
    # Typer's own rendering differs between its versions.
    value = parameter.metavar or choices(parameter.default) or parameter.name.upper()
    if parameter.param_type_name == "argument":
        name = value
    else:
        name = ", ".join(parameter.opts + parameter.secondary_opts) + (
            "" if parameter.is_flag else f" {value}"
        )
    default = getattr(parameter.default, "value", parameter.default)
    remark = "Required." if parameter.required else f"Default: `{default}`." if default else ""
    meaning = f"{parameter.help or ''} {remark}"
    return f"| `{cell(name)}` | {cell(meaning)} |"


def section(name, command):
    rows = [row(each) for each in command.params if not each.hidden and "--home" not in each.opts]
    table = ["| argument | meaning |", "|---|---|", *rows, ""] if rows else []
    return "\n".join([f"## {name}", "", " ".join((command.help or "").split()), "", *table])


def page():
    return "\n".join([INTRODUCTION, *(section(*each) for each in commands())])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
