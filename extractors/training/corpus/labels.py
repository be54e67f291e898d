"""Labels in the JSON Lines form of `kgctl export`, and the shipped ones, which hold no text."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kg.files.json_records import stream_records
from kg.records import Paper, Prediction, TaskScore, text_hash
from kg.serialise import SPANS, Json, claim_from_json, claim_json

SHIPPED_SPLITS = (
    *("train", "unsure", "calibration", "dev", "second-pass", "more"),
    *("recent-train", "recent-extra", "recent-cued", "recent-calibration", "recent-dev"),
)
_SHIPPED = Path(__file__).parent / "model-labelled"
# Short abstracts that a model wrote, so this file has its text and `read_labels` reads it as it is.
INVENTED = Path(__file__).with_name("invented.jsonl")


def _labels(record: Any) -> Prediction:
    abstract = record["abstract"]
    if not isinstance(abstract, str) or not abstract.strip():
        raise ValueError("its abstract is not a text")
    claims = tuple(claim_from_json({**each, "confidence": 1}, abstract) for each in record["mechanisms"])
    names = [task if isinstance(task, str) else task["name"] for task in record.get("tasks") or ()]
    paper = Paper(
        id=str(record.get("id") or text_hash(abstract)), title=record.get("title") or "", abstract=abstract
    )
    return Prediction(paper, tuple(TaskScore(name, 1.0) for name in names), claims)


def read_labels(path: Path) -> list[Prediction]:
    return list(stream_records(path, _labels))


def labels_json(labels: Prediction) -> Json:
    """One line of a file that `read_labels` reads."""
    return {
        "id": labels.paper.id,
        "title": labels.paper.title,
        "abstract": labels.paper.abstract,
        "tasks": [task.name for task in labels.tasks],
        "mechanisms": [dict.fromkeys(SPANS) | claim_json(claim) for claim in labels.claims],
    }


@dataclass(frozen=True)
class ShippedLabels:
    """One paper's labels as offsets into an abstract that is known by its hash."""

    id: str
    hash: str
    sample: str
    tasks: list[str] | None  # None where they were not labelled
    mechanisms: list[Mapping[str, Any]]

    def joined(self, paper: Paper) -> Prediction | None:
        """These labels applied to the paper's text. None if the abstract has changed since labelling."""
        if text_hash(paper.abstract) != self.hash:
            return None
        return Prediction(
            paper,
            tuple(TaskScore(name, 1.0) for name in self.tasks or ()),
            tuple(claim_from_json(offsets, paper.abstract) for offsets in self.mechanisms),
        )


def read_shipped(split: str) -> list[ShippedLabels]:
    return list(stream_records(_SHIPPED / f"{split}.jsonl", lambda record: ShippedLabels(**record)))
