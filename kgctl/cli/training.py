"""The `train`, `eval` and `data` groups, to which each model's module adds its commands."""

import typer

train = typer.Typer(help="Train a model on public data or your own labels.", no_args_is_help=True)
evaluate = typer.Typer(help="Score the models against labelled data.", no_args_is_help=True)
data = typer.Typer(help="Fetch and prepare training data.", no_args_is_help=True)
