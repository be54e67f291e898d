"""The API's replies, for OpenAPI. An answer's shape is defined in `queries.views.as_json`."""

from pydantic import BaseModel, ConfigDict, Field, with_config

from kg.records import TaskScore
from queries.views.as_json import AnswerJson, CitationJson, MechanismJson

# Nested types inherit this. Keys that the serialisers add pass through.
_described = with_config(ConfigDict(extra="allow", use_attribute_docstrings=True))


class Failure(BaseModel):
    error: str
    fix: str | None
    mechanism_id: str | None = Field(None, description="The claim that a correction would collide with.")
    correction_id: int | None = Field(None, description="The later correction that blocks an undo.")


@_described
class AnswerReply(AnswerJson):
    """The claims and papers that answer a search."""


@_described
class PaperReply(CitationJson):
    abstract: str
    tasks: list[TaskScore]
    mechanisms: list[MechanismJson]
    credits: list[str]
    """Notices that must be shown with this paper."""
