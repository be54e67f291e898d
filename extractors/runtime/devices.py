"""Choosing the device that the models run on."""

import logging
from collections.abc import Sequence

import torch

from kg.cpus import usable_cpus
from kg.errors import ModelError

CUDA_FIX = "Install a torch build that supports this card, or use --device cpu."


def cuda_fault(name: str = "cuda") -> str | None:
    """Why a card that torch lists can't be used, as when this build has no kernels for it."""
    try:
        ones = torch.ones(2, 2, device=name)
        (ones @ ones).sum().item()
    except (RuntimeError, AssertionError) as error:  # a build without CUDA asserts
        return f"torch can't compute on the CUDA device: {str(error).splitlines()[0].rstrip('.')}."
    return None


def choose_device(name: str = "auto") -> torch.device:
    """Also keeps torch's threads within the CPUs that this process may use."""
    torch.set_num_threads(min(torch.get_num_threads(), usable_cpus()))
    # cuDNN's attention compiles a plan for each new shape, in over half a second, and most batches have one.
    torch.backends.cuda.enable_cudnn_sdp(False)
    if name == "auto":
        if not torch.cuda.is_available():
            return torch.device("cpu")
        if fault := cuda_fault():
            logging.getLogger(__name__).warning("%s Using the CPU. %s", fault, CUDA_FIX)
        return torch.device("cpu" if fault else "cuda")
    kind, _, index = name.partition(":")
    if name != "cpu" and not (kind == "cuda" and (name == kind or index.isdecimal())):
        raise ModelError(f"There is no device called {name!r}.", "Use auto, cpu, cuda or cuda:N.")
    if kind == "cuda" and int(index or 0) >= torch.cuda.device_count():
        raise ModelError(f"The CUDA device {name!r} is not available.", "Use --device cpu.")
    if kind == "cuda" and (fault := cuda_fault(name)):
        raise ModelError(fault, CUDA_FIX)
    return torch.device(name)


def padded(
    rows: Sequence[Sequence[int]], device: torch.device, fill: int = 0, multiple: int = 1
) -> torch.Tensor:
    width = -(-max(map(len, rows)) // multiple) * multiple
    return torch.tensor([[*row, *[fill] * (width - len(row))] for row in rows], device=device)
