"""What the benchmarks share: time, peak memory and a running server."""

import http.client
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

KGCTL = [sys.executable, "-m", "kgctl"]


def seconds_of(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


@contextmanager
def served(home: Path) -> Iterator[http.client.HTTPConnection]:
    """A connection to `kgctl serve`, running in a process of its own."""
    command = [*KGCTL, "serve", "--port", "0", "--home", str(home)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = urlsplit(server.stdout.readline().strip() if server.stdout else "").netloc
            if not address:
                raise SystemExit("The server didn't start.")
            yield http.client.HTTPConnection(address)
        finally:
            server.terminate()
