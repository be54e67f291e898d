"""Running the models as Ray Data actors. The workers only compute: the caller stays the one writer."""

import logging
import pickle
import socket
import tempfile
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from extractors.pipeline import MODEL_NAMES, PAPERS_PER_CHUNK, Extractors
from kg.errors import InputError, KgctlError, ModelError
from kg.records import Paper, Prediction

Chunks = Callable[[int], Iterator[list[Paper]]]  # the papers to read, so many at a time

# Ray Data can't pull from a generator, so papers go to it in waves. Each wave loads the models again.
_PAPERS_PER_WAVE = 100_000
_SECONDS_TO_CONNECT = 5
_CPUS_PER_WORKER = 2
_ADDRESS_FIX = "Give the HOST:PORT that `ray start --head` printed, or auto."


class _Worker:
    def __init__(self, device: str, files: Any, version: str) -> None:
        import ray

        self._folder = tempfile.TemporaryDirectory(prefix="kgctl-models-")
        for name, content in ray.get(files).items():
            Path(self._folder.name, name).write_bytes(content)
        self._extractors = Extractors(device, Path(self._folder.name))
        self._version = version

    def _predict(self, papers: list[Paper]) -> list[Prediction] | KgctlError:
        """Expected errors are returned, not raised, because Ray would wrap them in a traceback."""
        if self._extractors.version != self._version:
            return ModelError("A Ray worker has another version of kgctl.", "Install this one on every node.")
        try:
            return self._extractors.predict(papers)
        except KgctlError as error:
            return error

    def __call__(self, row: dict[str, bytes]) -> dict[str, bytes]:
        return {"predictions": pickle.dumps(self._predict(pickle.loads(row["papers"])))}


def check_cluster(address: str) -> None:
    """Check that the head node is reachable. Ray itself would retry for minutes."""
    try:
        import ray.data  # noqa: F401
    except ImportError as error:
        raise InputError("Ray is not installed.", 'Run `pip install ".[ray]"`.') from error
    if address == "auto":
        return
    host, _, port = address.rpartition(":")
    if "/" in address or not host or not port.isdecimal() or int(port) > 65535:
        raise InputError(f"{address!r} is not the address of a Ray head node.", _ADDRESS_FIX)
    try:
        socket.create_connection((host.strip("[]"), int(port)), _SECONDS_TO_CONNECT).close()
    except (OSError, UnicodeError) as error:
        raise InputError(f"No Ray cluster answers at {address}: {error}.", _ADDRESS_FIX) from error


@contextmanager
def _connected(address: str) -> Iterator[None]:
    import ray

    if ray.is_initialized():  # the calling program's own connection
        yield
        return
    try:
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (ConnectionError, RuntimeError) as error:
        raise InputError(f"Can't join the Ray cluster at {address}: {error}") from error
    try:
        yield
    finally:
        ray.shutdown()


def worker_shares(resources: dict[str, float], device: str) -> tuple[int, dict[str, Any]]:
    """How many workers a cluster holds, and what each one takes."""
    gpus, cpus = int(resources.get("GPU", 0)), int(resources.get("CPU", 0))
    if device not in ("auto", "cpu", "cuda"):
        raise InputError(f"--device {device} doesn't apply to a cluster.", "Use auto, cpu or cuda.")
    if gpus and device != "cpu":
        return gpus, {"num_gpus": 1}
    if device == "cuda" or not cpus:
        raise ModelError(f"The Ray cluster has no {'GPU' if device == 'cuda' else 'CPU'}.", "Add a node.")
    share = _CPUS_PER_WORKER if cpus >= 2 * _CPUS_PER_WORKER else 1
    return cpus // share, {"num_cpus": share}


def predict_on_cluster(address: str, chunks: Chunks, extractors: Extractors) -> Generator[list[Prediction]]:
    """Each chunk's predictions, in any order. Ray gives a dead worker's chunks to a new one."""
    import ray

    weights = [extractors.weights(name) for name in MODEL_NAMES]
    with _connected(address):
        workers, share = worker_shares(ray.cluster_resources(), extractors.device_name)
        device = "cuda" if "num_gpus" in share else "cpu"
        chunk_size = PAPERS_PER_CHUNK[device]
        remaining = chunks(chunk_size)
        files = ray.put(
            {path.name: path.read_bytes() for each in weights for path in (each, each.with_suffix(".json"))}
        )
        while wave := [
            {"papers": pickle.dumps(chunk)} for chunk in islice(remaining, _PAPERS_PER_WAVE // chunk_size)
        ]:
            dataset = ray.data.from_items(wave, override_num_blocks=len(wave))
            dataset.context.enable_progress_bars = False
            rows = dataset.map(
                _Worker,
                fn_constructor_args=(device, files, extractors.version),
                compute=ray.data.ActorPoolStrategy(size=min(workers, len(wave))),
                **share,
            )
            for row in rows.iter_rows():
                if isinstance(predictions := pickle.loads(row["predictions"]), KgctlError):
                    raise predictions
                yield predictions
