import torch
from torch import nn

from extractors.runtime.shared_tables import share_table


def test_only_equal_tables_share_their_memory():
    first, equal, other = (nn.Parameter(torch.full((7, 3), value)) for value in (1.0, 1.0, 2.0))
    for table in (first, equal, other):
        share_table(table)
    assert first.data_ptr() == equal.data_ptr() != other.data_ptr()
    del first
    assert (equal.sum().item(), other.sum().item()) == (21, 42)
