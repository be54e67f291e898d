"""Worker threads. Small matrix multiplications parallelise badly, so each thread takes whole batches."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from itertools import chain, pairwise
from typing import Self, TypeVar

import torch

from extractors.runtime.memory import release_freed_memory

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_WORKERS = 4  # they share the GIL, and each holds a batch in memory
_GPU_WORKERS = 2  # one tokenises while the other keeps the GPU busy
_this_worker = threading.local()


def stop_if_abandoned() -> None:
    """Raise in a worker whose pool was cancelled. Long jobs poll this, as Ctrl-C reaches only the caller."""
    if (abandoned := getattr(_this_worker, "abandoned", None)) and abandoned.is_set():
        raise CancelledError


class Workers:
    """A thread pool that splits torch's intra-op threads among its workers, inside a `with`."""

    def __init__(self, device: torch.device) -> None:
        self._threads = torch.get_num_threads()
        even = max(count for count in range(1, _MOST_WORKERS + 1) if self._threads % count == 0)
        self._count = even if device.type == "cpu" else _GPU_WORKERS
        self._abandoned = threading.Event()
        self._pool = ThreadPoolExecutor(self._count, initializer=self._start)

    def _start(self) -> None:
        _this_worker.abandoned = self._abandoned
        torch.get_num_threads()  # a thread's first call resets it to the process's number
        torch.set_num_threads(max(1, self._threads // self._count))

    def share(
        self, work: Callable[[Sequence[Item]], Sequence[Result]], items: Sequence[Item], jobs_each: int = 1
    ) -> Iterator[Result]:
        """Split the items among the workers, start at once, and yield each item's result in order."""
        jobs = self._count * jobs_each
        edges = sorted({len(items) * job // jobs for job in range(jobs + 1)})
        return chain.from_iterable(self._pool.map(work, [items[slice(*each)] for each in pairwise(edges)]))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._abandoned.set()
        self._pool.shutdown(cancel_futures=True)
        torch.set_num_threads(self._threads)  # later threads start with the number last set
        release_freed_memory()
