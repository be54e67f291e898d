"""Which number formats the models use, by hardware and KGCTL_PRECISION."""

import os
from importlib.util import find_spec
from typing import Any

import torch

from extractors.runtime.cross_attention import drop_cross_attention_caches
from extractors.runtime.int8 import with_int8_encoder
from extractors.runtime.packing import pack_linear_layers
from extractors.runtime.rotated import rotate_linear_layers
from extractors.runtime.shared_tables import share_table
from kg.errors import ModelError

_SETTINGS = ("auto", "int8", "bfloat16", "float32")


def _setting() -> str:
    setting = os.environ.get("KGCTL_PRECISION") or "auto"
    if setting not in _SETTINGS:
        raise ModelError(f"KGCTL_PRECISION is {setting!r}.", f"Use one of {', '.join(_SETTINGS)}.")
    return setting


def uses_bfloat16(device: torch.device) -> bool:
    """Native bfloat16 runs about three times as fast as float32; emulated, it is slower."""
    if _setting() == "float32":
        return False
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(getattr(torch.cpu, "_is_avx512_bf16_supported", bool)())


def uses_int8(device: torch.device) -> bool:
    return _setting() in ("auto", "int8") and device.type == "cpu" and find_spec("ctranslate2") is not None


def uses_rotated_int8(device: torch.device) -> bool:
    """Without VNNI torch's int8 product is slower than float32, and bfloat16 is the closer of the two."""
    return (
        _setting() in ("auto", "int8")
        and device.type == "cpu"
        and not uses_bfloat16(device)
        and bool(getattr(torch.cpu, "_is_vnni_supported", bool)())
    )


def precision_name(device: torch.device) -> str:
    if uses_rotated_int8(device):
        return "int8"
    floats = "bfloat16" if uses_bfloat16(device) else "float32"
    if not uses_int8(device):
        return floats
    return f"{floats}, with {'int8 encoders' if _setting() == 'int8' else 'the small encoders in int8'}"


def for_inference(backbone: Any, device: torch.device) -> Any:
    """A float32 backbone in the formats that are fastest on the device."""
    # In int8 the extractor's encoder moves span boundaries and costs a few points, so it must be asked for.
    if uses_int8(device) and (_setting() == "int8" or not backbone.config.is_encoder_decoder):
        backbone = with_int8_encoder(backbone)
    backbone = backbone.to(device, torch.bfloat16 if uses_bfloat16(device) else torch.float32).eval()
    if backbone.config.model_type in ("bart", "bert"):  # T5 reads its layers' weights itself
        speed_up_layers(backbone, device)
    if backbone.config.model_type == "bart":
        share_table(backbone.shared.weight)
    return backbone


def speed_up_layers(model: torch.nn.Module, device: torch.device) -> None:
    """For inference."""
    if device.type == "cpu" and not uses_bfloat16(device):
        drop_cross_attention_caches(model)
    if uses_rotated_int8(device):
        rotate_linear_layers(model)
    else:
        pack_linear_layers(model)
