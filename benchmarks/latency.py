"""How long questions take: a one-off `kgctl ask`, and the running server over HTTP on loopback.

    kgctl ingest --all --no-models --home DIR
    python -m benchmarks.latency one-off server --home DIR
    python -m benchmarks.latency server [--mechanisms 200000]

A --home that has a store is used as it is. Any other gets one and keeps it: with --anthology, each abstract
of that folder with invented claims and vectors, and else invented papers.
"""

import argparse
import itertools
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlencode

from benchmarks.measuring import KGCTL, served
from benchmarks.relevance import DATA, read_questions
from benchmarks.synthetic import TASKS, build_anthology_store, build_store
from kg.store.stats import read_stats
from kgctl.jobs.ask import update_index
from kgctl.jobs.home import open_store

_FORMS = (
    "how to improve accuracy for {}",
    "how do I make {} faster",
    "what helps low-resource {}?",
    "does knowledge distillation help {}",
    "reduce halucinations in {}",
)
_FILTERS: list[dict[str, str]] = [{}, {}, {"year": "2020-2024"}, {"dataset": "GLUE"}, {"venue": "acl"}]


def _questions() -> list[str]:
    natural = (DATA / "natural-dev.jsonl").read_text(encoding="utf-8").splitlines()
    return [*read_questions(DATA).values(), *(json.loads(line)["question"] for line in natural)]


def searches() -> Iterator[dict[str, str]]:
    """The parameters of distinct searches, so that none is served from a cache."""
    for question in _questions():
        yield {"q": question}
    for task, filters in zip(TASKS, itertools.cycle(_FILTERS)):
        for form in _FORMS:
            yield {"q": form.format(task), **filters}


def _report(label: str, milliseconds: list[float]) -> None:
    ordered = sorted(milliseconds)
    print(
        f"{label}, {len(ordered)} questions: median {statistics.median(ordered):,.0f} ms, "
        f"95th percentile {ordered[int(0.95 * len(ordered))]:,.0f} ms, slowest {ordered[-1]:,.0f} ms"
    )


def _wall_and_cpu(question: str, home: Path, env: dict[str, str]) -> tuple[float, float]:
    """The milliseconds that one `kgctl ask` takes."""
    before = os.times()
    command = [*KGCTL, "ask", question, "--home", str(home)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=env)
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return 1000 * (after.elapsed - before.elapsed), 1000 * cpu


def one_off(home: Path) -> None:
    with tempfile.TemporaryDirectory() as bytecode:
        # An installed copy has bytecode, so an untimed first question writes it, whatever the settings.
        env = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": bytecode}
        _wall_and_cpu("how to improve BLEU", home, env)
        wall, cpu = zip(*(_wall_and_cpu(each, home, env) for each in _questions()[::2]), strict=True)
    _report("kgctl ask", list(wall))
    _report("kgctl ask, CPU time", list(cpu))


def server(home: Path) -> None:
    times, answered = [], 0
    with served(home) as connection:
        for search in searches():
            start = time.perf_counter()
            connection.request("GET", f"/api/ask?{urlencode(search)}")
            body = connection.getresponse().read()
            times.append(1000 * (time.perf_counter() - start))
            answered += bool(json.loads(body)["hits"])
    _report(f"GET /api/ask ({answered} with hits)", times)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("what", choices=["one-off", "server"], nargs="+")
    parser.add_argument("--home", type=Path)
    parser.add_argument("--mechanisms", type=int, default=200_000, help="the invented graph's size")
    parser.add_argument("--anthology", type=Path, help="a folder of the Anthology's XML files")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        home = options.home or Path(folder)
        with open_store(home) as store:
            is_new = not store.exists
        if is_new:
            print(f"{home} has no store, so it gets invented claims.")
        if is_new and options.anthology:
            build_anthology_store(home, options.anthology)
        elif is_new:
            build_store(home, options.mechanisms)
        with open_store(home) as store:
            start = time.perf_counter()
            update_index(store)
            seconds = time.perf_counter() - start
            print(f"{read_stats(store).mechanisms:,} mechanisms; index ready in {seconds:.1f} s")
        for what in options.what:
            (server if what == "server" else one_off)(home)


if __name__ == "__main__":
    main()
