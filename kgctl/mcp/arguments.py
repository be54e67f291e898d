"""The types of the tools' arguments, from which the SDK writes their schemas."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from queries.options import Option, with_search_options

MOST_SHOWN = 50

Limit = Annotated[int, Field(ge=1, le=MOST_SHOWN, description="The most entries in each list.")]
Offset = Annotated[int, Field(ge=0, description="Entries to skip, for the next page.")]


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _as_text(value: object) -> object:
    return str(value) if type(value) in (int, float) else value


def _argument(option: Option) -> Any:
    """Models often send a year as a number, and one name where a list is due. Both are accepted."""
    least, most = option.bounds or (None, None)
    field = Field(description=option.meaning.removesuffix(" May be repeated."), ge=least, le=most)
    if option.kind == list[str] | None:
        return Annotated[option.kind, field, BeforeValidator(_as_list)]
    if option.kind == str | None:
        return Annotated[option.kind, field, BeforeValidator(_as_text)]
    return Annotated[option.kind, field]


search_arguments = with_search_options(_argument)  # gives a tool with `**options` all of ask's options
