"""Every failure as its cause and its fix: JSON under /api/, a page elsewhere."""

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from starlette.exceptions import HTTPException

from kg.errors import InputError, KgctlError
from kgctl.web.rendering import render
from kgctl.web.site import NotFound


def _reply(request: Request, status: int, cause: str, fix: str | None = None) -> Response:
    cause = cause.encode(errors="replace").decode()  # it may quote a lone surrogate from a JSON body
    if request.url.path.startswith("/api/"):
        return JSONResponse({"error": cause, "fix": fix}, status)
    return HTMLResponse(render("failure.html", cause=cause, fix=fix), status)


def explain_failures(app: FastAPI) -> None:
    @app.exception_handler(KgctlError)
    def expected(request: Request, error: KgctlError) -> Response:
        status = 404 if isinstance(error, NotFound) else 400 if isinstance(error, InputError) else 503
        return _reply(request, status, error.cause, error.fix)

    @app.exception_handler(RequestValidationError)
    def invalid(request: Request, error: RequestValidationError) -> Response:
        causes = (
            f"{'.'.join(map(str, each['loc'][1:] or each['loc']))}: {each['msg']}." for each in error.errors()
        )
        return _reply(request, 400, " ".join(causes))

    @app.exception_handler(Exception)
    def bug(request: Request, error: Exception) -> Response:
        return _reply(request, 500, "kgctl met a bug.", "The server's terminal shows the traceback.")

    @app.exception_handler(HTTPException)
    def unrouted(request: Request, error: HTTPException) -> Response:
        cause = "There is nothing at this address." if error.status_code == 404 else f"{error.detail}."
        reply = _reply(request, error.status_code, cause)
        reply.headers.update(error.headers or {})
        return reply
