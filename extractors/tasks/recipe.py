"""The settings of a training run. Light to import, so that --help can show the defaults."""

from dataclasses import dataclass
from enum import StrEnum


class Ablation(StrEnum):
    """Evidence that the scorer can be trained without, to measure what it adds."""

    TERMS = "terms"
    EMBEDDING = "embedding"
    NAME = "name"
    MENTIONS = "mentions"
    PRIORS = "priors"
    RELATIONS = "relations"


@dataclass(frozen=True, kw_only=True)
class TaskRecipe:
    backbone: str = "sentence-transformers/all-MiniLM-L6-v2"
    seed: int = 0
    most_papers: int = 16_000  # memory grows with its square, and is 1 GB at this size
    without: tuple[Ablation, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Thresholds:
    """The thresholds that choose a paper's tasks from its ranked candidates."""

    least: float = 0.1  # for any task
    sure: float = 0.3  # a task this likely is given...
    share_of_best: float = 0.5  # ...and so is one this close to the best
    most: int = 4
