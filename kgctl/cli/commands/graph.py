"""`kgctl neo4j` and `kgctl cypher`."""

import json
import sys
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from kg.errors import InputError
from kg.neo4j.records import CypherResult
from kg.text.controls import json_text, printable
from kgctl.cli.common import Format, FormatOption, HomeOption, print_json, print_lines

app = typer.Typer()
neo4j = typer.Typer(
    no_args_is_help=True,
    help="Keep a copy of the graph in Neo4j. Set KGCTL_NEO4J_URI, KGCTL_NEO4J_USER and KGCTL_NEO4J_PASSWORD.",
)
app.add_typer(neo4j, name="neo4j")


class RowFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    CSV = "csv"


@neo4j.command()
def sync(
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite another store's graph.")] = False,
    rebuild: Annotated[bool, typer.Option("--rebuild", help="Write unchanged papers again too.")] = False,
    output_format: FormatOption = Format.TEXT,
    home: HomeOption = None,
) -> None:
    """Make Neo4j equal to the store. Nodes that kgctl didn't make are left alone."""
    from kgctl.cli.terminal import TerminalProgress
    from kgctl.jobs.graph import sync_neo4j

    report = sync_neo4j(replace=replace, rebuild=rebuild, home=home, progress=TerminalProgress())
    if output_format is Format.JSON:
        print_json(asdict(report))
        return
    print_lines(
        report.rebuilt_because and f"Rebuilt the graph, because {report.rebuilt_because}.",
        f"Papers written: {report.papers_written:,}. Removed: {report.papers_removed:,}.",
        f"Neo4j matches the store: {report.papers:,} papers, {report.mechanisms:,} mechanisms,"
        f" {report.operations:,} operations, {report.effects:,} effects, {report.tasks:,} tasks,"
        f" {report.methods:,} methods, {report.datasets:,} datasets, {report.relationships:,} relationships.",
    )
    if report.kept_for_links:
        print_lines(f"Nodes kept as :KgctlRemoved, because you link to them: {report.kept_for_links:,}.")


@neo4j.command()
def status(output_format: FormatOption = Format.TEXT, home: HomeOption = None) -> None:
    """Check that Neo4j answers and matches the store. Exits with 1 if it doesn't."""
    from kgctl.jobs.graph import neo4j_status

    found = neo4j_status(home=home)
    if output_format is Format.JSON:
        print_json(asdict(found))
    else:
        print_lines(f"{found.state}: {found.detail}", found.fix)
    raise typer.Exit(0 if found.state == "in sync" else 1)


@neo4j.command()
def kit(folder: Annotated[Path, typer.Argument(help="Where to write the two files.")] = Path()) -> None:
    """Write a graph style and favourite queries for Neo4j Browser."""
    from kgctl.cli.terminal import TerminalProgress
    from kgctl.jobs.graph import write_browser_kit

    print_lines(*map(str, write_browser_kit(folder)))
    TerminalProgress().note(
        "Drop the files on the Neo4j Browser window one at a time: it ignores two at once."
    )


def _parameter(assignment: str) -> tuple[str, object]:
    name, equals, text = assignment.partition("=")
    if not (name and equals):
        raise InputError(f"Can't read the parameter {assignment!r}.", "Write --param NAME=VALUE.")
    try:
        return name, json.loads(text, parse_constant=str)
    except ValueError:
        return name, text


def _cell(value: object) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else json_text(value)


def _print_table(result: CypherResult) -> None:
    from rich import box
    from rich.table import Table
    from rich.text import Text

    from kgctl.cli.terminal import console

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name in result.columns:
        table.add_column(Text(printable(name)), overflow="fold")
    for row in result.rows:
        table.add_row(*(Text(printable(_cell(value))) for value in row))
    console().print(table)


def _print_csv(result: CypherResult) -> None:
    from queries.exports.spreadsheet import write_rows

    rows = [[value if type(value) in (int, float) else _cell(value) for value in row] for row in result.rows]
    write_rows([result.columns, *rows], sys.stdout)


@app.command()
def cypher(
    query: Annotated[str, typer.Argument(help="The query, or - to read it from stdin.")],
    param: Annotated[
        list[str] | None,
        typer.Option(
            "--param", "-p", metavar="NAME=VALUE", help="A parameter: JSON if it parses, else text."
        ),
    ] = None,
    limit: Annotated[int, typer.Option(min=0, help="The most rows to print; 0 for all.")] = 1000,
    timeout: Annotated[float, typer.Option(help="Seconds after which the server stops the query.")] = 30,
    output_format: Annotated[
        RowFormat, typer.Option("--format", help="A table, JSON or CSV.")
    ] = RowFormat.TEXT,
    home: HomeOption = None,
) -> None:
    """Run a read-only Cypher query in Neo4j."""
    from kg.files.reading import read_text
    from kgctl.cli.terminal import TerminalProgress
    from kgctl.jobs.graph import run_cypher

    if query == "-":
        query = read_text(query)
    result = run_cypher(query, dict(map(_parameter, param or ())), limit=limit or None, timeout=timeout)
    if output_format is RowFormat.JSON:
        print_json([dict(zip(result.columns, row, strict=True)) for row in result.rows])
    elif output_format is RowFormat.CSV:
        _print_csv(result)
    else:
        _print_table(result)
    for warning in result.warnings:
        TerminalProgress().warn(warning)
    if result.truncated:
        TerminalProgress().warn(f"Only the first {limit:,} rows are shown. Raise --limit, or give 0 for all.")
