import pytest

from kg.records import Paper
from kg.text.definitions import find_definition


@pytest.mark.parametrize(
    ("abstract", "definition"),
    [
        ("We present ZED, a novel decoder for long texts, which is quick.", "decoder for long texts"),
        ("We propose a sparse routing layer, called ZED, for this.", "sparse routing layer"),
        ("To this end we propose Zero Effort Decoding (ZED).", "Zero Effort Decoding"),
        ("We introduce ZED (Zero Effort Decoding) here.", "Zero Effort Decoding"),
        ("ZED is an index of cached prefixes.", "index of cached prefixes"),
        ("We propose ZED, which caches common prefixes.", "method that caches common prefixes"),
        ("We propose a routing architecture named ZED to save time.", "routing architecture"),
        ("We present a quick routing layer named as ZED.", "quick routing layer"),
        (
            "We propose ZED. ZED learns Zoned Expert Decoders (ZED).",
            "method that learns Zoned Expert Decoders",
        ),
        ("Zero-Effort Decoding helps. ZED is quick.", "Zero-Effort Decoding"),
        ("It is slow.We present ZED, a decoder for long texts.It is quick.", "decoder for long texts"),
        ("We propose ZED, a new method. ZED works.", None),
        ("We compare with ZED.", None),
    ],
)
def test_a_coined_name_is_defined_by_its_abstract(abstract, definition):
    assert find_definition(Paper(id="p", abstract=abstract), "ZED") == definition


def test_or_else_by_its_title():
    paper = Paper(id="p", abstract="Z+ works.", title="Z+: Decoding Without Effort")
    assert find_definition(paper, "Z+") == "Decoding Without Effort"


def test_plain_words_need_no_definition():
    assert find_definition(Paper(id="p", abstract="We use dropout, a kind of noise."), "dropout") is None
