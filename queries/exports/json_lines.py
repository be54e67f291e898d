"""JSON Lines: a paper a line, with all that another home needs to rebuild it."""

from base64 import b64encode
from typing import TextIO

from kg.attribution import attribution
from kg.serialise import Json, claim_json, extraction_json
from kg.store.corrections.changes import change_json
from kg.store.corrections.log import changes_to
from kg.store.extractions import extracted_by, stored_prediction
from kg.store.lookup import collections_of
from kg.store.papers import get_paper, paper_values
from kg.store.search import stored_vectors
from kg.text.controls import json_text
from queries.exports.selection import ExportedPaper, Selection

EXPORT_VERSION = 1


def json_line(record: Json) -> str:
    return json_text(record) + "\n"


def _record(selection: Selection, entry: ExportedPaper) -> Json:
    store = selection.store
    paper = entry.extraction.paper
    changes = changes_to(store, paper.id)
    record = extraction_json(entry.extraction) | paper_values(paper)
    record |= {
        "collections": collections_of(store, paper.id),
        "models": extracted_by(store, paper.id),
        "export_version": EXPORT_VERSION,
    }
    if credit := attribution([paper]):
        record["credit"] = credit
    if entry.score is not None:
        record |= {"score": entry.score, "family": entry.family, "family_papers": entry.family_papers}
        record["matching_papers"] = selection.answer and selection.answer.papers
    # Here `mechanisms` is corrected or partial, so an import also needs the raw predictions.
    if (changes or entry.score is not None) and get_paper(store, paper.id) == paper:
        said = stored_prediction(store, paper)
        record["corrections"] = [change_json(change) for change in changes]
        record["model_output"] = {
            "tasks": [{"name": task.name, "score": task.score} for task in said.tasks],
            "mechanisms": [claim_json(claim) for claim in said.claims],
        }
    if selection.answer is None:  # without it, the home that imports this must embed every abstract again
        for _, _, vector in stored_vectors(store, [paper.id]):
            record |= {"vector": b64encode(vector).decode()} if vector else {}
    return record


def write_json_lines(selection: Selection, out: TextIO) -> None:
    for entry in selection.entries():
        out.write(json_line(_record(selection, entry)))
