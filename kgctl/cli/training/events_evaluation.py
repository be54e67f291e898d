"""`eval events`."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from statistics import mean
from typing import TYPE_CHECKING, Annotated

import typer

from extractors.ape.events import Dataset
from extractors.ape.recipe import PAPER_BEAMS
from kg.errors import InputError
from kgctl.cli.common import MOST_BEAMS, DeviceOption, Format, FormatOption, print_json
from kgctl.cli.training import groups as training
from kgctl.cli.training.events import DataOption
from kgctl.cli.training.groups import LabelsOption

if TYPE_CHECKING:
    from kgctl.jobs.training.events_evaluation import EventEvaluation


def _report(result: "EventEvaluation") -> list[str]:
    decoding = "greedy" if result.beams == 1 else f"{result.beams} beams"
    width = max(len(score.name) for score in result.scores)
    return [
        f"{result.weights} on {result.data}: {result.events} events, {decoding}",
        *(
            f"  {each.name:<{width}}  {each.value:5.1f}  ({each.low:.1f} to {each.high:.1f})"
            for each in result.scores
        ),
        f"  {result.out_of_reach} of {result.arguments} arguments are outside the window and count as misses",
        *(f"  {run.phase}: {run.summary}" for run in result.training),
    ]


def _means(results: Sequence["EventEvaluation"]) -> dict[str, float]:
    columns = zip(*(result.scores for result in results), strict=True)
    return {column[0].name: round(mean(score.value for score in column), 1) for column in columns}


@training.evaluate.command("events")
def evaluate_events(
    adapters: Annotated[
        list[Path],
        typer.Argument(metavar="WEIGHTS...", help="From `kgctl train ape`. Several give a mean too."),
    ],
    data: DataOption = None,
    dataset: Annotated[Dataset | None, typer.Option(help="By default the one that was trained on.")] = None,
    split: Annotated[str, typer.Option(metavar="NAME", help="The split of --data.")] = "dev",
    labels: LabelsOption = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Sample so many events, or abstracts.")] = None,
    beams: Annotated[
        int | None,
        typer.Option(min=1, max=MOST_BEAMS, help=f"By default {PAPER_BEAMS}, or 1 with --labels."),
    ] = None,
    record: Annotated[bool, typer.Option("--record", help="Write the scores on the weights' cards.")] = False,
    device: DeviceOption = "auto",
    output_format: FormatOption = Format.TEXT,
) -> None:
    """Score APE: Arg-I, Arg-C and Head-C on a benchmark, or amounts, baselines and datasets on labels."""
    if bool(data) == bool(labels):
        raise InputError(
            "The options don't name one source of events.", "Give either --data DIR or --labels FILE."
        )
    from extractors.runtime.cards import record_scores
    from kgctl.cli.terminal import TerminalProgress, printable
    from kgctl.jobs.training.events_evaluation import Scoring

    scoring = Scoring(
        limit=limit, beams=beams or (1 if labels else PAPER_BEAMS), device=device, progress=TerminalProgress()
    )
    results = []
    for path in adapters:
        result = (
            scoring.benchmark(path, data, dataset, split) if data else scoring.results(path, labels or ())
        )
        results.append(result)
        if record:
            record_scores(
                Path(result.weights), {f"{result.data}: {each.name}": each.value for each in result.scores}
            )
        if output_format is Format.TEXT:
            typer.echo(printable("\n".join(_report(result))))
    means = _means(results) if len({result.data for result in results}) == 1 else None
    if output_format is Format.JSON:
        print_json({"results": [asdict(result) for result in results], "means": means})
        return
    if means and len(results) > 1:
        typer.echo(
            f"Mean of {len(results)}: " + ", ".join(f"{name} {value}" for name, value in means.items())
        )
    typer.echo("Percentages, with 95% bootstrap intervals over documents.")
    for note in dict.fromkeys(note for result in results for note in result.notes):
        typer.echo(note)
