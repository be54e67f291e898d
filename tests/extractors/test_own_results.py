import pytest

from extractors.seq2seq.own_results import is_own_result
from tests.support import claim


@pytest.mark.parametrize(
    ("abstract", "ours"),
    [
        ("Prior studies have repeatedly shown that pruning can improve BLEU.", False),
        ("Our pruning has been shown to improve BLEU.", True),
        ("In translation, pruning has been shown to improve BLEU.", False),
        ("We hope that pruning will improve BLEU.", False),
        ("We find that pruning does not significantly improve BLEU.", False),
        ("Alone, pruning fails to improve BLEU.", False),
        ("With pruning we not only improve BLEU but also save time.", True),
        ("Unlike previous work, pruning can improve BLEU.", True),
        ("While prior work has shown that it hurts, we find that pruning can improve BLEU.", True),
        ("Prior work has shown that beams matter. Now pruning can improve BLEU.", True),
    ],
)
def test_whose_result_it_is(abstract, ours):
    assert is_own_result(abstract, claim(abstract, "pruning", "BLEU", trigger="improve")) is ours
