"""Linear layers with weights prepacked for oneDNN, which otherwise reorders them at every call."""

import torch
from torch import nn

_TYPICAL_ROWS = 512


class PackedLinear(nn.Module):
    """For inference on a CPU."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self._dtype = layer.weight.dtype
        self._weight = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach(), _TYPICAL_ROWS)
        self._bias = None if layer.bias is None else layer.bias.detach()

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        multiply = torch.ops.mkldnn._linear_pointwise
        output: torch.Tensor = multiply(states.to(self._dtype), self._weight, self._bias, "none", [], "")
        return output


def pack_linear_layers(model: nn.Module) -> None:
    """Does nothing on other devices, or with a torch that lacks these private operators."""
    if not all(hasattr(torch.ops.mkldnn, name) for name in ("_reorder_linear_weight", "_linear_pointwise")):
        return
    for name, layer in model.named_children():
        if type(layer) is not nn.Linear:
            pack_linear_layers(layer)
        elif layer.weight.is_cpu and layer.weight.dtype is torch.bfloat16:
            setattr(model, name, PackedLinear(layer))
