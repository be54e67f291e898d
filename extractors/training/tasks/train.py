"""Fit the linear models, then fit the scorer on their leave-one-out scores."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from extractors.runtime.precision import Hardware
from extractors.tasks.candidates import TaskCandidates, find_candidates
from extractors.tasks.encoder import Encoder, Floats
from extractors.tasks.examples import Source, TaskExample
from extractors.tasks.experts import Experts, OwnShare, fit_experts
from extractors.tasks.recipe import Ablation, TaskRecipe
from extractors.tasks.scorer import Scorer, fit_scorer
from extractors.training.tasks.embedding_cache import embed_with_cache
from kg.hierarchy import Hierarchy
from kg.progress import Progress
from kg.records import text_hash

# Distant labels train only the experts: the scorer would learn to trust any task name in a title.
_PAPER_WEIGHTS = {Source.NLP: 3.0, Source.READ: 0.4, Source.DATASET: 0.3, Source.OTHER_FIELDS: 0.3}
_ANTHOLOGY_WEIGHT = 6.0  # its leaderboard papers are few, and the closest to what users read
_SHARE_WITHOUT_TITLE = 0.12
_PAPERS_AT_ONCE = 256


def _weight(example: TaskExample) -> float:
    return _ANTHOLOGY_WEIGHT if example.in_anthology_with_leaderboard else _PAPER_WEIGHTS[example.source]


def left_out_candidates(
    experts: Experts,
    own: OwnShare,
    examples: Sequence[TaskExample],
    embeddings: Floats,
    rows: Sequence[int],
    seed: int,
) -> tuple[TaskCandidates, list[str]]:
    """Leave-one-out candidates of training papers, some with the title dropped, and the features' names."""
    rng = random.Random(seed)
    parts = []
    for start in range(0, len(rows), _PAPERS_AT_ONCE):
        chunk = list(rows[start : start + _PAPERS_AT_ONCE])
        papers, vectors = [examples[row].paper for row in chunk], embeddings[chunk]
        for place, paper in enumerate(papers):
            if rng.random() < _SHARE_WITHOUT_TITLE:
                papers[place] = replace(paper, title="")
                vectors[place, 1] = vectors[place, 0]
        candidates, names = find_candidates(experts, papers, vectors, own[chunk])
        parts.append(candidates)
    return TaskCandidates.joined(parts), names


def train_classifier(
    recipe: TaskRecipe,
    examples: Sequence[TaskExample],
    hierarchy: Hierarchy,
    hardware: Hardware,
    cache: Path,
    progress: Progress,
) -> tuple[Experts, Scorer]:
    encoder = Encoder(recipe.backbone, hardware)
    papers = [each.paper for each in examples]
    embeddings = embed_with_cache(encoder, papers, cache / text_hash(recipe.backbone), progress)
    progress.note("Fitting the linear models.")
    experts, own = fit_experts(examples, embeddings, hierarchy, encoder.names(hierarchy.names))

    progress.note("Fitting the scorer.")
    rows = [row for row, each in enumerate(examples) if each.source in _PAPER_WEIGHTS]
    candidates, names = left_out_candidates(experts, own, examples, embeddings, rows, recipe.seed)
    candidates.features[..., [name.partition("/")[0] in recipe.without for name in names]] = 0
    right = own.labels[np.array(rows)[:, None], candidates.tasks].toarray()
    weights = np.array([_weight(examples[row]) for row in rows], np.float32)
    return experts, fit_scorer(
        candidates, right, weights, recipe.seed, relations=Ablation.RELATIONS not in recipe.without
    )
