"""The outcome rules against labelled outcomes, given the labelled spans and directions.

python -m benchmarks.outcomes LABELS.jsonl
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from kg.metrics import read_effect
from kg.records import Claim, Direction, Outcome, Span

_ROLES = ("operation", "effect", "trigger", "amount")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("labels", type=Path, help="papers with their abstracts and mechanisms, one a line")
    pairs: Counter[tuple[str, str]] = Counter()
    for paper in map(json.loads, parser.parse_args().labels.read_bytes().splitlines()):
        for label in (each for each in paper["mechanisms"] if each.get("outcome")):
            spans = {role: Span(**label[role]) for role in _ROLES if label.get(role)}
            claim = Claim(direction=Direction(label["direction"]), **spans)  # type: ignore[arg-type]
            pairs[label["outcome"], read_effect(paper["abstract"], claim)[1]] += 1
    for outcome in Outcome:
        labelled = sum(count for (gold, _), count in pairs.items() if gold == outcome)
        given = sum(count for (_, read), count in pairs.items() if read == outcome)
        print(f"{outcome}: {pairs[outcome, outcome]} right, of {labelled} labelled and {given} given")


if __name__ == "__main__":
    main()
