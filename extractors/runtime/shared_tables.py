"""The extractor and APE each load BART's frozen token embeddings. One copy of their 150 MB serves both."""

from weakref import WeakValueDictionary

import torch
from torch import nn

_in_use: WeakValueDictionary[object, nn.Parameter] = WeakValueDictionary()


def share_table(table: nn.Parameter) -> None:
    """Make an embedding table share storage with an equal one that is already loaded. For inference."""
    other = _in_use.setdefault((table.shape, table.dtype, table.device), table)
    if other is not table and torch.equal(other, table):
        table.data = other.data
