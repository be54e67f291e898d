"""A search's slots, filters and constraints as options, defined once for Python, commands, URLs and MCP."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Annotated, Any, TypedDict, TypeVar, Unpack, get_args

from kg.errors import InputError
from kg.records import Direction
from queries.records import Constraints, Filters, Query

Function = TypeVar("Function", bound=Callable[..., Any])
Choice = TypeVar("Choice", bound=StrEnum)


@dataclass(frozen=True, slots=True)
class Option:
    meaning: str
    metavar: str | None = "NAME"
    kind: Any = str | None  # the type in a command, a URL or a tool call
    default: Any = None
    flags: tuple[str, ...] = ()  # where the command line does not just use the name
    bounds: tuple[float, float] | None = None


class SearchOptions(TypedDict, total=False):
    effect: Annotated[str | None, Option("What is measured, such as BLEU or latency.", "TEXT")]
    direction: Annotated[
        Direction | str | None, Option("Only claims with this label.", None, Direction | None)
    ]
    task: Annotated[str | None, Option("A task. Its subtasks count too.", "TEXT")]
    operation: Annotated[str | None, Option("A method in any words, to see what it does.", "TEXT")]
    year: Annotated[int | str | None, Option("2021, 2019-2021, 2019- or -2021.", "YEARS")]
    venue: Annotated[str | None, Option("A venue's short name, such as acl.")]
    dataset: Annotated[str | None, Option("Only results on this dataset.")]
    method: Annotated[str | None, Option("Only claims that use this method, or a kind of it.")]
    baseline: Annotated[str | None, Option("Only claims measured against this method.")]
    metric: Annotated[str | None, Option("Only claims with this very metric, and none like it.")]
    min_confidence: Annotated[
        float, Option("Only claims that the extractor is this sure of.", "0..1", float, 0.0, bounds=(0, 1))
    ]
    has_amount: Annotated[
        bool, Option("Only claims that say how much.", None, bool, False, ("--with-amount", "--has-amount"))
    ]
    collection: Annotated[str | None, Option("Only papers in this collection.")]
    outside_collection: Annotated[str | None, Option("Only papers not in this collection.")]
    keep: Annotated[
        str | Sequence[str] | None,
        Option("A metric that must not get worse. May be repeated.", "METRIC", list[str] | None),
    ]
    without: Annotated[
        str | Sequence[str] | None,
        Option("A method to leave out. May be repeated.", "METHOD", list[str] | None),
    ]
    at_least: Annotated[str | None, Option("The least change, such as 2x, 10% or 1.5 points.", "AMOUNT")]


OPTIONS: dict[str, Option] = {name: get_args(hint)[1] for name, hint in SearchOptions.__annotations__.items()}


def with_search_options(annotation: Callable[[Option], Any] | None = None) -> Callable[[Function], Function]:
    """Spell out a function's `**options` in its signature, which `help`, Typer and the MCP SDK read.

    `annotation` gives each parameter's type for such a framework.
    """

    def decorate(function: Function) -> Function:
        hints = {
            name: annotation(OPTIONS[name]) if annotation else get_args(hint)[0]
            for name, hint in SearchOptions.__annotations__.items()
        }
        keyword = inspect.Parameter.KEYWORD_ONLY
        added = [
            inspect.Parameter(n, keyword, default=OPTIONS[n].default, annotation=hints[n]) for n in hints
        ]
        signature = inspect.signature(function)
        own = [each for each in signature.parameters.values() if each.kind is not each.VAR_KEYWORD]
        positional = sum(each.kind is not keyword for each in own)
        spelt_out = signature.replace(parameters=[*own[:positional], *added, *own[positional:]])
        function.__dict__["__signature__"] = spelt_out
        function.__annotations__ |= hints
        return function

    return decorate


def one_of(choices: type[Choice], value: str) -> Choice:
    try:
        return choices(value)
    except ValueError:
        kind = choices.__name__.lower()
        raise InputError(f"There is no {kind} called {value!r}.", f"Use {', '.join(choices)}.") from None


def _names(given: str | Sequence[str] | None) -> tuple[str, ...]:
    names = [given] if isinstance(given, str) else given or ()
    return tuple(name.strip() for name in names if name.strip())


def build_query(question: str | None = None, **options: Unpack[SearchOptions]) -> Query:
    if unknown := options.keys() - OPTIONS.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    given: dict[str, Any] = {name: value for name, value in options.items() if value not in (None, "")}
    return Query(
        question=question,
        effect=given.get("effect"),
        direction=one_of(Direction, given["direction"]) if "direction" in given else None,
        task=given.get("task"),
        operation=given.get("operation"),
        filters=Filters(**{each.name: given[each.name] for each in fields(Filters) if each.name in given}),
        constraints=Constraints(
            keep=_names(given.get("keep")),
            without=_names(given.get("without")),
            at_least=given.get("at_least"),
        ),
    )
