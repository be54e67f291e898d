import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import torch

from extractors.runtime.batching import map_batches
from extractors.runtime.cores import Workers

CPU = torch.device("cpu")


@pytest.fixture(autouse=True)
def own_threads():
    before = torch.get_num_threads()
    yield
    torch.set_num_threads(before)


@pytest.mark.parametrize("count", [0, 1, 3, 50])
def test_each_item_is_worked_on_once_and_results_keep_their_order(count):
    torch.set_num_threads(4)
    with Workers(CPU) as workers:
        results = workers.share(lambda part: [(item, len(part)) for item in part], range(count), 3)
        results = list(results)
    assert [item for item, _ in results] == list(range(count))
    assert all(size <= 5 for _, size in results)


@pytest.mark.parametrize(
    ("threads", "shares"), [(1, [1]), (2, [1, 1]), (5, [5]), (6, [2] * 3), (16, [4] * 4)]
)
def test_workers_divide_the_threads_and_give_them_back(threads, shares):
    torch.set_num_threads(threads)
    together = threading.Barrier(len(shares), timeout=30)

    def own_share(part):
        together.wait()
        return [torch.get_num_threads()]

    with Workers(CPU) as workers:
        assert list(workers.share(own_share, range(16))) == shares
    with ThreadPoolExecutor(1) as later:
        assert later.submit(torch.get_num_threads).result() == torch.get_num_threads() == threads


def test_an_interruption_stops_the_jobs_at_their_next_batch():
    torch.set_num_threads(1)
    started, done = threading.Event(), []

    def slow(batch):
        started.set()
        threading.Event().wait(0.02)
        done.extend(batch)
        return batch

    def job(part):
        return map_batches(slow, part, length=lambda _: 1, tokens=1, device=CPU)

    with pytest.raises(KeyboardInterrupt), Workers(CPU) as workers:
        workers.share(job, range(2000), 2)
        started.wait()
        raise KeyboardInterrupt
    assert 0 < len(done) < 1000


@pytest.mark.skipif(sys.platform != "linux", reason="needs glibc")
def test_the_memory_that_workers_freed_goes_back_to_the_system():
    def leave_holes(_):
        blocks = [b"x" * size for size in [60_000, 1000] * 3000]
        return [blocks[1::2]]

    process = psutil.Process()
    before = process.memory_info().rss
    with Workers(CPU) as workers:
        (kept,) = workers.share(leave_holes, [None])
    assert len(kept) == 3000
    assert process.memory_info().rss - before < 60_000_000
