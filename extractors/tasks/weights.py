"""The classifier's weight file. It embeds its task hierarchy, so it still loads after that changes."""

import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse

from extractors.runtime.tensors import Tensors, reading_tensors, write_tensors
from extractors.tasks.experts import TERM_MODELS, Experts
from extractors.tasks.scorer import Scorer
from extractors.tasks.terms import TermVocabulary
from kg.hierarchy import Hierarchy

_DENSE = ("name_vectors", "mean_paper", "whitening", "counts", "named")


def _packed(text: str) -> NDArray[np.uint8]:
    return np.frombuffer(zlib.compress(text.encode(), 9), np.uint8)


def _unpacked(packed: NDArray[Any]) -> str:
    return zlib.decompress(packed.tobytes()).decode()


def _sparse_parts(name: str, table: sparse.csr_array) -> Tensors:
    return {
        f"{name}.values": table.data,
        f"{name}.columns": table.indices.astype(np.uint16),
        f"{name}.starts": table.indptr.astype(np.int32),
    }


def _sparse(tensors: Mapping[str, NDArray[Any]], name: str, width: int) -> sparse.csr_array:
    values, columns, starts = (tensors[f"{name}.{part}"] for part in ("values", "columns", "starts"))
    table = sparse.csr_array((values, columns.astype(np.int32), starts), shape=(len(starts) - 1, width))
    table.check_format()
    return table


def save_weights(path: Path, experts: Experts, scorer: Scorer) -> None:
    tensors: Tensors = {
        "hierarchy": _packed(experts.hierarchy.to_jsonl()),
        "terms": _packed("\n".join(experts.vocabulary.terms)),
        "rarity": experts.vocabulary.rarity,
        "paper_sums": experts.paper_sums[experts.counts.any(0)],
        **{name: getattr(experts, name) for name in _DENSE},
        **_sparse_parts("together", experts.together),
        **{f"scorer.{name}": value.numpy() for name, value in scorer.state_dict().items()},
    }
    for name, table in experts.term_weights.items():
        tensors |= _sparse_parts(f"terms.{name}", table)
    write_tensors(path, tensors)


def _unpack(tensors: Tensors) -> tuple[Experts, Scorer]:
    terms = _unpacked(tensors["terms"]).splitlines()
    paper_sums = np.zeros_like(tensors["name_vectors"])
    paper_sums[tensors["counts"].any(0)] = tensors["paper_sums"]
    experts = Experts(
        hierarchy=Hierarchy.from_jsonl(_unpacked(tensors["hierarchy"])),
        vocabulary=TermVocabulary(terms, tensors["rarity"]),
        term_weights={name: _sparse(tensors, f"terms.{name}", len(terms)) for name in TERM_MODELS},
        paper_sums=paper_sums,
        together=_sparse(tensors, "together", len(paper_sums)),
        **{name: tensors[name] for name in _DENSE},
    )
    scorer = Scorer(len(tensors["scorer.mean"]))
    scorer.load_state_dict(
        {name: torch.from_numpy(tensors[f"scorer.{name}"]) for name in scorer.state_dict()}
    )
    return experts, scorer.eval()


def load_weights(path: Path) -> tuple[Experts, Scorer]:
    with reading_tensors(path) as tensors:
        return _unpack(tensors)
