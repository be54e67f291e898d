"""Times kgctl's models and the MKG paper's design on the same real abstracts, each in a process of its own.

    python -m benchmarks.extraction data/labels/dev.jsonl [--abstracts 128] [--device cuda]

`kgctl data labels data/labels` writes that file. Loading and a warm-up are not timed.
"""

import argparse
import multiprocessing
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from benchmarks.measuring import peak_megabytes, seconds_of
from extractors.pipeline import Extractors
from extractors.training.corpus.labelled import read_labelled
from kg.records import Prediction

_WARM_UP = 4


@dataclass(frozen=True)
class Timing:
    name: str
    stages: dict[str, float]  # in seconds, each run alone
    seconds: float
    megabytes: float


def time_paper_design(
    warm_up: Sequence[Prediction], labelled: Sequence[Prediction], device: str, *, onednn: bool = False
) -> Timing:
    from benchmarks.paper_design import PaperDesign
    from extractors.runtime.devices import choose_device

    design = PaperDesign(choose_device(device), onednn=onednn)
    steps = {"detector": design.detect, "extractor": design.extract, "tasks": design.name_tasks}
    for step in steps.values():
        step(warm_up)
    stages = {name: seconds_of(step, labelled) for name, step in steps.items()}
    name = "the paper's design, float32" + " on oneDNN" * onednn
    return Timing(name, stages, sum(stages.values()), peak_megabytes())


def time_kgctl(warm_up: Sequence[Prediction], labelled: Sequence[Prediction], device: str) -> Timing:
    models = Extractors(device)
    models.predict([each.paper for each in warm_up])
    papers = [each.paper for each in labelled]
    size = models.papers_per_chunk
    whole = sum(seconds_of(models.predict, papers[at : at + size]) for at in range(0, len(papers), size))

    abstracts = [paper.abstract for paper in papers]
    detector = seconds_of(models.detector.probabilities, abstracts)
    claims = models.likely_claims(abstracts)
    stages = {
        "detector": detector,
        "extractor": seconds_of(models.likely_claims, abstracts) - detector,
        "APE": seconds_of(models.with_arguments, abstracts, claims),
        "tasks": seconds_of(models.task_classifier.predict, papers),
    }
    return Timing(f"kgctl, {models.hardware.precision_name}", stages, whole, peak_megabytes())


def _row(timing: Timing, abstracts: int) -> str:
    stages = ", ".join(f"{name} {1000 * seconds / abstracts:,.0f}" for name, seconds in timing.stages.items())
    return (
        f"{timing.name}: {abstracts / timing.seconds:,.2f} abstracts a second,"
        f" peak memory {timing.megabytes:,.0f} MB\n  ms an abstract: {stages}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("labels", type=Path)
    parser.add_argument("--abstracts", type=int, default=128)
    parser.add_argument("--device", default="auto")
    parser.add_argument("--only-kgctl", action="store_true")
    options = parser.parse_args()
    everything = read_labelled(None, "dev", [options.labels])
    labelled = everything[: options.abstracts]
    warm_up = [each for each in everything if each.claims][-_WARM_UP:]
    print(f"{len(labelled)} abstracts, {sum(bool(each.claims) for each in labelled)} with a mechanism")
    timings = []
    for timer in [time_kgctl] if options.only_kgctl else [time_kgctl, time_paper_design]:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            timings.append(process.submit(timer, warm_up, labelled, options.device).result())
        print(_row(timings[-1], len(labelled)), flush=True)
    if not options.only_kgctl:
        print(f"kgctl is {timings[1].seconds / timings[0].seconds:.1f} times as fast")


if __name__ == "__main__":
    main()
