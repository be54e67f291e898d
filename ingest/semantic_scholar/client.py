"""Requests to the service, within its rate limit."""

import json
import os
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ingest.http import HttpError, fetch, is_address
from ingest.retrying import Patience
from kg.errors import InputError, SourceError
from kg.serialise import Json

LARGEST_BATCH = 500
PATIENT = Patience(attempts=6)
# Short timeouts, for optional requests.
BRIEF = Patience(attempts=4, connect_seconds=4, silent_seconds=15, retry_for_seconds=10)

_DEFAULT_ADDRESS = "https://api.semanticscholar.org/graph/v1"
_FIELDS = "title,abstract,year,authors,venue,publicationVenue,externalIds,url"
# Halving a full batch down to its one bad record takes ten failures. Many more mean that the service is down.
_MOST_FAILURES_IN_A_ROW = 13


@dataclass(frozen=True, slots=True)
class SearchPage:
    records: list[Any]
    token: str | None


class Unserved:
    """A placeholder for a record whose request makes the service fail."""


def _message(error: HttpError) -> str:
    try:
        body = json.loads(error.body)
        return str(body.get("error") or body.get("message") or "")[:200]
    except (ValueError, AttributeError, RecursionError):
        return ""


def _read_page(body: bytes) -> SearchPage:
    match json.loads(body):
        case {"data": list(records), **rest}:
            return SearchPage(records, str(rest["token"]) if rest.get("token") else None)
        case {"total": _}:
            return SearchPage([], None)
    raise ValueError("not a page of results")


class Client:
    def __init__(self, *, patience: Patience = PATIENT, seconds_between_requests: float = 1.0) -> None:
        self.address = (os.environ.get("KGCTL_S2_URL") or _DEFAULT_ADDRESS).rstrip("/")
        if not is_address(self.address):
            raise InputError(
                "KGCTL_S2_URL is not an http or https address.", f"The default is {_DEFAULT_ADDRESS}."
            )
        key = os.environ.get("KGCTL_S2_API_KEY", "").strip()
        if not (key.isascii() and key.isprintable()):
            raise InputError("KGCTL_S2_API_KEY holds characters that no key has.", "Copy the key again.")
        self._headers = {"x-api-key": key} if key else {}
        self._patience = patience
        self._pause = seconds_between_requests
        self._next_turn = 0.0
        self._failures_in_a_row = 0

    def _request(
        self, path: str, parse: Any, params: Mapping[str, str], post: object, patience: Patience
    ) -> Any:
        time.sleep(max(0.0, self._next_turn - time.monotonic()))
        try:
            return fetch(
                self.address + path,
                parse,
                params={**params, "fields": _FIELDS},
                post=post,
                headers=self._headers,
                patience=patience,
            )
        finally:
            self._next_turn = time.monotonic() + self._pause

    def _explained(self, error: HttpError) -> SourceError:
        message = _message(error)
        if key := self._headers.get("x-api-key"):
            message = message.replace(key, "...")
        if error.status in (401, 403):
            fix = "Correct KGCTL_S2_API_KEY, or unset it." if key else "Set KGCTL_S2_API_KEY."
        elif error.status == 429:
            fix = (
                "Try again later." if key else "Try again later, or get a free key and set KGCTL_S2_API_KEY."
            )
        elif error.status == 400:
            fix = "Check the query and its options."
        else:
            fix = "Check the network and KGCTL_S2_URL, then run the same command again."
        said = f" It said: {message.rstrip('.')}." if message else ""
        return SourceError(f"Semantic Scholar at {error.cause}{said}", fix)

    def page(self, params: Mapping[str, str]) -> SearchPage:
        try:
            page: SearchPage = self._request("/paper/search/bulk", _read_page, params, None, self._patience)
        except HttpError as error:
            raise self._explained(error) from None
        return page

    def batch(self, ids: Sequence[str]) -> Iterator[Json | Unserved | None]:
        """One result for each id, in order, or None for an unknown id.

        Results are matched by position, since a merged paper comes back under another id.
        """

        def read_slots(body: bytes) -> list[Json | None]:
            slots = json.loads(body)
            if not isinstance(slots, list) or len(slots) != len(ids):
                raise ValueError("not one slot for each id")
            return [slot if isinstance(slot, dict) else None for slot in slots]

        # After a 500 the batch is bisected instead of retried.
        patience = replace(self._patience, retried_statuses=self._patience.retried_statuses - {500})
        for last_try in (len(ids) > 1, True):
            try:
                slots = self._request("/paper/batch", read_slots, {}, {"ids": list(ids)}, patience)
            except HttpError as error:
                message = _message(error).lower()
                if error.status == 500 or (error.status == 400 and "exceed" in message):
                    self._failures_in_a_row += 1
                    if self._failures_in_a_row > _MOST_FAILURES_IN_A_ROW:
                        raise self._explained(error) from None
                    if last_try:
                        break
                    continue
                if error.status != 400 or "field" in message:
                    raise self._explained(error) from None
                slots = [None] * len(ids)  # its answer when every id is unknown
            self._failures_in_a_row = 0
            yield from slots
            return
        if len(ids) == 1:
            yield Unserved()
        else:
            yield from self.batch(ids[: len(ids) // 2])
            yield from self.batch(ids[len(ids) // 2 :])
