"""`kgctl survey` and `kgctl compare`."""

from typing import Annotated, Any

import typer

from kg.errors import InputError
from kg.text.controls import json_text
from kgctl.cli.common import (
    Format,
    FormatOption,
    HomeOption,
    OutputOption,
    file_or_stdout,
    print_json,
    search_flags,
)
from queries.options import build_query

app = typer.Typer()

_MANY_CITATIONS = 300


@app.command()
@search_flags
def survey(
    topic: Annotated[
        list[str] | None, typer.Argument(metavar="[TOPIC]", help="A metric, a task, a method or any words.")
    ] = None,
    *,
    limit: Annotated[
        int, typer.Option(min=1, metavar="N", help="The most families in text. Other formats hold all.")
    ] = 15,
    best: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="Papers quoted for each family. [default: text 1, json 3]"),
    ] = None,
    family: Annotated[
        str | None, typer.Option(metavar="NAME", help="Quote every paper of this family, as text.")
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(help="text, json, latex, markdown, csv or bibtex. [default: by suffix, else text]"),
    ] = None,
    brief: Annotated[
        bool,
        typer.Option("--brief", help="Export a one-page table: the largest families, a few papers each."),
    ] = False,
    output: OutputOption = None,
    home: HomeOption = None,
    **options: Any,
) -> None:
    """Count a topic's method families over all matching papers, by year and outcome."""
    from kgctl.cli.terminal import TerminalProgress
    from kgctl.cli.text.survey import print_family, print_survey
    from kgctl.jobs import analysis as job
    from kgctl.jobs.ask import Searcher
    from kgctl.jobs.output import has_contents, writing
    from queries.analysis.surveys.as_json import survey_json
    from queries.analysis.surveys.brief import in_brief
    from queries.analysis.surveys.wording import extent

    query, progress = job.topic_query(" ".join(topic or ()), **options), TerminalProgress()
    searcher, target = Searcher(home, progress=progress), file_or_stdout(output)
    format = (format or (target is output and output.suffix[1:]) or Format.TEXT).lower()
    if format == Format.TEXT and target is output:
        raise InputError(
            f"Can't tell what to write to {output}.", "Give --format latex, markdown, csv or json."
        )
    if family and format != Format.TEXT:
        raise InputError("--family is for text.", "The other formats hold every family.")
    if brief and format in (Format.TEXT, Format.JSON):
        raise InputError("--brief is for latex, markdown, csv and bibtex.", "Use --limit or --best here.")
    if family:
        print_family(job.run_survey(searcher, query, best=None), family)
    elif format == Format.TEXT:
        print_survey(job.run_survey(searcher, query, 1 if best is None else best), limit)
    elif format == Format.JSON:
        found = job.run_survey(searcher, query, job.BEST if best is None else best)
        if not found.papers and has_contents(target):
            cause = f"No paper matches, so {output} is left as it was."
            raise InputError(cause, " ".join(found.notes) or None)
        with writing(target) as out:
            out.write(json_text(survey_json(found), indent=2) + "\n")
    else:
        found = job.write_survey(searcher, query, target, None if format == "gz" else format, brief)
        is_long = not brief and format in ("tex", "latex") and found.papers > _MANY_CITATIONS
        advice = ["It cites them all: --brief writes a table for one page."] if is_long else []
        notes = in_brief(found).notes if brief else found.notes
        progress.note(" ".join([*notes, f"Exported {extent(found)}", *advice]))


@app.command()
@search_flags
def compare(
    first: Annotated[str, typer.Argument(metavar="A", help="A method, in quotes if it has several words.")],
    second: Annotated[
        str | None, typer.Argument(metavar="[B]", help="Another. Without it: what is measured against A.")
    ] = None,
    *,
    limit: Annotated[
        int,
        typer.Option(
            min=1,
            metavar="N",
            help="The most entries in each list. JSON has every count and head-to-head claim.",
        ),
    ] = 5,
    output_format: FormatOption = Format.TEXT,
    home: HomeOption = None,
    **options: Any,
) -> None:
    """Show the claims that measure two methods against each other, and the record of each."""
    from kgctl.cli.terminal import TerminalProgress
    from kgctl.cli.text.survey import print_comparison
    from kgctl.jobs.analysis import run_comparison
    from kgctl.jobs.ask import Searcher
    from queries.analysis.surveys.as_json import comparison_json

    searcher = Searcher(home, progress=TerminalProgress())
    comparison = run_comparison(searcher, first, second, build_query(**options), limit)
    if output_format is Format.JSON:
        print_json(comparison_json(comparison))
    else:
        print_comparison(comparison, limit)
