"""Linear layers in int8 for CPUs with VNNI, which multiply bytes three times as fast as floats.

BART has outlier channels that would use up a token's 255 quantisation levels. A Hadamard rotation of
both activations and weights spreads the outliers, and leaves the product unchanged.
"""

from functools import cache
from typing import Any

import torch
from scipy.linalg import hadamard
from torch import nn

_BLOCK = 32  # larger blocks are slower and no more accurate
_LARGEST = 127
_LEAST_SCALE = 1e-30

Quantised = tuple[torch.Tensor, torch.Tensor]  # int8 rows, and a column of their scales


@cache
def _rotation() -> torch.Tensor:
    return torch.tensor(hadamard(_BLOCK) / _BLOCK**0.5, dtype=torch.float32)


def _quantised(rows: torch.Tensor) -> Quantised:
    rotated = (rows.detach().reshape(-1, _BLOCK) @ _rotation()).view(-1, rows.shape[-1])
    largest = torch.maximum(rotated.amax(1, keepdim=True), -rotated.amin(1, keepdim=True))
    scales = (largest / _LARGEST).clamp_(min=_LEAST_SCALE)
    return rotated.div_(scales).round_().to(torch.int8), scales


class _Matrix:
    """Computes `rows @ weight.T` in int8. Scales are per row, so results don't depend on the batch."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None = None) -> None:
        levels, scales = _quantised(weight)
        self._levels, self._scales = levels.T.contiguous(), scales[:, 0]
        self._bias = torch.zeros(len(weight)) if bias is None else bias.detach().clone()

    def __call__(self, rows: torch.Tensor) -> torch.Tensor:
        levels, scales = _quantised(rows)
        output = torch.empty(*rows.shape[:-1], len(self._scales))
        flat = output.view(len(levels), len(self._scales))
        # In place, because allocation costs more than the arithmetic.
        flat.copy_(torch._int_mm(levels, self._levels, out=flat.view(torch.int32))).mul_(scales)
        torch.addcmul(self._bias, flat, self._scales, out=flat)
        return output


class _FrozenProduct(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: torch.Tensor, forward: _Matrix, backward: _Matrix) -> torch.Tensor:
        context.matrix = backward
        return forward(rows)

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> tuple[torch.Tensor, None, None]:
        return context.matrix(gradient), None, None


class RotatedLinear(nn.Module):
    """A frozen layer. For training it also holds its transpose, to pass gradients to the layers before it."""

    def __init__(self, layer: nn.Linear, *, for_training: bool = False) -> None:
        super().__init__()
        self._forward = _Matrix(layer.weight, layer.bias)
        self._backward = _Matrix(layer.weight.T) if for_training else None

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        if self._backward is None or not states.requires_grad:
            return self._forward(states)
        output: torch.Tensor = _FrozenProduct.apply(states, self._forward, self._backward)
        return output


def can_rotate(layer: nn.Module) -> bool:
    return type(layer) is nn.Linear and layer.in_features % _BLOCK == layer.out_features % _BLOCK == 0


def rotate_linear_layers(model: nn.Module) -> None:
    """Replace a float32 model's linear layers by int8 ones, for inference."""
    for name, layer in model.named_children():
        if isinstance(layer, nn.Linear) and can_rotate(layer):
            setattr(model, name, RotatedLinear(layer))
        else:
            rotate_linear_layers(layer)
