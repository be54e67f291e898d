"""What a home holds, as the public interface reports it.

Metrics, outcomes, parsed amounts and wording are left out: a later release may correct them.
"""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import kgctl
from tests.promises.running import from_lines

_PAPER = (
    *("id", "title", "abstract", "year", "url", "authors", "venues", "published_in"),
    *("acl_id", "doi", "arxiv_id", "citation_key", "source", "collections", "models"),
)
SPANS = ("operation", "effect", "trigger", "amount", "baseline", "dataset")


def _claim(claim):
    if claim is None:
        return None
    spans = {name: (span := getattr(claim, name)) and [span.text, span.start, span.end] for name in SPANS}
    return spans | {"direction": claim.direction.value, "confidence": claim.confidence}


def _reading(paper_id, home):
    shown = kgctl.show_paper(paper_id, home=home)
    return {
        "tasks": [[task.name, task.score] for task in shown.tasks],
        "mechanisms": {each.id: _claim(each) for each in shown.mechanisms},
    }


def _correction(correction):
    kept = ("made_at", "note", "mechanism_id", "applies")
    return {name: getattr(correction, name) for name in kept} | {
        "kind": correction.kind.value,
        "before": _claim(correction.before),
        "after": _claim(correction.after),
        "tasks": None if correction.tasks is None else list(correction.tasks),
    }


def papers(home):
    """Each paper's record, tasks, mechanisms and corrections, by its id."""
    return {
        line["id"]: {name: line[name] for name in _PAPER}
        | _reading(line["id"], home)
        | {"corrections": [_correction(each) for each in kgctl.list_corrections(line["id"], home=home)]}
        for line in from_lines(kgctl.export_text("jsonl", home=home))
    }


def correction_ids(home):
    return [[each.id, each.paper_id] for each in kgctl.list_corrections(home=home)]


def _undo_all(paper_id, step, home):
    """A refused undo is put off until the others are done."""
    waiting = list(kgctl.list_corrections(paper_id, home=home)[::step])
    while waiting:
        for each in waiting:
            with suppress(kgctl.InputError):
                kgctl.undo_correction(each.id, home=home)
                break
        else:
            raise AssertionError(f"No correction of {paper_id} can be undone.")
        waiting.remove(each)
        yield _reading(paper_id, home)


def after_each_undo(home):
    """Each corrected paper after each undo, in both orders. This shows what the corrections cover up."""
    states = {}
    for order, step in (("oldest first", 1), ("newest first", -1)):
        with tempfile.TemporaryDirectory() as folder:
            copy = shutil.copytree(home, Path(folder, "home"))
            for paper_id in {each.paper_id for each in kgctl.list_corrections(home=copy)}:
                states[f"{paper_id}, {order}"] = list(_undo_all(paper_id, step, copy))
    return states
