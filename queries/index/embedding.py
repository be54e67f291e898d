"""Sentence embeddings from all-MiniLM-L6-v2, run by ONNX Runtime: importing torch would take seconds."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kg.cpus import usable_cpus
from kg.errors import ModelError

Vectors = NDArray[np.float32]

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
WIDTH = 384
ONNX_REPOSITORY = "Xenova/all-MiniLM-L6-v2"  # the same weights, exported and quantised to int8
_WEIGHTS = "onnx/model_quantized.onnx"
_LONGEST_TEXT = 256  # tokens, as in sentence-transformers
_WORTH_THREADS = 64
_loading = threading.Lock()


def _cached_file(name: str) -> Path | None:
    """Look in the hub cache's documented layout, which spares importing its HTTP client."""
    from huggingface_hub.constants import HF_HUB_CACHE

    folder = Path(HF_HUB_CACHE) / f"models--{ONNX_REPOSITORY.replace('/', '--')}"
    try:
        path = folder / "snapshots" / (folder / "refs" / "main").read_text().strip() / name
    except OSError:
        return None
    return path if path.is_file() else None


def is_downloaded() -> bool:
    return all(map(_cached_file, (_WEIGHTS, "tokenizer.json")))


def _model_file(name: str) -> str:
    if path := _cached_file(name):
        return str(path)
    from huggingface_hub import hf_hub_download

    try:
        return hf_hub_download(ONNX_REPOSITORY, name)
    except Exception as error:  # the hub and its HTTP client share no base class
        raise ModelError(
            f"Can't download the embedding model {ONNX_REPOSITORY}: {type(error).__name__}.",
            "Its first use needs a connection to huggingface.co, or to a mirror named in HF_ENDPOINT.",
        ) from error


def _damaged(path: str) -> ModelError:
    return ModelError(f"The embedding model's file {path} is damaged.", "Delete it, and it downloads again.")


@cache
def _tokenizer() -> Any:
    from tokenizers import Tokenizer

    path = _model_file("tokenizer.json")
    try:
        tokenizer = Tokenizer.from_file(path)
    except Exception as error:  # it raises nothing narrower
        raise _damaged(path) from error
    tokenizer.no_padding()
    tokenizer.enable_truncation(_LONGEST_TEXT)
    return tokenizer


@cache
def _session() -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    path = _model_file(_WEIGHTS)
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # as above
        raise _damaged(path) from error


def _embed_one(text: str) -> Vectors:
    # One text a run: int8 scales span a batch, so a batch would make a vector depend on its neighbours.
    with _loading:
        tokenizer, session = _tokenizer(), _session()
    ids = np.array([tokenizer.encode(text.encode(errors="replace").decode()).ids], dtype=np.int64)
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    mean: Vectors = session.run(None, inputs)[0][0].mean(axis=0)
    return mean / np.linalg.norm(mean)


@lru_cache(maxsize=4096)
def embed_query(text: str) -> Vectors:
    return _embed_one(text)


def embed(texts: Sequence[str]) -> Vectors:
    """A unit vector for each text."""
    if len(texts) < _WORTH_THREADS:
        rows = list(map(_embed_one, texts))
    else:
        with ThreadPoolExecutor(min(8, usable_cpus())) as pool:
            rows = list(pool.map(_embed_one, texts))
    return np.array(rows, dtype=np.float32).reshape(len(texts), WIDTH)


def is_common_word(word: str) -> bool:
    """Whether the model's vocabulary has this word whole, which a typo rarely is."""
    with _loading:
        return _tokenizer().token_to_id(word) is not None
