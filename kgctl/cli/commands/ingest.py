"""The `ingest` and `extract` commands."""

from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kg.errors import InputError
from kg.text.controls import json_text
from kg.text.wording import counted
from kgctl.cli.common import (
    AnthologyOption,
    DeviceOption,
    Format,
    FormatOption,
    HomeOption,
    ModelsOption,
    file_or_stdout,
    print_json,
)

if TYPE_CHECKING:
    from kgctl.jobs.ingest.summary import IngestSummary

app = typer.Typer()


class ExtractFormat(StrEnum):
    JSONL = "jsonl"
    JSON = "json"


def _read_ids(path: str) -> list[str]:
    from kg.files.reading import read_text

    lines = map(str.strip, read_text(path).splitlines())
    ids = [line for line in lines if line and not line.startswith("#")]
    if not ids:
        raise InputError(f"{path} holds no ids.", "Write one id a line.")
    return ids


def _refuse(source: str, **options: object) -> None:
    for name, value in options.items():
        if value is not None:
            raise InputError(
                f"--{name.replace('_', '-')} doesn't apply to {source}.", "Ingest one source at a time."
            )


def _prediction_lines(summary: "IngestSummary") -> list[str]:
    found = counted(summary.mechanisms, "mechanism")
    papers = counted(summary.precomputed + summary.extracted, "paper")
    lines = []
    if summary.precomputed:
        lines.append(
            f"Stored {found} from {papers}:"
            f" {summary.precomputed:,} precomputed, {summary.extracted:,} read by the models."
        )
    elif summary.extracted:
        lines.append(f"Extracted {found} from {papers}.")
    if summary.waiting:
        lines.append(
            f"Waiting for the models: {counted(summary.waiting, 'paper')}."
            " Run the same command without --no-models to read them."
        )
    return lines or ["Nothing new to extract."]


def _summary_lines(summary: "IngestSummary") -> list[str]:
    fates = [
        (summary.added, "stored as new papers"),
        (summary.updated, "updated"),
        (summary.unchanged, "already stored"),
        (summary.merged, "merged with another record of the same paper"),
        *((skip.count, f"skipped: {skip.reason}") for skip in summary.skipped),
    ]
    width = len(f"{summary.records:,}") + 2
    lines = [f"Read {counted(summary.records, 'record')}{':' if summary.records else '.'}"]
    lines += [f"{count:>{width},} {fate}" for count, fate in fates if count]
    if summary.removed:
        lines.append(f"Removed {counted(summary.removed, 'withdrawn paper')} from the store.")
    lines += _prediction_lines(summary)
    if summary.attribution:
        lines.append(f"{summary.attribution} It gave {counted(summary.from_semantic_scholar, 'abstract')}.")
    return lines


