"""Exports as downloads."""

import tempfile
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import FileResponse
from pydantic import Field
from starlette.background import BackgroundTask

from kgctl.jobs.export import ExportFormat, export, export_text
from kgctl.jobs.output import writing
from kgctl.web.parameters.search import SearchRequest
from kgctl.web.site import CurrentSite

router = APIRouter(prefix="/export", default_response_class=Response)

_TEXT = "text/plain"  # for every format, so that no browser renders one


class ExportedSearch(SearchRequest):
    format: ExportFormat = Field(description="The file's format.")


def _attachment(name: str, format: ExportFormat) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="kgctl-{name}{format.suffix}"'}


@router.get("/answer")
def export_answer(site: CurrentSite, search: Annotated[ExportedSearch, Query()]) -> Response:
    """The hits of a search, as a file."""
    text = export_text(search.format, answer=site.ask(search), home=site.home)
    return Response(text, media_type=_TEXT, headers=_attachment("answer", search.format))


@router.get("/graph")
def export_graph(
    site: CurrentSite, format: Annotated[ExportFormat, Query(description="The file's format.")]
) -> Response:
    """The whole graph, as a file."""
    folder = tempfile.TemporaryDirectory(prefix="kgctl-")  # a large graph shouldn't sit in memory
    path = Path(folder.name) / "graph"
    with writing(path) as out:
        export(out, format, home=site.home)
    headers = _attachment("graph", format)
    return FileResponse(path, media_type=_TEXT, headers=headers, background=BackgroundTask(folder.cleanup))
