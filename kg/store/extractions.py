"""Model output in the store, and the mechanisms and tasks derived from it."""

import json
import sqlite3
from collections.abc import Iterable, Iterator

from kg.metrics import NAMING_VERSION
from kg.records import (
    Direction,
    Extraction,
    Mechanism,
    Outcome,
    Paper,
    Prediction,
    Span,
    TaskScore,
    text_hash,
)
from kg.serialise import claim_from_json, claim_offsets
from kg.store.corrections.applying import apply_changes, corrected_mechanisms
from kg.store.corrections.log import changes_to
from kg.store.database import Store
from kg.store.papers import get_paper, paper_from_row


def extracted_by(store: Store, paper_id: str) -> str | None:
    """The version of the models that read a paper, if any has."""
    row = store.db.execute("SELECT models FROM extractions WHERE paper_id = ?", (paper_id,)).fetchone()
    return row[0] if row else None


def save_predictions(store: Store, predictions: Iterable[Prediction], models: str) -> None:
    """Store the models' output, except for papers that were removed or rewritten meanwhile."""
    with store.transaction() as db:
        for prediction in predictions:
            paper = prediction.paper
            saved = db.execute(
                "INSERT OR REPLACE INTO extractions"
                " SELECT id, text_hash, ?, ?, ?, ? FROM papers WHERE id = ? AND text_hash = ?",
                (
                    models,
                    json.dumps([claim_offsets(claim) for claim in prediction.claims]),
                    json.dumps([[task.name, task.score] for task in prediction.tasks]),
                    prediction.vector,
                    paper.id,
                    text_hash(paper.title, paper.abstract),
                ),
            )
            if saved.rowcount:
                derive(store, paper)


def stored_prediction(store: Store, paper: Paper) -> Prediction:
    row = store.db.execute("SELECT claims, tasks FROM extractions WHERE paper_id = ?", (paper.id,)).fetchone()
    if row is None:
        return Prediction(paper)
    return Prediction(
        paper,
        tasks=tuple(TaskScore(name, score) for name, score in json.loads(row["tasks"])),
        claims=tuple(claim_from_json(claim, paper.abstract) for claim in json.loads(row["claims"])),
    )


def corrected_prediction(store: Store, paper: Paper) -> Prediction:
    return apply_changes(stored_prediction(store, paper), changes_to(store, paper.id))


def derive(store: Store, paper: Paper) -> None:
    """Rewrite a paper's mechanisms and tasks from what the models said of it and the user corrected."""
    with store.transaction() as db:
        prediction = corrected_prediction(store, paper)
        db.execute("DELETE FROM mechanisms WHERE paper_id = ?", (paper.id,))
        db.execute("DELETE FROM paper_tasks WHERE paper_id = ?", (paper.id,))
        db.executemany(
            f"INSERT INTO mechanisms VALUES ({', '.join('?' * 24)})",
            (_mechanism_row(paper.id, mechanism) for mechanism in corrected_mechanisms(prediction)),
        )
        db.executemany(
            "INSERT OR IGNORE INTO paper_tasks VALUES (?, ?, ?)",  # of a repeated task, the first stands
            ((paper.id, task.name, task.score) for task in prediction.tasks),
        )
        store.mark_changed(paper.id)


def is_naming_current(store: Store) -> bool:
    return store.meta("naming_version") == NAMING_VERSION


def refresh_naming(store: Store) -> None:
    """After an upgrade that changes canonical names, derive every paper again, without the models."""
    if is_naming_current(store):
        return
    with store.transaction() as db:
        derived = "SELECT paper_id FROM extractions UNION SELECT paper_id FROM corrections"
        for row in db.execute(f"SELECT * FROM papers WHERE id IN ({derived})"):
            derive(store, paper_from_row(row))
        store.set_meta("naming_version", NAMING_VERSION)


def _mechanism_row(paper_id: str, mechanism: Mechanism) -> list[object]:
    def columns(*spans: Span | None) -> list[object]:
        return [value for span in spans for value in ((span.text, span.start) if span else (None, None))]

    return [
        mechanism.id,
        paper_id,
        *columns(mechanism.operation, mechanism.effect),
        mechanism.direction,
        mechanism.confidence,
        mechanism.metric,
        mechanism.outcome,
        *columns(mechanism.trigger, mechanism.amount, mechanism.baseline, mechanism.dataset),
        *columns(mechanism.definition),
        mechanism.stated_outcome,
        *map(json.dumps, (mechanism.methods, mechanism.datasets, mechanism.baselines)),
    ]


def mechanism_from_row(row: sqlite3.Row) -> Mechanism:
    def span(text: str, start: int) -> Span:
        return Span(text, start, start + len(text))

    return Mechanism(
        id=row["id"],
        operation=span(row["operation"], row["operation_start"]),
        effect=span(row["effect"], row["effect_start"]),
        direction=Direction(row["direction"]),
        confidence=row["confidence"],
        metric=row["metric"],
        outcome=Outcome(row["outcome"]),
        trigger=row["trigger_word"] and span(row["trigger_word"], row["trigger_start"]),
        amount=row["amount"] and span(row["amount"], row["amount_start"]),
        baseline=row["baseline"] and span(row["baseline"], row["baseline_start"]),
        dataset=row["dataset"] and span(row["dataset"], row["dataset_start"]),
        definition=row["definition"] and span(row["definition"], row["definition_start"]),
        stated_outcome=row["stated_outcome"] and Outcome(row["stated_outcome"]),
        methods=tuple(json.loads(row["methods"])),
        datasets=tuple(json.loads(row["datasets"])),
        baselines=tuple(json.loads(row["baselines"])),
    )


def _extraction_of(store: Store, paper: Paper) -> Extraction:
    tasks = store.db.execute(
        "SELECT task, score FROM paper_tasks WHERE paper_id = ? ORDER BY score DESC, task", (paper.id,)
    )
    mechanisms = store.db.execute(
        "SELECT * FROM mechanisms WHERE paper_id = ? ORDER BY effect_start, operation_start, id", (paper.id,)
    )
    return Extraction(
        paper, tuple(TaskScore(*row) for row in tasks), tuple(map(mechanism_from_row, mechanisms))
    )


def get_extraction(store: Store, paper_id: str) -> Extraction | None:
    with store.snapshot():
        paper = get_paper(store, paper_id)
        return _extraction_of(store, paper) if paper else None


def all_extractions(store: Store) -> Iterator[Extraction]:
    """Every paper with its tasks and mechanisms, by id."""
    for row in store.db.execute("SELECT * FROM papers ORDER BY id"):
        yield _extraction_of(store, paper_from_row(row))
