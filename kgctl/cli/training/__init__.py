"""The `train`, `eval` and `data` commands."""

# Importing a module adds its commands to the groups.
from kgctl.cli.training import (  # noqa: F401
    anthology_readings,
    events,
    events_evaluation,
    mkg_data,
    mkg_evaluation,
    mkg_models,
    task_model,
)
from kgctl.cli.training.groups import data, evaluate, train

train.add_typer(events.ape, name="ape")

__all__ = ["data", "evaluate", "train"]
