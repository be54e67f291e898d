"""`eval detection` and `eval mechanisms`."""

from typing import Annotated

import typer

from kg.errors import InputError
from kgctl.cli.common import DeviceOption, Format, FormatOption, ModelsOption
from kgctl.cli.training.groups import ErrorsOption, LabelsOption, evaluate, print_evaluation
from kgctl.cli.training.mkg_models import DataOption

SplitOption = Annotated[str, typer.Option(metavar="NAME", help="The split of --data.")]


@evaluate.command("detection", help="Score the detector alone.")
@evaluate.command("mechanisms", help="Score the whole extraction, by the paper's protocol and strictly.")
def evaluate_models(
    context: typer.Context,
    folder: DataOption = None,
    split: SplitOption = "dev",
    labels: LabelsOption = None,
    errors: ErrorsOption = False,
    record: Annotated[
        bool, typer.Option("--record", help="Write the scores on the cards in --models.")
    ] = False,
    models: ModelsOption = None,
    device: DeviceOption = "auto",
    output_format: FormatOption = Format.TEXT,
) -> None:
    from extractors.pipeline import Extractors
    from extractors.runtime.cards import record_scores
    from extractors.training.corpus.labelled import read_labelled
    from kgctl.cli.terminal import TerminalProgress

    if record and not models:
        raise InputError("--record has no cards to write on.", "Give --models DIR.")
    labelled = read_labelled(folder, split, labels or [])
    from kgctl.jobs.training.evaluation import evaluate_detection, evaluate_mechanisms

    detection = context.info_name == "detection"
    job = evaluate_detection if detection else evaluate_mechanisms
    evaluation = job(Extractors(device, models), labelled, TerminalProgress())
    print_evaluation(evaluation, output_format, errors=errors)
    if record and models:
        source = " + ".join([split] * bool(folder) + [path.name for path in labels or ()])
        scores = {f"{source}: {score.name}": score.value for score in evaluation.scores}
        for name in ("detector",) if detection else ("extractor", "confidence"):
            record_scores(models / f"{name}.safetensors", scores)
