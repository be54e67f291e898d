"""How long jobs tell their caller what is happening. Only the command line prints."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Advance = Callable[[int], None]


class Progress:
    """Reports nothing. Subclass it to show progress."""

    @contextmanager
    def stage(self, name: str, total: int | None = None, unit: str = "papers") -> Iterator[Advance]:
        """A stretch of work. Call what it yields with each number of units finished."""
        yield lambda count: None

    def note(self, message: str) -> None:
        """A fact worth a line, such as an epoch's score."""

    def warn(self, message: str) -> None:
        """Something went wrong, and the job goes on."""


SILENT = Progress()
