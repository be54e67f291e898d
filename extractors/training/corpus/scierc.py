"""SciERC's entities (Luan et al. 2018), as the MKG authors keep them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from extractors.training.corpus.mkg import token_offsets
from kg.files.json_records import stream_records
from kg.records import Span

FILE = "mechan_ent_rel_ext/scierc/train.json"
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
_NO_SPACE_BEFORE = frozenset({".", ",", ";", ":", ")", "]", "%", "'s", "?"})


@dataclass(frozen=True)
class EntityDocument:
    text: str
    entities: tuple[tuple[str, Span], ...]  # each with its type


def _document(record: Any) -> EntityDocument:
    tokens = [_BRACKETS.get(token, token) for sentence in record["sentences"] for token in sentence]
    text = ""
    for token in tokens:
        text += token if token in _NO_SPACE_BEFORE or text[-1:] in "([" else f" {token}"
    offsets = token_offsets(text, tokens)
    return EntityDocument(
        text,
        tuple(
            (kind, Span.of(text, offsets[first][0], offsets[last][1]))
            for sentence in record["ner"]
            for first, last, kind in sentence
        ),
    )


def read_scierc(data: Path) -> list[EntityDocument]:
    return list(stream_records(data / FILE, _document))
