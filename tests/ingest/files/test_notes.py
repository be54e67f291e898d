import pytest

from ingest.files.records.papers import to_paper


@pytest.mark.parametrize(
    ("note", "arxiv_id"),
    [
        ("Follow-up to arXiv:2106.09685", None),
        ("See https://arxiv.org/abs/2106.09685", None),
        ("arXiv:2106.09685v2 [cs]", "2106.09685"),
        ("arXiv preprint arXiv:2106.09685", "2106.09685"),
        ("https://arxiv.org/abs/2106.09685", "2106.09685"),
        ("Extends arXiv:2001.00001\narXiv: 2106.09685", "2106.09685"),
    ],
)
def test_a_note_gives_only_the_id_that_starts_a_line(note, arxiv_id):
    fields = {"abstract": "We show that pruning of the model reduces its latency.", "notes": note}
    assert to_paper(fields, "line 1", "bibtex").arxiv_id == arxiv_id
