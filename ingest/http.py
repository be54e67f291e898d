"""HTTP with timeouts, bounded retries and atomic downloads."""

import io
import math
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TypeVar
from urllib.parse import urlsplit

import requests
import urllib3
from requests.adapters import HTTPAdapter

from ingest.retrying import Patience, retry_policy
from kg.errors import InputError, SourceError
from kg.files.writing import replacing
from kg.progress import SILENT, Advance, Progress
from kg.text.wording import counted

_T = TypeVar("_T")
_CHUNK_BYTES = 1 << 16
_LARGEST_REPLY_BYTES = 100 << 20
_SLOWEST_BYTES_PER_SECOND = 1000


PATIENT = Patience()


class HttpError(SourceError):
    """A request failed for good. `status` is None where no whole reply came."""

    def __init__(
        self,
        url: str,
        problem: str,
        status: int | None = None,
        body: bytes = b"",
        is_rate_limit: bool = False,
    ) -> None:
        fix = "Check the address." if status == 404 else "Check the address and the network, then try again."
        super().__init__(f"{shown_address(url)} {problem}.", "Try again later." if is_rate_limit else fix)
        self.status = status
        self.body = body
        self.is_rate_limit = is_rate_limit


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    headers: Mapping[str, str]


class CutReplyError(Exception):
    """Raised by a reader that finds a reply unusable, to have it fetched again."""


def is_address(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def shown_address(url: str) -> str:
    """An address without its password and its query."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def _copy(response: requests.Response, sink: IO[bytes], patience: Patience, advance: Advance) -> None:
    started, size = time.monotonic(), 0
    # read1 returns what has arrived, so a server that sends very slowly can't outlast the timeout.
    while chunk := response.raw.read1(_CHUNK_BYTES, decode_content=True):
        sink.write(chunk)
        size += len(chunk)
        advance(size)
        if time.monotonic() - started > patience.silent_seconds + size / _SLOWEST_BYTES_PER_SECOND:
            raise CutReplyError("sends too slowly")


def _body(response: requests.Response, patience: Patience) -> bytes:
    def refuse_huge(size: int) -> None:
        if size > _LARGEST_REPLY_BYTES:
            raise HttpError(response.url, f"sent a reply of over {_LARGEST_REPLY_BYTES >> 20} MB")

    body = io.BytesIO()
    _copy(response, body, patience, refuse_huge)
    return body.getvalue()


def _problem(error: Exception) -> str:
    if isinstance(error, CutReplyError):
        return str(error)
    reason = getattr(error.args[0], "reason", error) if error.args else error  # the last retry's error
    if isinstance(error, requests.Timeout) or isinstance(reason, urllib3.exceptions.ReadTimeoutError):
        return "did not answer in time"
    if isinstance(error, requests.exceptions.SSLError):
        return "has a certificate that can't be verified"
    return "can't be reached" if isinstance(error, requests.RequestException) else "cut its reply short"


def _refusal(url: str, response: requests.Response, body: bytes) -> HttpError:
    status, headers = response.status_code, response.headers
    # GitHub answers 403 as well as 429, and gives the limit's end in seconds or as a Unix time.
    is_spent = headers.get("X-RateLimit-Remaining") == "0"
    says_so = is_spent or "Retry-After" in headers or b"rate limit" in body.lower()
    if not (status == 429 or (status == 403 and says_so)):
        return HttpError(url, f"answered {status}", status, body)
    problem = f"answered {status}: its rate limit is reached"
    with suppress(KeyError, ValueError, OverflowError):
        seconds = float(headers.get("Retry-After") or int(headers["X-RateLimit-Reset"]) - time.time())
        if seconds > 0:
            problem += f", and lifts within {counted(math.ceil(seconds / 60), 'minute')}"
    return HttpError(url, problem, status, body, is_rate_limit=True)


def _exchange(
    request: requests.Request,
    read: Callable[[requests.Response], _T],
    patience: Patience,
    token: str | None,
    follow_redirects: bool = True,
) -> _T:
    url = str(request.url)
    retry = retry_policy(patience)
    with requests.Session() as session:
        session.headers["User-Agent"] = "kgctl"
        try:
            prepared = session.prepare_request(request)
            session.get_adapter(url)
        except ValueError:
            raise InputError(f"{url.rpartition('@')[2]!r} is not an http or https address.") from None
        if token:  # requests drops this header when a redirect leads to another host
            prepared.headers["Authorization"] = f"Bearer {token}"
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=retry))
        settings = session.merge_environment_settings(url, {}, True, None, None)
        timeout = (patience.connect_seconds, patience.silent_seconds)
        while True:  # urllib3 retries up to the headers, and this loop retries a body that fails
            try:
                with session.send(
                    prepared, timeout=timeout, allow_redirects=follow_redirects, **settings
                ) as response:
                    if response.status_code < 300 or response.status_code == 304:
                        return read(response)
                    raise _refusal(url, response, _body(response, patience))
            except requests.RequestException as error:
                raise HttpError(url, _problem(error)) from None
            except (urllib3.exceptions.HTTPError, CutReplyError) as error:
                try:
                    retry = retry.increment(request.method, url, error=error)
                except urllib3.exceptions.MaxRetryError:
                    raise HttpError(url, _problem(error)) from None
                retry.sleep()


def fetch(
    url: str,
    parse: Callable[[bytes], _T],
    *,
    params: Mapping[str, str] | None = None,
    post: object = None,
    headers: Mapping[str, str] | None = None,
    token: str | None = None,
    patience: Patience = PATIENT,
) -> _T:
    """GET an address, or POST JSON to it, and parse the reply. After a ValueError it is fetched again."""

    def read(response: requests.Response) -> _T:
        try:
            return parse(_body(response, patience))
        except (ValueError, RecursionError) as error:
            raise CutReplyError("sent a reply that is cut short or of the wrong kind") from error

    request = requests.Request("GET" if post is None else "POST", url, headers, params=params, json=post)
    # Headers may hold a key, which must not follow a redirect to another host.
    return _exchange(request, read, patience, token, follow_redirects=not headers)


def download(
    url: str,
    target: Path,
    *,
    headers: Mapping[str, str] | None = None,
    token: str | None = None,
    patience: Patience = PATIENT,
    progress: Progress = SILENT,
) -> Reply:
    """Stream an address to a file. A failure, or a 304 to conditional headers, leaves the file as it was."""

    def read(response: requests.Response) -> Reply:
        length = response.headers.get("Content-Length", "")
        known = length.isdecimal() and "Content-Encoding" not in response.headers
        if response.status_code != 304:
            with progress.stage(
                f"Downloading {target.name}", int(length) >> 10 if known else None, "kB"
            ) as tick:
                shown = 0

                def advance(size: int) -> None:
                    nonlocal shown
                    tick((size >> 10) - shown)
                    shown = size >> 10

                target.parent.mkdir(parents=True, exist_ok=True)
                with replacing(target) as partial, partial.open("wb") as sink:
                    _copy(response, sink, patience, advance)
        return Reply(response.status_code, response.headers)

    return _exchange(requests.Request("GET", url, headers), read, patience, token)
