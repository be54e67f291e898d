"""The URL parameters that name a paper, or the centre of a graph."""

from typing import Annotated

from fastapi import Query

from queries.records import LONGEST_QUESTION

PaperId = Annotated[str, Query(alias="id", description="The paper's id.")]
CentreTask = Annotated[str, Query(max_length=LONGEST_QUESTION, description="The task in the centre.")]
CentreMetric = Annotated[str, Query(max_length=LONGEST_QUESTION, description="Or the metric in the centre.")]
Expanded = Annotated[tuple[str, ...], Query(description="Branches that show more operations.")]
