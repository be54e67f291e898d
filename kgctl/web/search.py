"""A search as URL parameters, the same for the page, the API and exports."""

from typing import Any

from pydantic import BaseModel, Field, model_validator

from kg.records import Direction
from queries.records import Filters, Query

MOST_HITS = 1000


class Search(BaseModel):
    q: str | None = Field(None, description="A question, such as: how to improve BLEU for translation")
    effect: str | None = Field(None, description="A metric. A slot wins over the question.")
    direction: Direction | None = Field(None, description="Only claims with this label.")
    task: str | None = Field(None, description="A task; its subtasks are included.")
    operation: str | None = Field(None, description="A method, to ask what it does.")
    year: str | None = Field(None, description="2021, 2019-2021, 2019- or -2021.")
    venue: str | None = Field(None, description="A short name, such as acl.")
    dataset: str | None = Field(None, description="Part of a dataset's name.")
    collection: str | None = Field(None, description="Only papers in this collection.")
    outside_collection: str | None = Field(None, description="Only papers that are not in this collection.")
    min_confidence: float = Field(0, ge=0, le=1, description="The least confidence of a hit.")
    has_amount: bool = Field(False, description="Only claims that state an amount.")
    limit: int = Field(10, ge=1, le=MOST_HITS, description="The most hits, or families, to return.")
    group: bool = Field(False, description="Group alike operations into families.")

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, values: dict[str, Any]) -> dict[str, Any]:
        """A form sends its empty fields too."""
        return {name: value for name, value in values.items() if str(value).strip()}

    @property
    def given(self) -> dict[str, Any]:
        """The parameters of this search's shortest URL."""
        return self.model_dump(mode="json", exclude_defaults=True)

    @property
    def is_blank(self) -> bool:
        return not self.given.keys() - {"limit", "group"}

    def query(self) -> Query:
        return Query(
            question=self.q,
            effect=self.effect,
            direction=self.direction,
            task=self.task,
            operation=self.operation,
            filters=Filters(
                year=self.year,
                venue=self.venue,
                dataset=self.dataset,
                collection=self.collection,
                outside_collection=self.outside_collection,
                min_confidence=self.min_confidence,
                has_amount=self.has_amount,
            ),
        )
