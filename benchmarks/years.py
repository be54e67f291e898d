"""The models over whole years, with the rate and the peak memory after each thousand papers.

python -m benchmarks.years 2021-2022 ANTHOLOGY_DIR NEW_HOME
"""

import argparse
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.measuring import peak_megabytes
from kg.progress import Advance, Progress
from kgctl.jobs.ingest.sources import ingest_anthology

_PAPERS_IN_A_LAP = 1000


class _Laps(Progress):
    def __init__(self) -> None:
        self._papers = self._before_lap = 0
        self._lap_start = 0.0

    def _count(self, papers: int) -> None:
        self._papers += papers
        if (in_lap := self._papers - self._before_lap) >= _PAPERS_IN_A_LAP:
            rate = in_lap / (time.perf_counter() - self._lap_start)
            print(f"  {self._papers:,} papers: {rate:.1f} a second, {peak_megabytes():,.0f} MB", flush=True)
            self._before_lap, self._lap_start = self._papers, time.perf_counter()

    @contextmanager
    def stage(self, name: str, total: int | None = None, unit: str = "papers") -> Iterator[Advance]:
        started = self._lap_start = time.perf_counter()
        yield self._count if name == "Extracting" else lambda count: None
        print(f"{name}: {time.perf_counter() - started:,.0f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("years")
    parser.add_argument("anthology", type=Path)
    parser.add_argument("home", type=Path)
    options = parser.parse_args()
    started = time.perf_counter()
    summary = ingest_anthology(
        options.years,
        anthology=options.anthology,
        home=options.home,
        recompute=True,
        sync=False,
        progress=_Laps(),
    )
    print(
        f"{summary.extracted:,} papers and {summary.mechanisms:,} mechanisms"
        f" in {(time.perf_counter() - started) / 60:.1f} minutes, peak memory {peak_megabytes():,.0f} MB"
    )


if __name__ == "__main__":
    main()
