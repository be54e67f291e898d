"""The JSON API's corrections, which the page calls too."""

from typing import Annotated, Literal

from fastapi import APIRouter, Path, Query
from pydantic import BaseModel, ConfigDict, Field, field_validator

from kg.records import Direction, Outcome
from kgctl.jobs import corrections as jobs
from kgctl.jobs.corrections import Correction, Words
from kgctl.web.parameters.browsing import PaperId
from kgctl.web.site import CurrentSite

router = APIRouter()

MechanismId = Annotated[str, Path(description="The mechanism's id.")]


class Noted(BaseModel):
    model_config = ConfigDict(extra="forbid")

    note: str = Field("", description="Why the correction was made.")


class _Arguments(Noted):
    trigger: Words | None = None
    amount: Words | None = None
    baseline: Words | None = None
    dataset: Words | None = None
    definition: Words | None = None
    outcome: Outcome | Literal[""] | None = Field(None, description="Empty leaves it to the rules.")
    methods: list[str] | None = Field(None, description="Replaces the linked methods.")
    datasets: list[str] | None = Field(None, description="Replaces the linked datasets.")
    baselines: list[str] | None = Field(None, description="Replaces the methods that it is compared with.")


class MechanismEdit(_Arguments):
    operation: Words | None = None
    effect: Words | None = None
    direction: Direction | None = None


class NewMechanism(_Arguments):
    operation: Words
    effect: Words
    direction: Direction


class TaskEdit(Noted):
    tasks: list[str] | None = Field(None, description="Replaces the paper's tasks.")
    add: list[str] = []
    remove: list[str] = []

    @field_validator("tasks", "add", "remove", mode="before", json_schema_input_type=list[str] | str)
    @classmethod
    def _one_or_many(cls, value: object) -> object:
        return [value] if isinstance(value, str) else value


@router.post("/mechanisms/{mechanism_id}/reject")
def reject_mechanism(site: CurrentSite, mechanism_id: MechanismId, body: Noted | None = None) -> Correction:
    """Take a mechanism out, and keep it out."""
    return jobs.reject_mechanism(
        mechanism_id, note=body.note if body else "", home=site.home, progress=site.progress
    )


@router.patch("/mechanisms/{mechanism_id}")
def edit_mechanism(site: CurrentSite, mechanism_id: MechanismId, edit: MechanismEdit) -> Correction:
    """Change the parts given, each as words of the abstract or as a span. An empty string clears one."""
    return jobs.edit_mechanism(mechanism_id, **dict(edit), home=site.home, progress=site.progress)


@router.post("/paper/mechanisms")
def add_mechanism(site: CurrentSite, paper_id: PaperId, new: NewMechanism) -> Correction:
    """Add a claim that the models missed. Each part is words of the abstract, or a span."""
    return jobs.add_mechanism(paper_id, **dict(new), home=site.home, progress=site.progress)


@router.patch("/paper/tasks")
def set_tasks(site: CurrentSite, paper_id: PaperId, edit: TaskEdit) -> Correction:
    """Replace, add or remove a paper's tasks."""
    return jobs.set_tasks(paper_id, **dict(edit), home=site.home, progress=site.progress)


@router.get("/corrections")
def list_corrections(
    site: CurrentSite, paper: Annotated[str | None, Query(description="Only this paper's.")] = None
) -> tuple[Correction, ...]:
    """The corrections, oldest first."""
    return jobs.list_corrections(paper, home=site.home)


@router.delete("/corrections/{correction_id}")
def undo_correction(
    site: CurrentSite, correction_id: Annotated[int, Path(description="The correction's id.")]
) -> Correction:
    """Take a correction back, and return it."""
    return jobs.undo_correction(correction_id, home=site.home, progress=site.progress)
