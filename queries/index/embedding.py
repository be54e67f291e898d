"""Sentence embeddings from all-MiniLM-L6-v2. Questions use ONNX Runtime, as importing torch takes seconds."""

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
from kg.text.controls import encodable
from kg.vectors import MODEL, WIDTH

Vectors = NDArray[np.float32]

ONNX_REPOSITORY = "Xenova/all-MiniLM-L6-v2"  # the same weights, exported and quantised to int8
ONNX_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
_WEIGHTS, _TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"
_LONGEST_TEXT = 256  # tokens, as in sentence-transformers
_WORTH_THREADS = 64
_loading = threading.Lock()


def _cached(name: str) -> Path:
    """A file's place in the hub's documented cache layout. The hub's own look-up imports an HTTP client."""
    from huggingface_hub import constants

    folder = f"models--{ONNX_REPOSITORY.replace('/', '--')}"
    return Path(constants.HF_HUB_CACHE, folder, "snapshots", ONNX_REVISION, name)


def is_downloaded() -> bool:
    return all(_cached(name).is_file() for name in (_WEIGHTS, _TOKENIZER))


def _not_downloaded(repository: str, error: Exception) -> ModelError:
    return ModelError(
        f"Can't download the embedding model {repository}: {type(error).__name__}.",
        "Its first use needs a connection to huggingface.co, or to a mirror named in HF_ENDPOINT.",
    )


def _model_file(name: str) -> str:
    if (path := _cached(name)).is_file():
        return str(path)
    from huggingface_hub import hf_hub_download

    try:
        return hf_hub_download(ONNX_REPOSITORY, name, revision=ONNX_REVISION)
    except Exception as error:  # the hub and its HTTP client share no base class
        raise _not_downloaded(ONNX_REPOSITORY, error) from error


def _damaged(path: str) -> ModelError:
    return ModelError(f"The embedding model's file {path} is damaged.", "Delete it, and it downloads again.")


@cache
def _tokenizer() -> Any:
    from tokenizers import Tokenizer

    path = _model_file(_TOKENIZER)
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
    # No batching: dynamic int8 quantisation shares scales across a batch, so vectors would depend on it.
    with _loading:
        tokenizer, session = _tokenizer(), _session()
    ids = np.array([tokenizer.encode(encodable(text)).ids], dtype=np.int64)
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


@cache
def _sentence_transformer(device: str) -> Any:
    from sentence_transformers import SentenceTransformer

    try:
        return SentenceTransformer(
            MODEL, revision=_REVISION, device=device, model_kwargs={"use_kernels": False}
        )
    except OSError as error:
        raise _not_downloaded(MODEL, error) from error


def embed_in_bulk(texts: Sequence[str], device: str) -> Vectors:
    """As `embed`, in batches on a torch device."""
    model = _sentence_transformer(device)
    vectors: Vectors = model.encode(list(texts), normalize_embeddings=True, show_progress_bar=False)
    return vectors


def is_common_word(word: str) -> bool:
    """Whether the model's vocabulary has this word whole, which a typo rarely is."""
    with _loading:
        return _tokenizer().token_to_id(word) is not None
