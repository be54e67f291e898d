"""Reading JSON Lines takes linear time and flat memory.

    python -m benchmarks.reading [--records 1000000]

Each size is read by a fresh process, from a pipe, so that its peak memory is its own and no disk is needed.
"""

import argparse
import json
import subprocess
import sys
import time

from benchmarks.measuring import peak_megabytes
from ingest.files import read_files
from kg.records import Paper

_SENTENCE = "We show that the pruning of layer {0} improves the accuracy of our parser by {1} points. "
_SENTENCES = 11  # about 1,000 characters, as in real abstracts


def _read() -> None:
    start = time.process_time()
    papers = sum(isinstance(each, Paper) for each in read_files(["-"]))
    print(json.dumps([papers, time.process_time() - start, peak_megabytes()]))


def _measure(records: int) -> tuple[float, float]:
    command = [sys.executable, "-m", "benchmarks.reading", "--read"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as reader:
        assert reader.stdin
        for number in range(records):
            abstract = _SENTENCE.format(number, number % 9) * _SENTENCES
            record = {"id": number, "title": f"Paper {number}", "year": 2021, "abstract": abstract}
            reader.stdin.write(json.dumps(record) + "\n")
        papers, seconds, peak = json.loads(reader.communicate()[0])
    if papers != records:
        sys.exit(f"Read {papers} of {records} records.")
    return seconds, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=1_000_000)
    parser.add_argument("--read", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.read:
        _read()
        return
    print("| records | CPU seconds | µs a record | peak memory, MB |\n|---:|---:|---:|---:|")
    for records in (max(1, options.records // share) for share in (20, 5, 1)):
        seconds, peak = _measure(records)
        print(f"| {records:,} | {seconds:.1f} | {seconds / records * 1e6:.0f} | {peak:.0f} |", flush=True)


if __name__ == "__main__":
    main()
