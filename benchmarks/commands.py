"""Whole commands in new homes: a year's ingest, the whole Anthology's, and a first answer.

    python -m benchmarks.commands ANTHOLOGY_DIR [--recompute]

It uses the shipped readings, or those in KGCTL_READINGS.
With --recompute it times the models on ACL 2021 instead, and the MKG paper's design, without its loading, on
a random sample of the same papers and the claims just found. It runs on Linux and macOS.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.extraction import time_paper_design
from extractors.pipeline import Extractors
from kg.store import Store
from kg.store.extractions import stored_prediction
from kg.store.intake import papers_with_vectors
from kgctl.jobs.demo import QUESTION

_COUNTS = ("precomputed", "extracted", "waiting", "mechanisms")


def _measure(label: str, *arguments: object) -> float:
    command = [sys.executable, "-m", "kgctl", *map(str, arguments), "--format", "json"]
    started = time.perf_counter()
    with tempfile.TemporaryFile() as output:
        _, status, usage = os.wait4((process := subprocess.Popen(command, stdout=output)).pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            sys.exit(f"{label} failed.")
        output.seek(0)
        printed = json.load(output)
    counts = "".join(f", {printed[key]:,} {key}" for key in _COUNTS if key in printed)
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    cpu = usage.ru_utime + usage.ru_stime
    print(f"{label}: {seconds:.1f} s, {cpu:.1f} s of CPU, {megabytes:,.0f} MB{counts}", flush=True)
    return seconds


def _compare_with_paper_design(home: Path, seconds: float, sample_size: int) -> None:
    with Store(home) as store:
        found = [
            stored_prediction(store, paper) for paper, _ in papers_with_vectors(store, Extractors().version)
        ]
    sample = random.Random(0).sample(sorted(found, key=lambda each: each.paper.id), sample_size)
    for name, papers in (("all", found), ("the sample", sample)):
        effects = sum(len({claim.effect.text for claim in each.claims}) for each in papers)
        print(f"  {name}: {len(papers)} abstracts, {effects / len(papers):.2f} effects each")
    for onednn in (False, True):
        timing = time_paper_design(sample[:2], sample, "cpu", onednn=onednn)
        theirs, ours = timing.seconds / len(sample), seconds / len(found)
        print(f"  {timing.name}: {theirs:.2f} s an abstract, {theirs / ours:.1f} times kgctl's {ours:.3f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("anthology", type=Path)
    parser.add_argument("--recompute", action="store_true")
    parser.add_argument("--sample", type=int, default=64, help="abstracts for the paper's design")
    options = parser.parse_args()
    choices = ["--year 2021 --no-models", "--all --no-models"]
    for choice in ["--year 2021 --venue acl --recompute"] if options.recompute else choices:
        with tempfile.TemporaryDirectory() as home:
            ingest = (
                "ingest",
                *choice.split(),
                "--anthology",
                options.anthology,
                "--no-sync",
                "--home",
                home,
            )
            seconds = _measure(f"ingest {choice}", *ingest)
            _measure("  the first answer", "ask", QUESTION, "--home", home)
            _measure("  the same ingest again", *ingest)
            if options.recompute:
                _compare_with_paper_design(Path(home), seconds, options.sample)


if __name__ == "__main__":
    main()
