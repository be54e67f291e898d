"""Requests to GitHub or a mirror: the token, conditional downloads and the rate limit."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from ingest.http import HttpError, download, fetch
from ingest.retrying import Patience
from kg.errors import InputError
from kg.files.writing import replacing
from kg.progress import SILENT, Progress

_T = TypeVar("_T")
_TOKEN = "KGCTL_ANTHOLOGY_TOKEN"
_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


class AnthologyServer:
    def __init__(self, patience: Patience) -> None:
        self._patience = patience
        self._token = os.environ.get(_TOKEN, "").strip() or None
        if self._token and not (self._token.isascii() and self._token.isprintable()):
            raise InputError(f"{_TOKEN} holds characters that no token has.", "Copy the token again.")

    @contextmanager
    def _advising(self) -> Iterator[None]:
        try:
            yield
        except HttpError as error:
            token = "" if self._token else f", or set {_TOKEN} to a GitHub access token"
            if error.is_rate_limit:
                error.fix = f"Run the same command later{token}. What was downloaded is kept."
            elif error.status in (401, 403) and self._token:
                error.fix = f"Correct {_TOKEN}, or unset it."
            elif error.status == 403:
                error.fix = f"That may be a rate limit: run the same command later{token}."
            raise

    def fetch(self, url: str, parse: Callable[[bytes], _T]) -> _T:
        with self._advising():
            return fetch(url, parse, token=self._token, patience=self._patience)

    def refresh(self, url: str, path: Path, progress: Progress = SILENT) -> None:
        """Download a file, unless the server says that the copy is current."""
        validators = path.with_suffix(".json")
        known = json.loads(validators.read_bytes()) if path.is_file() and validators.is_file() else {}
        with self._advising():
            reply = download(
                url, path, headers=known, token=self._token, patience=self._patience, progress=progress
            )
        if reply.status != 304:
            conditions = {
                asks: reply.headers[says] for says, asks in _CONDITIONS.items() if says in reply.headers
            }
            if reply.headers.get("Last-Modified") == reply.headers.get("Date"):
                conditions.pop("If-Modified-Since", None)  # it could change again within that second
            with replacing(validators) as partial:
                partial.write_text(json.dumps(conditions), encoding="utf-8")
