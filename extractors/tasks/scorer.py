"""A small network, shared by all tasks, that turns the evidence for a task into a probability.

It has no per-task parameters, so it also scores tasks with one training example or none.
"""

import numpy as np
import torch
from torch import nn

from extractors.tasks.candidates import RELATIONS, TYPICAL, TaskCandidates
from extractors.tasks.encoder import Floats

_WIDTH = 48
_EPOCHS = 12
_BATCH = 64
_RATE = 6e-3
_FIRST_ROUND_WEIGHT = 0.3
_STRANGEST_SHARE = 0.01
_GATE_STEEPNESS = 3.0


class Scorer(nn.Module):
    """Scores each candidate alone, then again beside the scores of its parents, subtasks and rivals."""

    mean: torch.Tensor
    scale: torch.Tensor  # 0 for a feature that training never saw vary
    relation_scale: torch.Tensor
    least_typical: torch.Tensor

    def __init__(self, features: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(features))
        self.register_buffer("scale", torch.ones(features))
        self.register_buffer("relation_scale", torch.tensor(3.0))
        self.register_buffer("least_typical", torch.tensor(0.0))
        self.read = nn.Sequential(
            nn.Linear(features, _WIDTH), nn.SiLU(), nn.Linear(_WIDTH, _WIDTH), nn.SiLU()
        )
        self.alone = nn.Linear(_WIDTH, 1)
        self.compare = nn.Sequential(
            nn.Linear(_WIDTH + 2 * len(RELATIONS), _WIDTH), nn.SiLU(), nn.Linear(_WIDTH, 1)
        )

    def typicality(self, features: torch.Tensor) -> torch.Tensor:
        return ((features[:, 0] - self.mean) * self.scale)[:, TYPICAL].sum(1)

    def forward(self, features: torch.Tensor, relations: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        states = self.read((features - self.mean) * self.scale)
        first = self.alone(states).squeeze(-1)
        related = relations * first.detach().sigmoid()[:, None, None, :]
        context = torch.cat([related.amax(-1), related.sum(-1).log1p()], 1).transpose(1, 2)
        return first, first + self.compare(torch.cat([states, self.relation_scale * context], -1)).squeeze(-1)


@torch.inference_mode()
def probabilities(scorer: Scorer, candidates: TaskCandidates) -> Floats:
    """Each candidate's probability, scaled down for papers that are out of distribution.

    Nearly every training paper has a task, so the network alone would give one to a biology paper too.
    """
    features, relations = (
        torch.from_numpy(each).to(scorer.mean.dtype) for each in (candidates.features, candidates.relations)
    )
    gate = (_GATE_STEEPNESS * (scorer.typicality(features) - scorer.least_typical)).sigmoid()
    return np.asarray(scorer(features, relations)[1].sigmoid() * gate[:, None], np.float32)


def fit_scorer(
    candidates: TaskCandidates, right: Floats, weights: Floats, seed: int, *, relations: bool = True
) -> Scorer:
    """`right` marks the candidates that are labels, and `weights` says how much each paper counts."""
    features, related, targets, shares = map(
        torch.from_numpy, (candidates.features, candidates.relations, right, weights / weights.mean())
    )
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        scorer = Scorer(features.shape[-1])
        batches = [rows for _ in range(_EPOCHS) for rows in torch.randperm(len(features)).split(_BATCH)]
    spread = features.std((0, 1))
    scorer.mean.copy_(features.mean((0, 1)))
    scorer.scale.copy_(torch.where(spread > 1e-3, 1 / spread, 0))
    scorer.relation_scale.mul_(relations)
    scorer.least_typical.copy_(scorer.typicality(features).quantile(_STRANGEST_SHARE))
    nn.init.constant_(scorer.alone.bias, -3.0)
    optimizer = torch.optim.AdamW(scorer.parameters(), _RATE, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _RATE, total_steps=len(batches))
    for rows in batches:
        first, second = (
            nn.functional.binary_cross_entropy_with_logits(logits, targets[rows], shares[rows, None])
            for logits in scorer(features[rows], related[rows])
        )
        optimizer.zero_grad()
        (second + _FIRST_ROUND_WEIGHT * first).backward()
        optimizer.step()
        schedule.step()
    return scorer.eval()
