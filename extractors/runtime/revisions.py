"""Backbones are pinned to commits, so that a change upstream can't alter results. Imports no torch."""

from pathlib import Path

_PINNED = {
    "answerdotai/ModernBERT-base": "8949b909ec900327062f0ebf497f51aef5e6f0c8",
    "facebook/bart-base": "aadd2ab0ae0c8268c7c9693540e9904811f36177",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}


def split_revision(backbone: str) -> tuple[str, str | None]:
    """The name and revision of a backbone given as a folder, `NAME` or `NAME@REVISION`."""
    if Path(backbone).is_dir():
        return backbone, None
    name, _, revision = backbone.partition("@")
    return name, revision or _PINNED.get(name)


def is_downloaded(backbone: str) -> bool:
    from huggingface_hub import try_to_load_from_cache

    name, revision = split_revision(backbone)
    return Path(name).is_dir() or any(
        isinstance(try_to_load_from_cache(name, weights, revision=revision), str)
        for weights in ("model.safetensors", "pytorch_model.bin")
    )
