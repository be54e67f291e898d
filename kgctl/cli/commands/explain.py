"""`kgctl explain`."""

from dataclasses import asdict
from typing import Annotated

import typer

from kgctl.cli.common import DeviceOption, Format, FormatOption, HomeOption, ModelsOption, print_json

app = typer.Typer()

_WORDS_SHOWN = 10


@app.command()
def explain(
    paper: Annotated[str, typer.Argument(metavar="PAPER", help="A stored paper's id, DOI or citation key.")],
    samples: Annotated[int, typer.Option(min=20, help="Copies with words deleted, for LIME.")] = 300,
    output_format: FormatOption = Format.TEXT,
    models: ModelsOption = None,
    device: DeviceOption = "auto",
    home: HomeOption = None,
) -> None:
    """Show the words that drove the detector, and each query with its answer."""
    from kgctl.cli.terminal import printable
    from kgctl.jobs import explain as job

    found = job.explain(paper, samples=samples, device=device, models=models, home=home)
    if output_format is Format.JSON:
        print_json(asdict(found))
        return
    lines = [found.paper.title or found.paper.id, "", found.paper.abstract, ""]
    lines.append(
        f"Detector: probability {found.detector_probability:.2f} of a mechanism. What each word adds:"
    )
    lines += [f"  {weight:+.2f}  {word}" for word, weight in found.words[:_WORDS_SHOWN]]
    lines += ["", "Extractor:" if found.extractor_asked else "That is too low for the extractor to be asked."]
    for asked in found.queries:
        about = f"[{asked.effect}] " if asked.effect else ""
        lines.append(f"  {about}{asked.query}  {asked.answer or '(none)'}  ({asked.probability:.2f})")
    lines += ["", "Mechanisms kept:" if found.mechanisms else "No mechanism is kept."]
    for each in found.mechanisms:
        lines.append(
            f"  {each.operation.text} -> {each.effect.text}"
            f" ({each.direction}, {each.outcome}, confidence {each.confidence:.2f})"
        )
        arguments = {"amount": each.amount, "baseline": each.baseline, "dataset": each.dataset}
        arguments["definition"] = each.definition
        lines += [f"    {role}: {span.text}" for role, span in arguments.items() if span]
    typer.echo(printable("\n".join(lines)))
