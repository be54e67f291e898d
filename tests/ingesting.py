"""A quick stand-in for the models, for tests of everything around them. As a script, it is kgctl with it."""

import os
import re
import time
from pathlib import Path

from kg.records import Claim, Direction, Prediction, Span, TaskScore

_CLAIM = re.compile(r"(\w+) improves (\w+)")


class PatternExtractors:
    """Finds "X improves Y". With KGCTL_TEST_GATE set, it stops in its second chunk and makes that file."""

    version = "pattern"

    def __init__(self):
        self.chunks = []

    def predict(self, papers):
        self.chunks.append([paper.id for paper in papers])
        if (gate := os.environ.get("KGCTL_TEST_GATE")) and len(self.chunks) == 2:
            Path(gate).touch()
            while Path(gate).exists():
                time.sleep(0.01)
        return [
            Prediction(paper, (TaskScore("Machine Translation", 0.9),), _claims(paper)) for paper in papers
        ]


def _claims(paper):
    return tuple(
        Claim(
            operation=Span.of(paper.abstract, *found.span(1)),
            effect=Span.of(paper.abstract, *found.span(2)),
            direction=Direction.POSITIVE,
        )
        for found in _CLAIM.finditer(paper.abstract)
    )


if __name__ == "__main__":
    from kgctl.cli import main
    from kgctl.jobs import ingest_pipeline

    ingest_pipeline.Extractors = lambda device, folder: PatternExtractors()
    ingest_pipeline._update_projections = lambda store, progress: None
    main()
