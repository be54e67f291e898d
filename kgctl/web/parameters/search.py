"""A search as URL parameters, the same for the page, the API and exports."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, Field, create_model, model_validator

from queries.options import OPTIONS, Option, build_query
from queries.records import Query

MOST_HITS = 1000


def _field(option: Option) -> Any:
    least, most = option.bounds or (None, None)
    return option.kind, Field(option.default, description=option.meaning, ge=least, le=most)


class _Question(BaseModel):
    q: str | None = Field(None, description="A question, such as: how to improve BLEU for translation")


if TYPE_CHECKING:
    SearchParameters = _Question
else:
    SearchParameters = create_model(
        "SearchParameters", __base__=_Question, **{name: _field(option) for name, option in OPTIONS.items()}
    )


class SearchForm(SearchParameters):
    drop: list[str] | None = Field(
        None, description="A part of the question to leave out, such as task or keep:BLEU."
    )

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, values: dict[str, Any]) -> dict[str, Any]:
        """Drop the empty fields that an HTML form submits."""
        tidy = {
            name: [each for each in value if each.strip()] or "" if isinstance(value, list) else value
            for name, value in values.items()
        }
        return {name: value for name, value in tidy.items() if str(value).strip()}

    @property
    def given(self) -> dict[str, Any]:
        """The parameters that differ from their defaults."""
        return self.model_dump(mode="json", exclude_defaults=True)

    def query(self) -> Query:
        query = build_query(self.q, **self.model_dump(include=set(OPTIONS)))
        return replace(query, dropped=tuple(self.drop or ()))


class SearchRequest(SearchForm):
    limit: int = Field(10, ge=1, le=MOST_HITS, description="The most hits, or families, to return.")
    group: bool = Field(False, description="Group alike operations into families.")

    @property
    def is_blank(self) -> bool:
        return not self.given.keys() - {"limit", "group", "drop"}
