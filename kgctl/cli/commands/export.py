"""`kgctl export`, `kgctl import` and `kgctl remove`."""

import sys
from typing import Annotated, Any

import typer

from kg.progress import SILENT
from kg.text.wording import counted
from kgctl.cli.common import HomeOption, OutputOption, file_or_stdout, search_flags
from queries.options import build_query
from queries.records import Query

app = typer.Typer()

_USUAL_LIMIT = 10


@app.command()
@search_flags
def export(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[QUESTION]", help="Export its answer, not the whole graph.")
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(help="jsonl, csv, markdown, latex, bibtex or graphml. [default: by suffix, else jsonl]"),
    ] = None,
    output: OutputOption = None,
    limit: Annotated[int | None, typer.Option(min=1, help=f"Hits at most. [default: {_USUAL_LIMIT}]")] = None,
    group: Annotated[bool, typer.Option("--group", help="Group the hits into families of methods.")] = False,
    home: HomeOption = None,
    **options: Any,
) -> None:
    """Write the whole graph or, given a question or any of ask's options, an answer."""
    from kgctl.cli.terminal import TerminalProgress
    from kgctl.jobs import export as job

    progress = TerminalProgress()
    answer = None
    query = build_query(" ".join(words) if words else None, **options)
    # An empty value, as from an unset shell variable, must not turn the export of an answer into the graph's.
    if query != Query() or "" in options.values() or limit or group:
        from kgctl.jobs.ask import Searcher

        answer = Searcher(home, progress=progress).ask(query, limit=limit or _USUAL_LIMIT, group=group)
        for note in answer.notes:
            progress.note(note)
        if limit is None and not group and answer.papers > len(answer.hits):
            progress.note(f"These are the best {len(answer.hits)} of {answer.papers:,} papers: see --limit.")
    target = file_or_stdout(output)
    shown = progress if target is output else SILENT  # a live bar would draw over the text
    report = job.export(target, format, answer=answer, home=home, progress=shown)
    if target is output or not report.papers:
        progress.note(
            f"Exported {counted(report.papers, 'paper')}, {counted(report.mechanisms, 'mechanism')}."
        )


@app.command("import")
def import_(
    file: Annotated[str, typer.Argument(help="What `kgctl export --format jsonl` wrote, or - for stdin.")],
    home: HomeOption = None,
) -> None:
    """Merge another home's export into this one. No model runs."""
    from kgctl.cli.terminal import TerminalProgress, console
    from kgctl.jobs.importing import import_graph

    progress = TerminalProgress()
    report = import_graph(file, home=home, progress=progress)
    console().print(
        f"Imported {counted(report.papers, 'paper')}, {counted(report.mechanisms, 'mechanism')}"
        f" and {counted(report.corrections, 'new correction')}."
    )
    if report.kept_own:
        progress.note(f"This home keeps its own version of {counted(report.kept_own, 'paper')}.")


@app.command()
def remove(
    papers: Annotated[list[str] | None, typer.Argument(help="Ids, DOIs, arXiv ids or citation keys.")] = None,
    collection: Annotated[str | None, typer.Option(help="Remove every paper in this collection.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List the papers, and remove none.")] = False,
    home: HomeOption = None,
) -> None:
    """Take papers out of the store, the search index and Neo4j, with their corrections."""
    from kgctl.cli.terminal import TerminalProgress, printable
    from kgctl.jobs.removal import remove_papers

    progress = TerminalProgress()
    report = remove_papers(papers or (), collection=collection, dry_run=dry_run, home=home, progress=progress)
    sys.stdout.writelines(f"{printable(paper_id)}\n" for paper_id in report.paper_ids)
    progress.note(
        f"{'Would remove' if dry_run else 'Removed'} {counted(len(report.paper_ids), 'paper')},"
        f" {counted(report.mechanisms, 'mechanism')} and {counted(report.corrections, 'correction')}."
    )
