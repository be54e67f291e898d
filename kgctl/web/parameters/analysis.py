"""Surveys, comparisons and their evidence as URL parameters, the same for the pages and the API."""

from dataclasses import fields
from typing import Annotated

from fastapi import Query
from pydantic import Field

from kg.records import Outcome
from kgctl.jobs.analysis import BEST
from kgctl.web.parameters.search import MOST_HITS, SearchForm
from queries.analysis.surveys.records import Cell, Facet
from queries.records import LONGEST_QUESTION

PAGE_SIZE = 20

Name = Annotated[str, Query(max_length=LONGEST_QUESTION, description="Its name, in any known wording.")]
_Text = Annotated[str | None, Field(max_length=LONGEST_QUESTION)]


class Topic(SearchForm):
    q: str | None = Field(None, description="The topic: a metric, a task, a method or any words.")


class SurveyParameters(Topic):
    best: int = Field(
        BEST, ge=0, le=MOST_HITS, description="Papers quoted for each family. It cuts no count."
    )


class ExportedSurvey(Topic):
    format: str = Field(description="latex, markdown, csv or bibtex.")
    brief: bool = Field(False, description="Only the largest families, with a few papers each.")


class Sides(Topic):
    a: _Text = Field(None, description="A method.")
    b: _Text = Field(None, description="Another. Without it: what is measured against the first.")


class CellParameters(Topic):
    uses: _Text = Field(None, description="Only claims that use this side of a comparison.")
    against: _Text = Field(None, description="Only claims measured against this side.")
    apart_from: _Text = Field(None, description="The other side, where it may be a kind of the first.")
    by: Facet | None = Field(None, description="What the claims are grouped by.")
    name: _Text = Field(None, description="The group's name.")
    other_metrics: bool = Field(False, description="A family's claims on metrics other than the topic's.")
    years: _Text = Field(None, description="2021, 2019-2021, or 0000 for papers without a year.")
    outcome: Outcome | None = Field(None, description="Only claims with this outcome.")
    without_claim: bool = Field(False, description="The papers on the topic that have no fitting claim.")
    page: int = Field(1, ge=1, description=f"Each page has {PAGE_SIZE} papers.")

    def cell(self) -> Cell:
        return Cell(**{each.name: getattr(self, each.name) for each in fields(Cell)})

    @property
    def places(self) -> slice:
        return slice((self.page - 1) * PAGE_SIZE, self.page * PAGE_SIZE)
