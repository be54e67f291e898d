import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from extractors.runtime.batching import encode_in_slices, map_batches
from kg.errors import ModelError

CPU = torch.device("cpu")


def padded_size(batch):
    return len(batch) * max(map(len, batch))


@given(st.lists(st.text(min_size=1, max_size=12), max_size=40), st.integers(12, 200), st.integers(12, 200))
def test_results_keep_their_order_whatever_memory_allows(texts, tokens, memory):
    def shout(batch):
        assert padded_size(batch) <= tokens
        if padded_size(batch) > memory:
            raise torch.OutOfMemoryError
        return [text.upper() for text in batch]

    assert map_batches(shout, texts, length=len, tokens=tokens, device=CPU) == [t.upper() for t in texts]


def test_batches_halve_and_then_stay_small():
    sizes = []

    def work(batch):
        sizes.append(len(batch))
        if len(batch) > 2:
            raise torch.OutOfMemoryError
        return batch

    map_batches(work, ["ab"] * 8, length=len, tokens=16, device=CPU)
    assert sizes == [8, 4, 2, 2, 2, 2]


def test_no_memory_for_one_item_is_explained():
    def work(batch):
        raise torch.OutOfMemoryError

    with pytest.raises(ModelError, match="too little free memory"):
        map_batches(work, ["a", "b"], length=len, tokens=10, device=CPU)


@given(st.lists(st.integers(1, 300), min_size=1, max_size=12))
def test_slices_give_each_row_its_own_states_at_the_full_width(lengths):
    mask = (torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]).long()
    tokens = torch.arange(mask.numel()).view_as(mask)

    def encode(rows, row_mask):
        return (rows + (rows * row_mask).sum(1, keepdim=True))[..., None] * row_mask[..., None]

    with torch.no_grad():
        assert torch.equal(encode_in_slices(encode, tokens, mask), encode(tokens, mask))
