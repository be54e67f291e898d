"""Rich consoles with markup turned off, and progress on stderr."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich import progress as bars
from rich.console import Console
from rich.text import Text

from kg.progress import Advance, Progress
from kg.text.controls import printable

__all__ = ["TerminalProgress", "console", "printable"]

_SECONDS_BETWEEN_LOG_LINES = 15


def console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def _rate_and_time_left(task: bars.Task) -> str:
    done = f"{task.completed:,.0f}" + (f"/{task.total:,.0f}" if task.total is not None else "")
    rate = f", {task.speed:,.1f}/s" if task.speed else ""
    left = f", {timedelta(seconds=int(task.time_remaining))} left" if task.time_remaining else ""
    return f"{done} {task.fields['unit']}{rate}{left}"


class _RateColumn(bars.ProgressColumn):
    def render(self, task: bars.Task) -> Text:
        return Text(_rate_and_time_left(task))


class TerminalProgress(Progress):
    """A live bar on a terminal, and an occasional line in a log."""

    def __init__(self) -> None:
        self._console = console(stderr=True)

    @contextmanager
    def stage(self, name: str, total: int | None = None, unit: str = "papers") -> Iterator[Advance]:
        live = self._console.is_terminal
        display = bars.Progress(
            bars.TextColumn("{task.description}", markup=False),
            bars.BarColumn(),
            _RateColumn(),
            console=self._console,
            transient=True,
            disable=not live,
            redirect_stdout=False,
            speed_estimate_period=120,
        )
        task = display.add_task(printable(name), total=total, unit=unit)
        display.advance(task, 0)  # the first sample, so that one batch is enough for a rate
        last_line = time.monotonic()

        def advance(count: int) -> None:
            nonlocal last_line
            display.advance(task, count)
            if not live and time.monotonic() - last_line >= _SECONDS_BETWEEN_LOG_LINES:
                last_line = time.monotonic()
                self.note(f"{name}: {_rate_and_time_left(display.tasks[0])}")

        with display:
            yield advance

    def note(self, message: str) -> None:
        self._console.print(printable(message), soft_wrap=True)

    def warn(self, message: str) -> None:
        self._console.print(f"warning: {printable(message)}", style="yellow", soft_wrap=True)
