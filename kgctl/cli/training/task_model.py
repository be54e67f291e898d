"""`train tasks`, `eval tasks`, `data pwc` and `data hierarchy`."""

import shlex
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from extractors.tasks.recipe import Ablation, TaskRecipe
from kgctl.cli.common import DeviceOption, Format, FormatOption, ModelsOption, print_json
from kgctl.cli.training import groups as training
from kgctl.cli.training.groups import ErrorsOption, LabelsOption, OutputOption

_PWC_ARCHIVE = "https://huggingface.co/datasets/pwc-archive/files/resolve/main"
_DEFAULTS = TaskRecipe()

PwcOption = Annotated[
    Path | None, typer.Option("--data", metavar="DIR", help="Papers With Code's papers, here or in DIR/pwc.")
]


@training.train.command("tasks")
def train_tasks(
    output: OutputOption,
    data: PwcOption = None,
    labels: LabelsOption = None,
    anthology: Annotated[
        str | None, typer.Option(metavar="DIR|URL", help="Also learn from the tasks named in its titles.")
    ] = None,
    exclude: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Papers not to train on, an id or a title a line. Repeatable."),
    ] = None,
    backbone: Annotated[str, typer.Option(help="A BERT-like sentence encoder.")] = _DEFAULTS.backbone,
    most_papers: Annotated[
        int, typer.Option(min=1, help="Sample down to this many.")
    ] = _DEFAULTS.most_papers,
    without: Annotated[
        list[Ablation] | None, typer.Option(help="Hide evidence from the scorer. Repeatable.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32)] = _DEFAULTS.seed,
    device: DeviceOption = "auto",
) -> None:
    """Train the task classifier."""
    from kgctl.cli.terminal import TerminalProgress, printable
    from kgctl.jobs.training import task_model

    weights = task_model.train_tasks(
        TaskRecipe(backbone=backbone, seed=seed, most_papers=most_papers, without=tuple(without or ())),
        data=data,
        labels=labels or (),
        anthology=anthology,
        exclude=exclude or (),
        output=output,
        command=training.command_line(),
        device=device,
        progress=TerminalProgress(),
    )
    typer.echo(printable(f"Wrote {weights}. To use it, set KGCTL_MODELS={shlex.quote(str(output))}"))


@training.evaluate.command("tasks")
def evaluate_tasks(
    data: PwcOption = None,
    split: Annotated[
        str, typer.Option(metavar="NAME", help="dev, train, or NAME.jsonl in the folder.")
    ] = "dev",
    labels: LabelsOption = None,
    titles: Annotated[bool, typer.Option(help="Let the classifier read the titles.")] = True,
    errors: ErrorsOption = False,
    models: ModelsOption = None,
    device: DeviceOption = "auto",
    output_format: FormatOption = Format.TEXT,
) -> None:
    """Score the task classifier on exact names, per paper."""
    from kgctl.cli.terminal import TerminalProgress
    from kgctl.jobs.training import task_model

    result = task_model.evaluate_tasks(
        data=data,
        split=split,
        labels=labels or (),
        titles=titles,
        models=models,
        device=device,
        progress=TerminalProgress(),
    )
    training.print_evaluation(result, output_format, errors=errors)


@training.data.command("pwc")
def fetch_pwc(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    archive: Annotated[
        str, typer.Option(metavar="URL", help="The archive, or a mirror of it.")
    ] = _PWC_ARCHIVE,
) -> None:
    """Download Papers With Code's last dumps: its tasks and its papers (CC BY-SA 4.0)."""
    from kgctl.cli.terminal import TerminalProgress, printable
    from kgctl.jobs.training import task_data

    for path in task_data.fetch_pwc(folder, archive=archive, progress=TerminalProgress()):
        typer.echo(printable(str(path)))


@training.data.command("hierarchy")
def build_hierarchy(
    source: Annotated[
        Path, typer.Argument(metavar="FILE", help="The evaluation-tables dump, or a tasks.jsonl.")
    ],
    output: Annotated[Path, typer.Option(metavar="FILE")] = Path("hierarchy.jsonl"),
    output_format: FormatOption = Format.TEXT,
) -> None:
    """Build the cleaned task hierarchy from Papers With Code's tasks."""
    from kgctl.cli.terminal import printable
    from kgctl.jobs.training import task_data

    report = task_data.write_hierarchy(source, output)
    if output_format is Format.JSON:
        print_json(asdict(report))
        return
    typer.echo(
        printable(
            f"Wrote {output}: {report.tasks:,} tasks, {report.aliases:,} aliases, {report.links:,} links."
        )
    )
    typer.echo(
        f"Dropped {report.junk:,} junk names, {report.wrong_links:,} wrong links"
        f" and {report.cycle_links:,} links that closed a cycle. Merged {report.merged:,} variants."
    )
