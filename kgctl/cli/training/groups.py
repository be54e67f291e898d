"""The `train`, `eval` and `data` groups, to which each model's module adds its commands."""

import shlex
import sys
from collections.abc import Mapping
from dataclasses import asdict, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kgctl.cli.common import Format, print_json

if TYPE_CHECKING:
    from kgctl.jobs.training.evaluation import Evaluation

train = typer.Typer(help="Train a model on public data or your own labels.", no_args_is_help=True)
evaluate = typer.Typer(help="Score the models against labelled data.", no_args_is_help=True)
data = typer.Typer(help="Fetch and prepare training data.", no_args_is_help=True)

LabelsOption = Annotated[
    list[Path] | None,
    typer.Option("--labels", metavar="FILE", help="Labelled abstracts as JSON Lines. Repeatable."),
]
OutputOption = Annotated[
    Path, typer.Option("--output", metavar="DIR", help="Where weights and checkpoints go.")
]
ErrorsOption = Annotated[bool, typer.Option("--errors", help="List the mistakes too.")]


def command_line() -> str:
    """This run's command, for a weight file's card."""
    return shlex.join(["kgctl", *sys.argv[1:]])


def recipe_options(arguments: Mapping[str, Any], *recipes: type) -> dict[str, Any]:
    """The command's arguments that override a field of one of these dataclasses."""
    settings = {each.name for recipe in recipes for each in fields(recipe)}
    return {name: value for name, value in arguments.items() if name in settings}


def print_evaluation(evaluation: "Evaluation", output_format: Format, *, errors: bool) -> None:
    from kgctl.cli.terminal import printable

    mistakes = evaluation.mistakes if errors else []
    if output_format is Format.JSON:
        print_json(asdict(evaluation) | {"mistakes": [asdict(mistake) for mistake in mistakes]})
        return
    for mistake in mistakes:
        typer.echo(printable(f"{mistake.paper}  {mistake.kind}: {mistake.detail}"))
    typer.echo(f"{evaluation.abstracts} abstracts; percentages with 95% bootstrap intervals")
    width = max(len(score.name) for score in evaluation.scores)
    for score in evaluation.scores:
        typer.echo(f"{score.name:<{width}}  {score.value:5.1f}  ({score.low:.1f} to {score.high:.1f})")
    for note in evaluation.notes:
        typer.echo(note)
