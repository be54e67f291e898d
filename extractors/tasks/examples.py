"""A paper with task labels, and where they came from. The classifier keeps priors for each source."""

from dataclasses import dataclass
from enum import StrEnum

from kg.records import Paper, text_hash

_DEV_PERCENT = 25


class Source(StrEnum):
    NLP = "NLP leaderboards"
    OTHER_FIELDS = "other fields' leaderboards"
    DATASET = "data set papers"
    READ = "label files"
    DISTANT = "titles"


@dataclass(frozen=True, slots=True)
class TaskExample:
    paper: Paper
    tasks: tuple[str, ...]
    source: Source

    @property
    def in_anthology_with_leaderboard(self) -> bool:
        return self.source is Source.NLP and self.paper.acl_id is not None

    @property
    def in_dev(self) -> bool:
        """Decided by the id alone, so that no seed or data set moves a paper across the split."""
        draw = int(text_hash("tasks dev", self.paper.acl_id or ""), 16) % 100
        return self.in_anthology_with_leaderboard and draw < _DEV_PERCENT
