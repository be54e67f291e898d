"""Batching by length, with batches as large as the device's memory allows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

import torch
from torch.nn import functional

from extractors.runtime.cores import stop_if_abandoned
from kg.errors import ModelError

Item = TypeVar("Item")
Result = TypeVar("Result")

# A CPU is fastest while a batch fits its cache; a GPU needs far more to be busy.
_CUDA_FACTOR = 16
_TOKENS_IN_A_SLICE = 768
_WIDTH_MULTIPLE = 8


def _batches(indices: Iterable[int], lengths: Sequence[int], tokens: int) -> Iterator[list[int]]:
    batch: list[int] = []
    for index in indices:
        if batch and (len(batch) + 1) * lengths[index] > tokens:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def map_batches(
    work: Callable[[list[Item]], Iterable[Result]],
    items: Sequence[Item],
    *,
    length: Callable[[Item], int],
    tokens: int,
    device: torch.device,
) -> list[Result]:
    """Each item's result, in order. `tokens` is a padded batch's size on a CPU.

    When memory runs out the batches halve, so `work` must be safe to repeat.
    """
    lengths = list(map(length, items))
    order = sorted(range(len(items)), key=lengths.__getitem__)
    tokens *= _CUDA_FACTOR if device.type == "cuda" else 1
    results: dict[int, Result] = {}
    while len(results) < len(items):
        for batch in _batches(order[len(results) :], lengths, tokens):
            stop_if_abandoned()
            try:
                answers = list(work([items[index] for index in batch]))
            except torch.OutOfMemoryError as error:
                if len(batch) == 1:
                    raise ModelError(
                        f"{device} has too little free memory for one abstract.",
                        "End what else is using it, or use --device cpu.",
                    ) from error
                tokens = len(batch) * lengths[batch[-1]] // 2
                break
            results.update(zip(batch, answers, strict=True))
    return [results[index] for index in range(len(items))]


def encode_in_slices(
    encode: Callable[[torch.Tensor, torch.Tensor], torch.Tensor], inputs: torch.Tensor, mask: torch.Tensor
) -> torch.Tensor:
    """`encode(inputs, mask)`, at inference on a CPU a few rows at a time and without their shared padding.

    Batches are sized for the decoder, so they are too large for the encoder and hold much padding.
    """
    if not inputs.is_cpu or torch.is_grad_enabled():
        return encode(inputs, mask)
    widths = [-(-length // _WIDTH_MULTIPLE) * _WIDTH_MULTIPLE for length in mask.sum(1).tolist()]
    order = sorted(range(len(widths)), key=widths.__getitem__)
    states: dict[int, torch.Tensor] = {}
    for rows in _batches(order, widths, _TOKENS_IN_A_SLICE):
        stop_if_abandoned()
        width = widths[rows[-1]]
        encoded = encode(inputs[rows, :width], mask[rows, :width])
        states.update(
            zip(rows, functional.pad(encoded, (0, 0, 0, mask.shape[1] - encoded.shape[1])), strict=True)
        )
    return torch.stack([states[row] for row in range(len(widths))])
