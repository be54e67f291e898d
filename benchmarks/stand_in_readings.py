"""Readings of a realistic size and shape, for timing ingests and never for use.

    python -m benchmarks.stand_in_readings ANTHOLOGY_DIR OUTPUT.npz [LABELS.jsonl ...]

Claims are the labels' where a paper has some. Other claims, the tasks and the vectors are random.
"""

import argparse
import json
import random
import re
from pathlib import Path
from typing import Any

import numpy as np

from extractors.pipeline import Extractors
from extractors.readings import Readings, write_readings
from ingest.anthology import open_archive, read_anthology
from kg.hierarchy import load_hierarchy
from kg.records import Claim, Direction, Outcome, Paper, Prediction, Span, TaskScore
from kg.vectors import WIDTH, pack_vector

_CLAIMS_IN_A_PAPER = (0, 0, 0, 0, 0, 0, 1, 1, 2, 3)
_SPAN_WORDS = {
    "operation": 5,
    "effect": 2,
    "trigger": 1,
    "amount": 2,
    "baseline": 3,
    "dataset": 2,
    "definition": 8,
}
_ALWAYS_THERE = ("operation", "effect", "trigger")


def _claim(
    abstract: str, offsets: dict[str, tuple[int, int]], direction: str, chance: random.Random
) -> Claim:
    return Claim(
        direction=Direction(direction),
        stated_outcome=chance.choice(list(Outcome)),
        confidence=chance.random(),
        **{name: Span.of(abstract, *ends) for name, ends in offsets.items()},
    )


def _claims(paper: Paper, label: dict[str, Any] | None, chance: random.Random) -> list[Claim]:
    claims = []
    if label and label.get("abstract") == paper.abstract:
        for each in label["mechanisms"]:
            offsets = {
                name: (each[name]["start"], each[name]["end"]) for name in _SPAN_WORDS if each.get(name)
            }
            claims.append(_claim(paper.abstract, offsets, each["direction"], chance))
        return claims
    words = [word.span() for word in re.finditer(r"\S+", paper.abstract)]
    for _ in range(chance.choice(_CLAIMS_IN_A_PAPER)):
        offsets = {}
        for name, most in _SPAN_WORDS.items():
            if name in _ALWAYS_THERE or chance.random() < 0.4:
                run = words[chance.randrange(len(words)) :][: chance.randint(1, most)]
                offsets[name] = (run[0][0], run[-1][1])
        claims.append(_claim(paper.abstract, offsets, chance.choice(list(Direction)), chance))
    return claims


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("anthology", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("labels", type=Path, nargs="*")
    options = parser.parse_args()
    lines = (line for path in options.labels for line in path.read_bytes().splitlines())
    labels = {label["id"]: label for label in map(json.loads, lines)}
    chance, generator = random.Random(0), np.random.default_rng(0)
    task_names = chance.sample(list(load_hierarchy().names), 500)
    readings = Readings(Extractors().version)
    for paper in read_anthology(open_archive(options.anthology)):
        if isinstance(paper, Paper):
            names = chance.sample(task_names, chance.randint(1, 2))
            tasks = tuple(TaskScore(name, round(chance.random(), 3)) for name in names)
            claims = tuple(_claims(paper, labels.get(paper.id), chance))
            readings.add(Prediction(paper, tasks, claims, pack_vector(generator.normal(size=WIDTH))))
    write_readings(options.output, readings)
    print(options.output.with_suffix(".json").read_text(encoding="utf-8"))


if __name__ == "__main__":
    main()
