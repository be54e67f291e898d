"""Every failure as its cause and its fix: JSON under /api/, a page elsewhere."""

import re
from collections.abc import Mapping
from pathlib import Path
from reprlib import repr as shortened
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from starlette.exceptions import HTTPException

from kg.errors import InputError, KgctlError
from kg.text.controls import encodable, json_text
from kgctl.jobs.corrections import CorrectionConflict
from kgctl.web.rendering.templates import link, render
from kgctl.web.site import NotFound

_FOR_A_TERMINAL = re.compile(r"`kgctl|(?<!\S)--[a-z]|KGCTL_")
# By the start of Pydantic's error type. The fields come from the error's context.
_EXPECTED = {
    "enum": "Use {expected}.",
    "greater_than_equal": "The least is {ge:g}.",
    "less_than_equal": "The most is {le:g}.",
    "string_too_long": "It may have {max_length} characters at most.",
    "string": "Give text.",
    "int": "Give a whole number.",
    "float": "Give a number.",
    "bool": "Give true or false.",
    "list": "Give a list.",
    "model": "Give a JSON object.",
}


class EscapedJSONResponse(JSONResponse):
    """Control characters are escaped, since replies are often printed in a terminal."""

    def render(self, content: Any) -> bytes:
        return json_text(content).encode()


def _for_the_web(error: KgctlError, home: Path) -> tuple[str, str | None]:
    """The cause and the fix, without the server's paths or advice for the command line."""
    cause, fix = (
        text.replace(f" in {home}.", " in the graph.").replace(str(home), "the graph's folder")
        for text in (error.cause, error.fix or "")
    )
    return cause, None if _FOR_A_TERMINAL.search(fix) else fix or None


def plain(error: KgctlError, home: Path) -> str:
    """A failure as a page shows it."""
    return " ".join(filter(None, _for_the_web(error, home)))


def _parameter(error: Mapping[str, Any]) -> str:
    return str(error["loc"][:2][-1])


def _invalid_value(error: Mapping[str, Any], name: str) -> tuple[str, str | None]:
    kind = error["type"]
    if kind == "json_invalid":
        return "The body is not JSON.", None
    if kind == "extra_forbidden":
        return f"There is no field called {name!r}.", None
    if kind == "missing" and len(error["loc"]) <= 2:
        return f"The {name} is missing.", None
    fix = next((text for start, text in _EXPECTED.items() if kind.startswith(start)), None)
    return f"The {name} can't be {shortened(error['input'])}.", fix and fix.format(**error.get("ctx", {}))


def _is_for_the_api(request: Request) -> bool:
    return request.url.path.startswith("/api/")


def _reply(
    request: Request,
    status: int,
    cause: str,
    fix: str | None = None,
    retry: str | None = None,
    offers: Mapping[str, str] | None = None,
    **keys: object,
) -> Response:
    """`retry` and `offers` are addresses for the page to offer, and `keys` go into the JSON."""
    cause = encodable(cause)  # it may quote a lone surrogate from a JSON body
    if _is_for_the_api(request):
        return EscapedJSONResponse({"error": cause, "fix": fix, **keys}, status)
    return HTMLResponse(
        render("failure.html", cause=cause, fix=fix, retry=retry, offers=offers or {}), status
    )


def explain_failures(app: FastAPI) -> None:
    @app.exception_handler(KgctlError)
    def expected(request: Request, error: KgctlError) -> Response:
        status = 404 if isinstance(error, NotFound) else 400 if isinstance(error, InputError) else 503
        cause, fix = _for_the_web(error, app.state.site.home)
        return _reply(
            request, status, cause, fix, offers=error.offers if isinstance(error, NotFound) else None
        )

    @app.exception_handler(CorrectionConflict)
    def conflict(request: Request, error: CorrectionConflict) -> Response:
        blockers = {"mechanism_id": error.mechanism_id, "correction_id": error.correction_id}
        return _reply(request, 400, error.cause, error.fix, None, None, **blockers)

    @app.exception_handler(RequestValidationError)
    def invalid(request: Request, error: RequestValidationError) -> Response:
        first, given = error.errors()[0], request.query_params
        name = _parameter(first)
        cause, fix = _invalid_value(first, name if _is_for_the_api(request) else name.replace("_", " "))
        rest = {key: given.getlist(key) for key in given if key != name}
        return _reply(request, 400, cause, fix, link(request.url.path, rest) if name in given else None)

    @app.exception_handler(Exception)
    def bug(request: Request, error: Exception) -> Response:
        return _reply(request, 500, "kgctl met a bug.", "The server has printed the details.")

    @app.exception_handler(HTTPException)
    def unrouted(request: Request, error: HTTPException) -> Response:
        cause = "There is nothing at this address." if error.status_code == 404 else f"{error.detail}."
        reply = _reply(request, error.status_code, cause)
        reply.headers.update(error.headers or {})
        return reply
