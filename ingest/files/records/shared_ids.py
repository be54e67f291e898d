"""Ids that too many records of a file share to be ids, as when the column holds a batch's name."""

from collections import Counter
from dataclasses import replace

from kg.records import Paper, Skipped, text_hash

MOST_RECORDS_WITH_ONE_ID = 100
_IDS_REMEMBERED = 50_000  # so that memory stays flat


class SharedIds:
    """Records with one id are merged together at every write, which would take quadratic time."""

    def __init__(self) -> None:
        self._uses: Counter[str] = Counter()

    def _relabelled(self, paper: Paper) -> Paper:
        if len(self._uses) > _IDS_REMEMBERED:
            self._uses = Counter(dict(self._uses.most_common(_IDS_REMEMBERED // 10)))
        self._uses[paper.id] += 1
        if self._uses[paper.id] <= MOST_RECORDS_WITH_ONE_ID:
            return paper
        return replace(paper, id=text_hash(paper.title, paper.abstract))

    def relabel(self, entry: Paper | Skipped) -> Paper | Skipped:
        """The entry, with a hash of its text for an id if its own is used too often."""
        if isinstance(entry, Paper):
            return self._relabelled(entry)
        return replace(entry, paper=self._relabelled(entry.paper)) if entry.paper else entry
