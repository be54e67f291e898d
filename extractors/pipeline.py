"""The extraction pipeline. Each model, and torch itself, loads when it is first needed."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from extractors.runtime.cards import fingerprint, read_card, weights_path
from extractors.runtime.memory import release_dropped_weights
from extractors.seq2seq.own_results import is_own_result
from kg.mechanisms import deduplicate
from kg.records import Claim, Paper, Prediction

if TYPE_CHECKING:
    import torch

    from extractors.ape.results import ResultReader
    from extractors.confidence import Calibration
    from extractors.detector.model import Detector
    from extractors.runtime.precision import Hardware
    from extractors.seq2seq.claims import Candidate
    from extractors.seq2seq.model import SpanDecoder
    from extractors.tasks.model import TaskClassifier

MODEL_NAMES = ("detector", "extractor", "confidence", "adapter", "tasks")
# Abstracts that score below this skip the extractor. Above it, the score only feeds the confidence.
DETECTOR_GATE = 0.02
# Large enough to batch by length, and small enough that an interruption loses under a minute.
PAPERS_PER_CHUNK = {"cpu": 128, "cuda": 2048}
_WORTH_SHARING = 16  # papers
_TASK_JOBS_EACH = 4
# Raise this when a change to the code alters the output of the same weights: ingests then read again.
_INFERENCE_VERSION = 5


class Extractors:
    def __init__(self, device: str = "auto", folder: Path | None = None) -> None:
        self.device_name = device
        self._folder = folder

    def weights(self, name: str) -> Path:
        return weights_path(name, self._folder)

    @cached_property
    def version(self) -> str:
        return f"{_INFERENCE_VERSION}-{fingerprint(map(self.weights, MODEL_NAMES))}"

    @cached_property
    def hardware(self) -> "Hardware":
        from extractors.runtime.precision import choose_hardware

        return choose_hardware(self.device_name)

    @property
    def device(self) -> "torch.device":
        return self.hardware.device

    @property
    def papers_per_chunk(self) -> int:
        return PAPERS_PER_CHUNK[self.device.type]

    @cached_property
    def detector(self) -> "Detector":
        from extractors.detector.model import Detector

        return Detector.load(self.weights("detector"), self.hardware)

    @cached_property
    def extractor(self) -> "SpanDecoder":
        from extractors.seq2seq.model import SpanDecoder

        model = SpanDecoder.load(self.weights("extractor"), self.hardware)
        release_dropped_weights()
        return model

    @cached_property
    def calibration(self) -> "Calibration":
        from extractors.confidence import Calibration

        return Calibration.load(self.weights("confidence"))

    @cached_property
    def result_reader(self) -> "ResultReader":
        from extractors.ape.results import ResultReader

        reader = ResultReader(self.weights("adapter"), self.hardware)
        release_dropped_weights()
        return reader

    @cached_property
    def task_classifier(self) -> "TaskClassifier":
        from extractors.tasks.model import TaskClassifier

        return TaskClassifier.load(self.weights("tasks"), self.hardware)

    @cached_property
    def least_confidence(self) -> float:
        return float(read_card(self.weights("confidence")).settings["least_confidence"])

    def candidates(self, abstracts: Sequence[str]) -> "list[list[Candidate]]":
        """Each abstract's uncalibrated claims."""
        from extractors.seq2seq.claims import find_candidates

        detected = self.detector.probabilities(abstracts)
        found: list[list[Candidate]] = [[] for _ in abstracts]
        windows = [
            (number, passage)
            for number, abstract in enumerate(abstracts)
            if detected[number] >= DETECTOR_GATE
            for passage in self.extractor.tokenizer.passages(abstract)
        ]
        by_window = find_candidates(self.extractor, [passage for _, passage in windows]) if windows else []
        for (number, _), candidates in zip(windows, by_window, strict=True):
            found[number] += [
                replace(each, detected=detected[number])
                for each in candidates
                if is_own_result(abstracts[number], each.claim)
            ]
        return found

    def likely_claims(self, abstracts: Sequence[str]) -> list[list[Claim]]:
        """Each abstract's calibrated claims that reach the confidence threshold, de-duplicated."""
        calibrated = (
            [replace(each.claim, confidence=self.calibration(each.features)) for each in candidates]
            for candidates in self.candidates(abstracts)
        )
        least = self.least_confidence
        return [deduplicate(claim for claim in claims if claim.confidence >= least) for claims in calibrated]

    def with_arguments(
        self, abstracts: Sequence[str], claims: Sequence[Sequence[Claim]]
    ) -> list[tuple[Claim, ...]]:
        """Each abstract's claims, with their amounts, baselines and datasets."""
        if not any(claims):
            return [() for _ in abstracts]
        filled = self.result_reader.read(abstracts, claims)
        if not self.extractor.knows_outcomes:  # weights from before the larger label set
            return filled
        # APE reads only a few sentences, and a dataset is often named far from its result.
        return [
            tuple(replace(by_ape, dataset=own.dataset) for by_ape, own in zip(*both, strict=True))
            for both in zip(filled, claims, strict=True)
        ]

    def claims(self, abstracts: Sequence[str]) -> list[tuple[Claim, ...]]:
        return self.with_arguments(abstracts, self.likely_claims(abstracts))

    def predict(self, papers: Sequence[Paper]) -> list[Prediction]:
        if not papers:
            return []
        abstracts = [paper.abstract for paper in papers]
        if len(papers) < _WORTH_SHARING:
            tasks, claims = self.task_classifier.predict(papers), self.claims(abstracts)
        else:
            from extractors.runtime.cores import Workers

            _ = self.detector, self.extractor, self.result_reader  # transformers can't load in two threads
            name_tasks = self.task_classifier.predict
            with Workers(self.device) as workers:
                # The small jobs come last, and go to whichever worker is free first.
                pending = workers.share(self.claims, abstracts)
                tasks = list(workers.share(name_tasks, papers, _TASK_JOBS_EACH))
                claims = list(pending)
        return [replace(each, claims=found) for each, found in zip(tasks, claims, strict=True)]
