"""What one more paper costs in a large store: storing it, updating the index, and asking.

    python -m benchmarks.growth DIR [--mechanisms 100000 1000000]

Each size gets a synthetic home under DIR and keeps it, which spares a later run building it.
"""

import argparse
import multiprocessing
import statistics
import uuid
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.latency import searches
from benchmarks.measuring import peak_megabytes, seconds_of
from benchmarks.synthetic import build_store, synthetic_predictions
from kg.store.extractions import save_predictions
from kg.store.papers import save_papers
from kgctl.jobs.ask import Searcher, ask, update_index_if_worth_it
from kgctl.jobs.home import open_store
from queries.records import Query

_QUESTION = "how to improve BLEU for machine translation"
_REPEATS = 5


def _add_paper(home: Path) -> None:
    prediction = next(each for each in synthetic_predictions(100) if each.claims)
    name = uuid.uuid4().hex
    paper = replace(prediction.paper, id=name, title=f"Study {name}")
    with open_store(home, create=True) as store, store.transaction():
        save_papers(store, [paper])
        save_predictions(store, [replace(prediction, paper=paper)], "synthetic")


def _update(home: Path) -> None:
    with open_store(home) as store:
        update_index_if_worth_it(store)


def _after_a_paper(home: Path, work: Callable[[], object]) -> float:
    def once() -> float:
        _add_paper(home)
        return seconds_of(work)

    return statistics.median(once() for _ in range(_REPEATS))


def _measure(home: Path) -> str:
    searcher = Searcher(home)
    seconds = {
        "storing a paper": _after_a_paper(home, partial(_add_paper, home)),
        "updating the index after it": _after_a_paper(home, partial(_update, home)),
        "loading the index and asking after it": _after_a_paper(home, partial(ask, _QUESTION, home=home)),
    }
    searcher.warm_up()
    seconds["a server's first question after it"] = _after_a_paper(
        home, partial(searcher.ask, Query(question=_QUESTION))
    )
    searcher.warm_up()
    times = sorted(seconds_of(searcher.ask, Query(question=each["q"])) for each in searches())
    seconds["other questions, median"] = statistics.median(times)
    seconds["other questions, 95th percentile"] = times[int(0.95 * len(times))]
    rows = [f"  {name}: {1000 * value:,.0f} ms" for name, value in seconds.items()]
    return "\n".join([*rows, f"  peak memory: {peak_megabytes():,.0f} MB"])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--mechanisms", type=int, nargs="+", default=[100_000, 1_000_000])
    options = parser.parse_args()
    for size in options.mechanisms:
        home = options.folder / str(size)
        with open_store(home) as store:
            is_new = not store.exists
        if is_new:
            build_store(home, size)
        for step in (_update, _measure):  # apart, so that building doesn't count in the peak memory
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                report = process.submit(step, home).result()
        print(f"{size:,} mechanisms\n{report}", flush=True)


if __name__ == "__main__":
    main()
