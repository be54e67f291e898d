"""A cache of paper embeddings. They take most of a training run, so it also serves as the checkpoint."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from extractors.runtime.tensors import Tensors, reading_tensors, write_tensors
from extractors.tasks.encoder import Encoder, Floats
from kg.errors import ModelError
from kg.progress import Progress
from kg.records import Paper, text_hash

_PAPERS_IN_A_FILE = 256


def embed_with_cache(encoder: Encoder, papers: Sequence[Paper], folder: Path, progress: Progress) -> Floats:
    """The papers' embeddings, computing only those not in `folder`, which no other encoder may share."""
    folder.mkdir(parents=True, exist_ok=True)
    known: Tensors = {}
    for path in sorted(folder.glob("*.safetensors")):
        try:
            with reading_tensors(path) as saved:
                known |= saved
        except ModelError:
            path.unlink()  # damaged
    keys = [text_hash(paper.title, paper.abstract) for paper in papers]
    missing = list({key: paper for key, paper in zip(keys, papers, strict=True) if key not in known}.items())
    if known:
        progress.note(
            f"Resuming: {len(papers) - len(missing):,} of {len(papers):,} papers are embedded already."
        )
    with progress.stage("Embedding", len(missing)) as advance:
        for start in range(0, len(missing), _PAPERS_IN_A_FILE):
            names, batch = zip(*missing[start : start + _PAPERS_IN_A_FILE], strict=True)
            fresh = dict(zip(names, encoder.papers(batch).astype(np.float16), strict=True))
            write_tensors(folder / f"{text_hash(*names)}.safetensors", fresh)
            known |= fresh
            advance(len(batch))
    return np.array([known[key] for key in keys], np.float32)
