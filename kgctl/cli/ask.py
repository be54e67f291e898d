"""`kgctl ask` and `kgctl tasks`."""

from dataclasses import asdict
from typing import Annotated

import typer

from kg.errors import InputError
from kg.records import Direction
from kgctl.cli.common import Format, FormatOption, HomeOption, print_json

app = typer.Typer()


def _text(metavar: str, meaning: str) -> object:
    return typer.Option(metavar=metavar, help=meaning)


@app.command()
def ask(
    question: Annotated[
        list[str] | None, typer.Argument(metavar="[QUESTION]", help="A question in plain words.")
    ] = None,
    effect: Annotated[str | None, _text("TEXT", "What is measured, such as BLEU or latency.")] = None,
    direction: Annotated[Direction | None, typer.Option(help="Only claims with this label.")] = None,
    task: Annotated[str | None, _text("TEXT", "A task. Its subtasks count too.")] = None,
    operation: Annotated[str | None, _text("TEXT", "A method, to see what it does.")] = None,
    year: Annotated[str | None, _text("YEARS", "2021, 2019-2021 or 2019-.")] = None,
    venue: Annotated[str | None, _text("NAME", "A venue's short name, such as acl.")] = None,
    dataset: Annotated[str | None, _text("NAME", "Only results on this dataset.")] = None,
    min_confidence: Annotated[float, _text("0..1", "Only claims that the extractor is this sure of.")] = 0.0,
    has_amount: Annotated[
        bool, typer.Option("--with-amount", "--has-amount", help="Only claims that say how much.")
    ] = False,
    collection: Annotated[str | None, _text("NAME", "Only papers in this collection.")] = None,
    outside_collection: Annotated[str | None, _text("NAME", "Only papers not in this collection.")] = None,
    limit: Annotated[
        int, typer.Option(min=1, metavar="N", help="The most papers, or families, to show.")
    ] = 10,
    group: Annotated[bool, typer.Option("--group", help="Group the methods into named families.")] = False,
    cypher: Annotated[bool, typer.Option("--cypher", help="Print the search as Cypher for Neo4j.")] = False,
    output_format: FormatOption = Format.TEXT,
    home: HomeOption = None,
) -> None:
    """Find methods that move a metric on a task, each with the sentence that says so."""
    from kgctl.cli.answer_text import print_answer
    from kgctl.cli.terminal import TerminalProgress
    from kgctl.jobs import ask as job
    from queries.records import answer_json

    asked = " ".join(question or ()).strip() or None
    filters = year, venue, dataset, min_confidence, has_amount, collection, outside_collection
    if not any((asked, effect, direction, task, operation, *filters)):
        raise InputError(
            "Ask a question, or give --effect, --task or --operation.",
            'For example: kgctl ask "how to improve BLEU for machine translation"',
        )
    answer = job.ask(
        asked,
        effect=effect,
        direction=direction,
        task=task,
        operation=operation,
        year=year,
        venue=venue,
        dataset=dataset,
        min_confidence=min_confidence,
        has_amount=has_amount,
        collection=collection,
        outside_collection=outside_collection,
        limit=limit,
        group=group,
        home=home,
        progress=TerminalProgress(),
    )
    statement = job.as_cypher(answer) if cypher and not answer.reason else None
    if output_format is Format.JSON:
        print_json(answer_json(answer) | ({"cypher": statement} if cypher else {}))
    elif statement:
        typer.echo(statement)
    elif cypher:
        TerminalProgress().note(f"There is no answer to write as Cypher. {answer.notes[-1]}")
    else:
        print_answer(answer)


@app.command()
def tasks(
    task: Annotated[
        list[str] | None, typer.Argument(metavar="[TASK]", help="Show this task's branch.")
    ] = None,
    depth: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Levels to show. Without it: 2, or a whole branch.")
    ] = None,
    limit: Annotated[
        int, typer.Option(min=1, metavar="N", help="The most tasks on each level of text.")
    ] = 15,
    output_format: FormatOption = Format.TEXT,
    home: HomeOption = None,
) -> None:
    """Browse the task hierarchy, with the papers and mechanisms under each task."""
    from kgctl.cli.answer_text import print_tasks
    from kgctl.cli.terminal import TerminalProgress
    from kgctl.jobs import ask as job

    under = " ".join(task or ()) or None
    nodes = job.tasks(under, depth=depth or (None if under else 2), home=home, progress=TerminalProgress())
    if output_format is Format.JSON:
        print_json([asdict(node) for node in nodes])
    else:
        print_tasks(nodes, limit)
