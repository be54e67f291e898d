"""Correcting predictions. Corrections form a log, which is replayed over every later extraction."""

from kgctl.jobs.corrections.history import (
    Correction,
    CorrectionConflict,
    list_corrections,
    show_paper,
    undo_correction,
)
from kgctl.jobs.corrections.making import add_mechanism, edit_mechanism, reject_mechanism, set_tasks
from kgctl.jobs.corrections.parts import Words

__all__ = [
    "Correction",
    "CorrectionConflict",
    "Words",
    "add_mechanism",
    "edit_mechanism",
    "list_corrections",
    "reject_mechanism",
    "set_tasks",
    "show_paper",
    "undo_correction",
]
