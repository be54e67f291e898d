"""`kgctl ask` and `kgctl tasks`."""

import atexit
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Annotated, Any

import typer

from kg.errors import InputError
from kgctl.cli.common import Format, FormatOption, HomeOption, print_json, search_flags
from queries.options import build_query
from queries.records import Query

app = typer.Typer()


def _skip_the_last_collection() -> None:
    if "torch" not in sys.modules:  # its extensions report whatever is left as leaked
        gc.freeze()


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """A question makes few cycles, and looking for them, during it and at exit, took a fifth of its time."""
    atexit.register(_skip_the_last_collection)
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@app.command()
@search_flags
@_without_cycle_collection()
def ask(
    question: Annotated[
        list[str] | None, typer.Argument(metavar="[QUESTION]", help="A question in plain words.")
    ] = None,
    *,
    limit: Annotated[
        int, typer.Option(min=1, metavar="N", help="The most papers, or families, to show.")
    ] = 10,
    group: Annotated[bool, typer.Option("--group", help="Group the methods into named families.")] = False,
    cypher: Annotated[bool, typer.Option("--cypher", help="Print the search as Cypher for Neo4j.")] = False,
    output_format: FormatOption = Format.TEXT,
    home: HomeOption = None,
    **options: Any,
) -> None:
    """Find methods that move a metric on a task, each with the sentence that says so."""
    from kgctl.cli.terminal import TerminalProgress
    from kgctl.cli.text.answer import print_answer
    from kgctl.cli.text.follow_up import print_follow_up
    from kgctl.jobs import ask as job
    from kgctl.jobs.home import resolve_home
    from queries.views.as_json import answer_json

    query = build_query(" ".join(question or ()).strip() or None, **options)
    if query == Query():
        raise InputError(
            "Ask a question, or give --effect, --task or --operation.",
            'For example: kgctl ask "how to improve BLEU for machine translation"',
        )
    searcher = job.Searcher(home, progress=TerminalProgress())
    answer = searcher.ask(query, limit=limit, group=group)
    statement = job.as_cypher(answer) if cypher and not answer.reason else None
    if output_format is Format.JSON:
        print_json({**answer_json(answer), **({"cypher": statement} if cypher else {})})
    elif statement:
        typer.echo(statement)
    elif cypher:
        TerminalProgress().note(f"There is no answer to write as Cypher. {answer.notes[-1]}")
    else:
        print_follow_up(searcher, answer, options, home)
        print_answer(answer, resolve_home(home))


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
    from kgctl.cli.terminal import TerminalProgress
    from kgctl.cli.text.answer import print_tasks
    from kgctl.jobs import ask as job

    under = " ".join(task or ()) or None
    nodes = job.tasks(under, depth=depth or (None if under else 2), home=home, progress=TerminalProgress())
    if output_format is Format.JSON:
        print_json([asdict(node) for node in nodes])
    else:
        print_tasks(nodes, limit)
