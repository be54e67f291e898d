"""Scoring APE on a benchmark, or on labelled result events."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from extractors.ape.events import RESULTS, Dataset
from extractors.ape.prompts import Prompt
from extractors.ape.results import ASKED_ROLES, ResultReader, result_prompts
from extractors.ape.weights import Run, Weights
from extractors.runtime.precision import choose_hardware
from extractors.training.ape.benchmarks import read_prompts
from extractors.training.ape.scoring import HEAD_RULE, argument_scores, result_score
from extractors.training.ape.train import sampled
from extractors.training.corpus.labelled import read_labelled
from extractors.training.scoring.intervals import Score
from kg.errors import InputError
from kg.progress import Progress


@dataclass(frozen=True, kw_only=True)
class EventEvaluation:
    weights: str
    data: str
    events: int
    arguments: int
    out_of_reach: int  # arguments that the model doesn't see, which count as misses
    beams: int
    scores: list[Score]
    training: tuple[Run, ...]
    notes: list[str]


def _within_reach(prompts: Sequence[Prompt]) -> int:
    return sum(prompt.reaches(each) for prompt in prompts for each in prompt.event.arguments)


def _own_dataset(weights: Weights) -> Dataset:
    if weights.datasets == (RESULTS,):
        raise InputError(f"{weights.path} is for the result event.", "Score it with --labels FILE.")
    if len(weights.datasets) > 1:
        raise InputError(f"{weights.path} was trained on several datasets.", "Choose one with --dataset.")
    return Dataset(weights.datasets[0])


@dataclass(frozen=True, kw_only=True)
class Scoring:
    limit: int | None
    beams: int
    device: str
    progress: Progress

    def benchmark(self, path: Path, data: Path, dataset: Dataset | None, split: str) -> EventEvaluation:
        weights = Weights.at(path)
        dataset = dataset or _own_dataset(weights)
        prompts = sampled(read_prompts(data, dataset, split, weights.wording), self.limit, seed=0)
        events = [prompt.event for prompt in prompts]
        found = weights.load(choose_hardware(self.device)).extract(prompts, self.beams, self.progress)
        arguments = sum(len(event.arguments) for event in events)
        notes = [HEAD_RULE]
        if not weights.wording.role_slots:
            notes.append("These weights fill entity types, so here an argument's type stands for its role.")
        return EventEvaluation(
            weights=str(weights.path),
            data=f"{dataset} {split}" + " (a sample)" * (len(events) == self.limit),
            events=len(events),
            arguments=arguments,
            out_of_reach=arguments - _within_reach(prompts),
            beams=self.beams,
            scores=argument_scores(events, found),
            training=weights.runs,
            notes=notes,
        )

    def results(self, path: Path, labels: Sequence[Path]) -> EventEvaluation:
        labelled = sampled(
            [each for each in read_labelled(None, "dev", labels) if each.claims], self.limit, seed=0
        )
        reader = ResultReader(path, choose_hardware(self.device))
        claims = [(each.paper.abstract, claim) for each in labelled for claim in each.claims]
        filled = iter(reader.fill(claims, self.beams, self.progress))
        gold = [each.claims for each in labelled]
        found = [list(islice(filled, len(each))) for each in gold]
        arguments = sum(bool(getattr(claim, role)) for _, claim in claims for role in ASKED_ROLES)
        return EventEvaluation(
            weights=str(reader.weights.path),
            data=" and ".join(each.name for each in labels) + " (a sample)" * (len(labelled) == self.limit),
            events=len(claims),
            arguments=arguments,
            out_of_reach=arguments - _within_reach(result_prompts(labelled, reader.weights.wording)),
            beams=self.beams,
            scores=[result_score(role, gold, found) for role in ASKED_ROLES],
            training=reader.weights.runs,
            notes=["The labels' trigger, operation and effect are given. Overlapping spans match."],
        )
