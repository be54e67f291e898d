"""The MKG authors' labels, in their layout, as one joint split for every model.

Their detection and extraction splits cut across each other. Here an abstract with a mechanism
goes by its extraction split, and one without by its detection split.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from kg.errors import InputError
from kg.files.json_records import stream_records
from kg.records import Claim, Direction, Paper, Prediction, Span

DETECTION = "mechan_detection/data"
EXTRACTION = "mechan_ent_rel_ext/data"
_DIRECTIONS = {"Pos_Affect": Direction.POSITIVE, "Neg_Affect": Direction.NEGATIVE, "Affect": Direction.OTHER}


def token_offsets(text: str, tokens: Sequence[str]) -> list[tuple[int, int]]:
    offsets = []
    end = 0
    for token in (token.strip() for token in tokens):
        if (start := text.find(token, end)) < 0:
            raise ValueError(f"the token {token!r} is not in the text")
        end = start + len(token)
        offsets.append((start, end))
    return offsets


def _with_mechanisms(record: Any) -> Prediction:
    text = record["text"]
    offsets = token_offsets(text, record["tokens"])
    spans = [
        Span.of(text, offsets[each["start"]][0], offsets[each["end"] - 1][1]) for each in record["entities"]
    ]
    claims = tuple(
        Claim(operation=spans[each["head"]], effect=spans[each["tail"]], direction=_DIRECTIONS[each["type"]])
        for each in record["relations"]
    )
    return Prediction(Paper(id=record["id"], abstract=text), claims=claims)


def _detection_row(record: Any) -> tuple[Paper, bool]:
    return Paper(id=record["id"], abstract=record["text"]), bool(int(record["label"]))


def read_split(data: Path, split: str) -> list[Prediction]:
    """The abstracts of one split: those with their mechanisms, then those that have none."""
    files = [data / folder / f"{split}.json" for folder in (EXTRACTION, DETECTION)]
    for path in files:
        if not path.is_file():
            raise InputError(
                f"There is no {path}.", "--data names the folder that `kgctl data mechanisms DIR` fills."
            )
    positives = list(stream_records(files[0], _with_mechanisms))
    known = {labels.paper.id for labels in positives}
    negatives = [
        Prediction(paper)
        for paper, has_mechanism in stream_records(files[1], _detection_row)
        if not has_mechanism and paper.id not in known
    ]
    return positives + negatives
