"""The web application, put together."""

import mimetypes
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp

from kgctl.web.api import analysis, browsing, corrections, downloads
from kgctl.web.api.schemas import Failure
from kgctl.web.failures import EscapedJSONResponse, explain_failures
from kgctl.web.guards import Guard
from kgctl.web.pages import analysis as analysis_pages
from kgctl.web.pages import browsing as browsing_pages
from kgctl.web.rendering.templates import STATIC
from kgctl.web.site import Site

_LARGEST_BODY = 100_000


def create_app(site: Site) -> ASGIApp:
    # Windows' registry may call scripts plain text, and browsers then refuse them.
    mimetypes.add_type("text/javascript", ".js")
    app = FastAPI(
        title="kgctl",
        summary="What paper abstracts claim: this operation moves this metric, on this task.",
        version=version("kgctl"),
        docs_url=None,  # both stock pages load scripts from other hosts
        redoc_url=None,
        default_response_class=EscapedJSONResponse,
        max_body_size=_LARGEST_BODY,
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
    )
    app.state.site = site
    explain_failures(app)
    for module in (browsing, analysis, downloads, corrections):
        failures = {"model": Failure, "description": "The cause and, where one is known, the fix"}
        app.include_router(module.router, prefix="/api", responses={"4XX": failures, "5XX": failures})
    app.include_router(browsing_pages.router, include_in_schema=False)
    app.include_router(analysis_pages.router, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=STATIC))
    return Guard(app)
