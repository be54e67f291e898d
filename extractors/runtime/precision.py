"""The device and its number formats, resolved once from the hardware and KGCTL_PRECISION."""

import os
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

import torch

from extractors.runtime.attention import attend_by_products
from extractors.runtime.cross_attention import drop_cross_attention_caches
from extractors.runtime.devices import choose_device
from extractors.runtime.int8 import with_int8_encoder
from extractors.runtime.packing import pack_linear_layers
from extractors.runtime.rotated import rotate_linear_layers
from extractors.runtime.shared_tables import share_table
from kg.errors import ModelError

_SETTINGS = ("auto", "int8", "bfloat16", "float32")


@dataclass(frozen=True)
class Hardware:
    """A device and the number formats to use on it. The defaults mean float32 throughout."""

    device: torch.device
    bfloat16: bool = False
    rotated_int8: bool = False  # linear layers, with torch's own int8 kernels
    int8_classifiers: bool = False  # the detector's and the task classifier's encoders, with CTranslate2
    int8_extractor: bool = False  # the extractor's encoder; opt-in, because it moves span boundaries

    @property
    def precision_name(self) -> str:
        if self.rotated_int8:
            return "int8"
        floats = "bfloat16" if self.bfloat16 else "float32"
        if not self.int8_classifiers:
            return floats
        return f"{floats}, with {'int8 encoders' if self.int8_extractor else 'the small encoders in int8'}"


def _has_bfloat16(device: torch.device) -> bool:
    """Native bfloat16 runs about three times as fast as float32; emulated, it is slower."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(getattr(torch.cpu, "_is_avx512_bf16_supported", bool)())


def choose_hardware(device_name: str = "auto") -> Hardware:
    setting = os.environ.get("KGCTL_PRECISION") or "auto"
    if setting not in _SETTINGS:
        raise ModelError(f"KGCTL_PRECISION is {setting!r}.", f"Use one of {', '.join(_SETTINGS)}.")
    device = choose_device(device_name)
    bfloat16 = setting != "float32" and _has_bfloat16(device)
    int8 = setting in ("auto", "int8") and device.type == "cpu"
    ctranslate2 = int8 and find_spec("ctranslate2") is not None
    return Hardware(
        device,
        bfloat16=bfloat16,
        # Without VNNI torch's int8 is slower than float32, and bfloat16 is more exact than int8.
        rotated_int8=int8 and not bfloat16 and bool(getattr(torch.cpu, "_is_vnni_supported", bool)()),
        int8_classifiers=ctranslate2,
        int8_extractor=ctranslate2 and setting == "int8",
    )


def for_inference(backbone: Any, hardware: Hardware, *, classifier: bool) -> Any:
    """A float32 backbone in the formats that are fastest on the device."""
    small = classifier and not backbone.config.is_encoder_decoder
    if hardware.int8_classifiers if small else hardware.int8_extractor:
        backbone = with_int8_encoder(backbone)
    backbone = backbone.to(hardware.device, torch.bfloat16 if hardware.bfloat16 else torch.float32).eval()
    if backbone.config.model_type in ("bart", "bert", "modernbert"):  # T5 reads its layers' weights itself
        speed_up_layers(backbone, hardware)
    speed_up_attention(backbone, hardware)
    if backbone.config.model_type == "bart":
        share_table(backbone.shared.weight)
    return backbone


def speed_up_attention(backbone: Any, hardware: Hardware) -> None:
    if hardware.bfloat16 and hardware.device.type == "cpu":
        attend_by_products(backbone)


def speed_up_layers(model: torch.nn.Module, hardware: Hardware) -> None:
    """Replace attention and linear layers by faster ones that serve inference only."""
    if hardware.device.type == "cpu" and not hardware.bfloat16:
        drop_cross_attention_caches(model)
    if hardware.rotated_int8:
        rotate_linear_layers(model)
    else:
        pack_linear_layers(model)
