"""The extractor and APE each load BART's frozen token embeddings. One copy of their 150 MB serves both."""

from weakref import WeakValueDictionary

import torch
from torch import nn

_in_use: WeakValueDictionary[object, nn.Parameter] = WeakValueDictionary()


def share_table(table: nn.Parameter) -> None:
    """For inference. Takes the memory of an equal table, if a loaded model has one."""
    other = _in_use.setdefault((table.shape, table.dtype, table.device), table)
    if other is not table and torch.equal(other, table):
        table.data = other.data
