"""Protection against cross-site requests and DNS rebinding, since the server has no login."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Any port is allowed, for SSH tunnels. A DNS rebinding attack fails, as its Host is not loopback.
_LOOPBACK = re.compile(r"(?:localhost|127\.0\.0\.1|\[::1\])(?::[0-9]{1,5})?")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
        " form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def _refusal(method: str, headers: Headers) -> str | None:
    host = headers.get("host", "").lower()
    if not _LOOPBACK.fullmatch(host):
        return "The Host header doesn't name this machine."
    if headers.get("origin", f"http://{host}").lower() != f"http://{host}":
        return "The Origin header names another site."
    # Images and scripts carry no Origin. A followed link is welcome: searches are meant to be shared.
    followed_link = method == "GET" and headers.get("sec-fetch-dest") == "document"
    if headers.get("sec-fetch-site") in ("cross-site", "same-site") and not followed_link:
        return "The request comes from another site."
    return None


class Guard:
    """Refuses foreign requests, and puts the security headers on every reply."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                # Without no-store, the Back button would show claims that have since been corrected.
                caching = "no-cache" if scope["path"].startswith("/static/") else "no-store"
                MutableHeaders(scope=message).update({**_HEADERS, "Cache-Control": caching})
            await send(message)

        app = self._app
        if scope["type"] == "http" and (cause := _refusal(scope["method"], Headers(scope=scope))):
            app = JSONResponse({"error": cause, "fix": "Open the address that the server printed."}, 403)
        await app(scope, receive, send_with_headers)
