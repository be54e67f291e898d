"""What became of every record of an ingest."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ingest import screening
from kg.attribution import SEMANTIC_SCHOLAR, SEMANTIC_SCHOLAR_CREDIT
from kg.mechanisms import deduplicate
from kg.progress import Progress
from kg.records import Paper, Prediction, Skipped
from kg.store.intake import Fate, Receipt

WITHDRAWALS = (screening.RETRACTED, screening.REMOVED)
UNUSABLE_ABSTRACTS = (screening.NO_ABSTRACT, screening.PLACEHOLDER, screening.SNIPPET, screening.NOT_ENGLISH)
_ROUTINE_REASONS = (*WITHDRAWALS, *UNUSABLE_ABSTRACTS, screening.FRONT_MATTER)
_MOST_WARNINGS = 50


@dataclass(frozen=True, slots=True)
class SkipCount:
    reason: str
    count: int


@dataclass(frozen=True, slots=True, kw_only=True)
class IngestSummary:
    """`records` is the sum of `added`, `updated`, `unchanged`, `merged` and the counts in `skipped`."""

    records: int
    added: int  # became a new paper
    updated: int  # replaced an earlier state of the same record
    unchanged: int
    merged: int  # joined another record of the same paper
    skipped: tuple[SkipCount, ...]
    removed: int  # papers that left the store because they were retracted or removed
    extracted: int  # papers that the models read in this run
    precomputed: int = 0  # papers that took a precomputed reading instead
    waiting: int = 0  # papers that have neither, since the models were not to run
    mechanisms: int  # in the extracted and the precomputed papers
    from_semantic_scholar: int  # records whose abstract came from there

    @property
    def attribution(self) -> str | None:
        return SEMANTIC_SCHOLAR_CREDIT if self.from_semantic_scholar else None


class RecordCounter:
    """Counts records, and warns of the broken ones, which a user may want to mend."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._fates: Counter[Fate] = Counter()
        self._skipped: Counter[str] = Counter()
        self._warnings = self._removed = self._from_semantic_scholar = 0
        self._extracted = self._precomputed = self._mechanisms = 0

    def skip(self, entry: Skipped) -> None:
        self._skipped[entry.reason] += 1
        if entry.reason not in _ROUTINE_REASONS:
            self._warnings += 1
            if self._warnings <= _MOST_WARNINGS:
                self._progress.warn(f"{entry.where}: {entry.reason}")
            elif self._warnings == _MOST_WARNINGS + 1:
                self._progress.warn("More records are skipped; the summary counts them all.")

    def count(self, entry: Paper | Skipped, receipt: Receipt) -> None:
        self._removed += receipt.removed_paper
        if receipt.fate is not Fate.NO_PAPER:
            self._fates[receipt.fate] += 1
            self._from_semantic_scholar += isinstance(entry, Paper) and entry.source == SEMANTIC_SCHOLAR
        elif isinstance(entry, Skipped):
            self.skip(entry)
        else:
            self._skipped[receipt.withdrawn or screening.RETRACTED] += 1

    def count_predictions(self, predictions: Sequence[Prediction], *, precomputed: bool) -> None:
        if precomputed:
            self._precomputed += len(predictions)
        else:
            self._extracted += len(predictions)
        self._mechanisms += sum(len(deduplicate(prediction.claims)) for prediction in predictions)

    def summary(self, waiting: int = 0) -> IngestSummary:
        return IngestSummary(
            records=self._fates.total() + self._skipped.total(),
            added=self._fates[Fate.ADDED],
            updated=self._fates[Fate.UPDATED],
            unchanged=self._fates[Fate.UNCHANGED],
            merged=self._fates[Fate.MERGED],
            skipped=tuple(SkipCount(*each) for each in self._skipped.most_common()),
            removed=self._removed,
            extracted=self._extracted,
            precomputed=self._precomputed,
            waiting=waiting,
            mechanisms=self._mechanisms,
            from_semantic_scholar=self._from_semantic_scholar,
        )
