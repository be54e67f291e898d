"""The extraction pipeline. Each model, and torch itself, loads when it is first needed."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from extractors.runtime.cards import fingerprint, read_card, weights_path
from extractors.runtime.memory import release_dropped_weights
from kg.mechanisms import deduplicate
from kg.records import Claim, Paper, Prediction

if TYPE_CHECKING:
    import torch

    from extractors.ape.results import ResultReader
    from extractors.confidence import Calibration
    from extractors.detector.model import Detection, Detector
    from extractors.runtime.precision import Hardware
    from extractors.runtime.words import Passage
    from extractors.seq2seq.claims import Candidate
    from extractors.seq2seq.model import SpanDecoder
    from extractors.tasks.model import TaskClassifier

MODEL_NAMES = ("detector", "extractor", "confidence", "adapter", "tasks")
# Abstracts that score below this skip the extractor. Above it, the score only feeds the confidence.
DETECTOR_GATE = 0.05
# The extractor does not read sentences that are less likely than this to hold part of a claim.
_LEAST_RELEVANCE = 0.05
# Large enough to batch by length, and small enough that an interruption loses under a minute.
PAPERS_PER_CHUNK = {"cpu": 128, "cuda": 2048}
_WORTH_SHARING = 16  # papers
_TASK_JOBS_EACH = 4
# Raise this when a change to the code alters the output of the same weights: ingests then read again.
_INFERENCE_VERSION = 6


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

        return ResultReader(self.weights("adapter"), self.hardware)

    @cached_property
    def task_classifier(self) -> "TaskClassifier":
        from extractors.tasks.model import TaskClassifier

        return TaskClassifier.load(self.weights("tasks"), self.hardware)

    @cached_property
    def least_confidence(self) -> float:
        return float(read_card(self.weights("confidence")).settings["least_confidence"])

    def passages(self, abstract: str, detection: "Detection") -> "list[Passage]":
        """What the extractor reads of an abstract: nothing, or the sentences that may hold a claim."""
        if detection.probability < DETECTOR_GATE:
            return []
        irrelevant = {number for number, each in detection.relevance.items() if each < _LEAST_RELEVANCE}
        return list(self.extractor.tokenizer.passages(abstract, without=irrelevant))

    def candidates(self, abstracts: Sequence[str]) -> "list[list[Candidate]]":
        """Each abstract's uncalibrated claims."""
        from extractors.seq2seq.claims import find_candidates

        detections = self.detector.detect(abstracts)
        found: list[list[Candidate]] = [[] for _ in abstracts]
        windows = [
            (number, passage)
            for number, abstract in enumerate(abstracts)
            for passage in self.passages(abstract, detections[number])
        ]
        by_window = find_candidates(self.extractor, [passage for _, passage in windows]) if windows else []
        for (number, _), candidates in zip(windows, by_window, strict=True):
            found[number] += [replace(each, detected=detections[number].probability) for each in candidates]
        return found

    def _likely(self, candidates: "Sequence[Candidate]") -> "list[Candidate]":
        calibrated = {
            replace(each.claim, confidence=self.calibration(each.features)): each for each in candidates
        }
        kept = deduplicate(claim for claim in calibrated if claim.confidence >= self.least_confidence)
        return [replace(calibrated[claim], claim=claim) for claim in kept]

    def likely_claims(self, abstracts: Sequence[str]) -> "list[list[Candidate]]":
        """Each abstract's calibrated claims that reach the confidence threshold, de-duplicated."""
        return list(map(self._likely, self.candidates(abstracts)))

    def with_arguments(
        self, abstracts: Sequence[str], likely: "Sequence[Sequence[Candidate]]"
    ) -> list[tuple[Claim, ...]]:
        """Each abstract's claims, with their amounts, baselines and datasets."""
        claims = [[each.claim for each in own] for own in likely]
        if not any(claims):
            return [() for _ in abstracts]
        if not self.extractor.knows_outcomes:  # weights from before the larger label set
            return self.result_reader.read(abstracts, claims)
        limit = self.result_reader.weights.consulted_below
        settled = {
            each.claim for each in chain(*likely) if limit is not None and each.argument_certainty >= limit
        }
        # APE reads only a few sentences, and a dataset is often named far from its result.
        return self.result_reader.read(abstracts, claims, settled, roles=("amount", "baseline"))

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

            _ = self.detector, self.extractor  # transformers can't load in two threads
            name_tasks = self.task_classifier.predict
            with Workers(self.device) as workers:
                # The small jobs come last, and go to whichever worker is free first.
                pending = workers.share(self.likely_claims, abstracts)
                tasks = list(workers.share(name_tasks, papers, _TASK_JOBS_EACH))
                likely = list(pending)
            claims = self.with_arguments(abstracts, likely)  # APE is asked so little that one batch is best
        return [replace(each, claims=found) for each, found in zip(tasks, claims, strict=True)]