@app.command()
def ingest(
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FILE]...", help="Your PDFs or reference exports: files, folders, or - for stdin."
        ),
    ] = None,
    year: Annotated[
        str | None, typer.Option(metavar="YEARS", help="A year or a range: 2021, 2019-2021.")
    ] = None,
    venue: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A venue such as acl. Repeat it for several.")
    ] = None,
    all_papers: Annotated[bool, typer.Option("--all", help="The whole ACL Anthology.")] = False,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Stop after this many papers.")
    ] = None,
    anthology: AnthologyOption = None,
    fill_abstracts: Annotated[
        bool | None,
        typer.Option(
            "--fill-abstracts/--no-fill-abstracts",
            help="Ask Semantic Scholar for missing abstracts. Off for folders, archives and --all.",
        ),
    ] = None,
    s2: Annotated[str | None, typer.Option("--s2", metavar="QUERY", help="Search Semantic Scholar.")] = None,
    s2_id: Annotated[
        list[str] | None,
        typer.Option(
            "--s2-id", metavar="ID", help="Fetch an ACL, DOI, arXiv or corpus id. Repeat it for several."
        ),
    ] = None,
    s2_ids: Annotated[
        str | None, typer.Option("--s2-ids", metavar="FILE", help="Fetch the ids in a file, one a line.")
    ] = None,
    collection: Annotated[
        str | None, typer.Option(metavar="NAME", help="Tag these papers, for `ask`.")
    ] = None,
    device: DeviceOption = "auto",
    models: ModelsOption = None,
    recompute: Annotated[
        bool, typer.Option("--recompute", help="Run the models even where a reading is precomputed.")
    ] = False,
    no_models: Annotated[
        bool, typer.Option("--no-models", help="Take precomputed readings only, and count what waits.")
    ] = False,
    ray: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Run the models on this node's Ray cluster: HOST:PORT or auto."),
    ] = None,
    sync: Annotated[
        bool, typer.Option("--sync/--no-sync", help="Update Neo4j, if one is configured.")
    ] = True,
    output_format: FormatOption = Format.TEXT,
    home: HomeOption = None,
) -> None:
    """Add papers from the ACL Anthology, Semantic Scholar or your own files.

    Stop it at any time: the same command carries on, and reads no abstract twice.
    """
    from kgctl.cli.terminal import TerminalProgress, printable
    from kgctl.jobs.ingest import sources as jobs

    progress = TerminalProgress()
    shared: dict[str, Any] = {"limit": limit, "collection": collection, "device": device, "models": models}
    shared |= {"ray": ray, "sync": sync, "home": home, "progress": progress}
    shared |= {"recompute": recompute, "run_models": not no_models}
    anthology_options = {"all": all_papers or None, "anthology": anthology, "fill_abstracts": fill_abstracts}
    try:
        if files:
            _refuse("files", year=year, venue=venue, s2=s2, s2_id=s2_id, s2_ids=s2_ids, **anthology_options)
            summary = jobs.ingest_files(files, **shared)
        elif s2 is not None or s2_id or s2_ids:
            _refuse("Semantic Scholar", **anthology_options)
            ids = [*(s2_id or ()), *(_read_ids(s2_ids) if s2_ids else ())] or None
            summary = jobs.ingest_semantic_scholar(s2, ids=ids, year=year, venue=venue, **shared)
        elif all_papers or year is not None or venue:
            summary = jobs.ingest_anthology(
                year,
                venue=venue,
                all_papers=all_papers,
                anthology=anthology,
                fill_abstracts=fill_abstracts,
                **shared,
            )
        else:
            raise InputError(
                "Nothing to ingest is named.", "Give --all, --year 2021, --venue, --s2 QUERY or a file."
            )
    except KeyboardInterrupt:
        progress.note("Stopped. Finished batches are kept, and the same command carries on.")
        raise typer.Exit(130) from None
    if output_format is Format.JSON:
        skipped = {skip.reason: skip.count for skip in summary.skipped}
        print_json(asdict(summary) | {"skipped": skipped, "attribution": summary.attribution})
    else:
        typer.echo(printable("\n".join(_summary_lines(summary))))


@app.command()
def extract(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Files, folders, or - for stdin.")],
    output_format: Annotated[
        ExtractFormat, typer.Option("--format", help="One paper a line, or one array.")
    ] = ExtractFormat.JSONL,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write here, whole or not at all.")
    ] = None,
    device: DeviceOption = "auto",
    models: ModelsOption = None,
    home: HomeOption = None,
) -> None:
    """Run the models over files and print the results. Stores nothing."""
    from kg.serialise import extraction_json
    from kgctl.cli.terminal import TerminalProgress
    from kgctl.jobs import extract as jobs
    from kgctl.jobs.output import has_contents, refuse_inputs, writing

    target = file_or_stdout(output)
    refuse_inputs(target, files)
    papers = map(
        extraction_json, jobs.extract(files, device=device, models=models, progress=TerminalProgress())
    )
    with writing(target) as stream:
        if output_format is ExtractFormat.JSON:
            if (listed := list(papers)) or not has_contents(target):  # `writing` refuses empty output
                stream.write(json_text(listed, indent=2) + "\n")
            return
        for paper in papers:
            stream.write(json_text(paper, indent=None) + "\n")
            stream.flush()
