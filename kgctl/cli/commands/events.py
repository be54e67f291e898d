"""`kgctl events`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from extractors.ape.recipe import PAPER_BEAMS
from kgctl.cli.common import MOST_BEAMS, DeviceOption, Format, FormatOption, print_json

app = typer.Typer()


@app.command("events")
def find_arguments(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="The text, or - for standard input.")],
    trigger: Annotated[str, typer.Option(metavar="WORDS", help="What states the event in the text.")],
    adapter: Annotated[
        Path | None,
        typer.Option(metavar="WEIGHTS", help="From `kgctl train ape adapter`. By default the shipped one."),
    ] = None,
    template: Annotated[
        str | None, typer.Option(help='Such as "{attacker} attacked {target} with {tool:object}".')
    ] = None,
    event_type: Annotated[str | None, typer.Option("--type", help="Such as Conflict.Attack.")] = None,
    known: Annotated[
        list[str] | None, typer.Option(metavar="ROLE=WORDS", help="An argument to start from. Repeatable.")
    ] = None,
    beams: Annotated[int, typer.Option(min=1, max=MOST_BEAMS, help="1 is greedy.")] = PAPER_BEAMS,
    device: DeviceOption = "auto",
    output_format: FormatOption = Format.TEXT,
) -> None:
    """Find an event's arguments in your own text, with a trained APE adapter."""
    from kg.files.reading import read_text
    from kgctl.cli.terminal import printable
    from kgctl.jobs import events

    found = events.find_arguments(
        read_text("-") if text == "-" else text,
        adapter=adapter,
        trigger=trigger,
        template=template,
        event_type=event_type,
        known=known or (),
        beams=beams,
        device=device,
    )
    if output_format is Format.JSON:
        print_json([asdict(event) for event in found])
        return
    for event in found:
        typer.echo(printable(f"{event.trigger.text} (at {event.trigger.start})"))
        for role, spans in event.arguments.items():
            typer.echo(printable(f"  {role}: {'; '.join(span.text for span in spans) or '-'}"))
