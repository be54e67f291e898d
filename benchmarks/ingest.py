"""Storing and merging records, without the models: `python -m benchmarks.ingest [--records N]`."""

import argparse
import tempfile
import time
from pathlib import Path

from benchmarks.measuring import peak_megabytes
from kg.records import Paper
from kg.store import Store
from kg.store.intake import Intake
from kg.store.merging.records import Record
from kgctl.jobs.ingest.pipeline import RECORDS_PER_COMMIT


def _record(number: int, origin: str) -> Record:
    paper = Paper(
        id=f"{origin}-{number}",
        title=f"An invented study of method {number}",
        abstract=f"The {origin} abstract of study {number}. " + "It goes on for a typical length. " * 28,
        authors=(f"Author{number % 5000}, Ada", "Quill, Bo"),
        doi=f"10.1000/{number}" if origin == "published" else None,
    )
    return Record(paper, origin)


def _seconds_to_store(home: Path, origin: str, count: int) -> float:
    started = time.perf_counter()
    with Store(home, create=True) as store:
        intake = Intake(store)
        for start in range(0, count, RECORDS_PER_COMMIT):
            numbers = range(start, min(count, start + RECORDS_PER_COMMIT))
            intake.add([_record(number, origin) for number in numbers])
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=50_000)
    largest = parser.parse_args().records
    steps = {"new": "published", "again": "published", "merging": "preprint"}
    for count in (largest // 10, largest):
        with tempfile.TemporaryDirectory() as folder:
            for step, origin in steps.items():
                rate = count / _seconds_to_store(Path(folder), origin, count)
                peak = round(peak_megabytes())
                print(f"{count:>9,} records, {step:<8}{rate:>8,.0f} a second, peak memory {peak} MB")


if __name__ == "__main__":
    main()
