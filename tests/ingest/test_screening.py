import pytest

from ingest.screening import NO_ABSTRACT, NOT_ENGLISH, PLACEHOLDER, screen
from kg.records import Paper, Skipped


@pytest.mark.parametrize(
    ("abstract", "reason"),
    [
        ("", NO_ABSTRACT),
        (" \n", NO_ABSTRACT),
        ("TBD", PLACEHOLDER),
        ("[No abstract available]", PLACEHOLDER),
        ("Abstract is not available for this paper.", PLACEHOLDER),
        (
            "Nous présentons une méthode qui améliore la traduction automatique des textes anciens.",
            NOT_ENGLISH,
        ),
        ("本文提出了一种新的方法，在机器翻译任务上提高了 BLEU 分数。", NOT_ENGLISH),
    ],
)
def test_an_unusable_abstract_is_skipped_with_its_reason(abstract, reason):
    paper = Paper(id="1", abstract=abstract)
    assert screen(paper, "line 1") == Skipped(reason, "line 1", paper)


@pytest.mark.parametrize(
    "abstract",
    [
        "Label smoothing improves translation quality.",
        "We align the French phrase « très bien » with the Chinese 很好 and report the accuracy of it.",
        "No abstract meaning representation parser handles this well, so we propose one that is trained on "
        "silver graphs and evaluate it on three corpora.",
    ],
)
def test_english_passes(abstract):
    paper = Paper(id="1", abstract=abstract)
    assert screen(paper, "line 1") is paper
