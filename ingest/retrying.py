"""When a request is tried again, as a policy for urllib3."""

import math
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

import urllib3


@dataclass(frozen=True, slots=True, kw_only=True)
class Patience:
    """How long to wait for a server. Each wait between attempts is twice the last."""

    attempts: int = 4
    connect_seconds: float = 10
    silent_seconds: float = 30
    first_wait_seconds: float = 1
    longest_wait_seconds: float = 30
    retry_for_seconds: float = 90  # no retry is planned after this long
    retried_statuses: frozenset[int] = frozenset({408, 429, 500, 502, 503, 504})


class _Retry(urllib3.Retry):
    """Adds a deadline, a wait before the first retry, and tolerance of a long or malformed Retry-After."""

    deadline = math.inf

    def new(self, **changes: Any) -> Self:
        retry = super().new(**changes)
        retry.deadline = self.deadline
        return retry

    def is_exhausted(self) -> bool:
        return super().is_exhausted() or time.monotonic() + self.get_backoff_time() > self.deadline

    def get_backoff_time(self) -> float:
        return max(self.backoff_factor, super().get_backoff_time())

    def parse_retry_after(self, retry_after: str) -> float:
        with suppress(urllib3.exceptions.InvalidHeader):
            asked = min(super().parse_retry_after(retry_after), self.backoff_max)
            return max(self.get_backoff_time(), min(asked, self.deadline - time.monotonic()))
        return 0

    def increment(self, *arguments: Any, **named: Any) -> Self:
        retry = super().increment(*arguments, **named)
        if response := named.get("response"):
            response.close()  # urllib3 would read it to the end, however slowly it comes
        return retry


def retry_policy(patience: Patience) -> urllib3.Retry:
    """The retry policy for one request. Its deadline counts from now."""
    retry = _Retry(
        total=patience.attempts - 1,
        allowed_methods=None,
        status_forcelist=patience.retried_statuses,
        backoff_factor=patience.first_wait_seconds,
        backoff_max=patience.longest_wait_seconds,
        raise_on_status=False,
    )
    retry.deadline = time.monotonic() + patience.retry_for_seconds
    return retry
