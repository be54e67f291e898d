"""Reply times of the running server, over HTTP on loopback."""

import argparse
import http.client
import statistics
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks.measuring import served
from benchmarks.synthetic import build_store
from kgctl.web.rendering.templates import link
from kgctl.web.site import Site


def _time(connection: http.client.HTTPConnection, label: str, paths: Sequence[str]) -> None:
    times = []
    for path in paths:
        start = time.perf_counter()
        connection.request("GET", path)
        reply = connection.getresponse()
        body = reply.read()
        times.append(1000 * (time.perf_counter() - start))
        if reply.status != 200:
            raise SystemExit(f"{path} answered {reply.status}: {body[:200]!r}")
    slow = sorted(times)[int(0.95 * len(times))]
    print(f"| {label} | {len(times)} | {statistics.median(times):,.1f} | {slow:,.1f} |")


def _measure(home: Path) -> None:
    summary = Site(home).overview()
    effects = [tally.name for tally in summary.effects]
    tasks = [tally.name for tally in summary.tasks]
    questions = [f"how to improve {effect} for {task}" for effect in effects for task in tasks[:10]]
    questions += [f"improve {effect}" for effect in effects] + [f"what helps {task}" for task in tasks]
    with served(home) as connection:
        print(f"{summary.stats.mechanisms:,} mechanisms\n")
        print("| request | count | median, ms | 95th percentile, ms |\n|---|---|---|---|")
        for label, paths in {
            "question, JSON": [link("/api/ask", q=question) for question in questions],
            "question, page": [link("/", q=question) for question in questions],
            "families, page": [link("/", q=question, group="true") for question in questions[::10]],
            "completion": [link("/api/complete", slot="task", text=task[:3]) for task in tasks],
            "task tree": ["/tasks"] * 3,
            "graph round a task": [link("/graph", task=task) for task in tasks[:5]],
            "graph round a metric": [link("/graph", metric=effect) for effect in effects[:5]],
            "start page": ["/"] * 3,
            "survey of a task": [link("/survey", q=task) for task in tasks[:5]],
            "survey of all papers": ["/survey"],
            "methods and datasets": ["/method", "/dataset"],
            "report": ["/report"],
            "overview, first": ["/overview"],
            "map, first": ["/overview/map"],
            "overview and map, again": ["/overview", "/overview/map"] * 3,
        }.items():
            _time(connection, label, paths)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mechanisms", type=int, default=200_000, help="the synthetic graph's size")
    parser.add_argument("--home", type=Path, help="measure this home instead")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        _measure(options.home or build_store(Path(folder), options.mechanisms))


if __name__ == "__main__":
    main()
