import pytest

from kg.mechanisms import to_mechanisms
from kg.records import Paper
from tests.support import claim


def linked(text, operation, title="", **spans):
    abstract = f"{text} It improves BLEU."
    paper = Paper(id="p", title=title, abstract=abstract)
    return to_mechanisms(paper, [claim(abstract, operation, "BLEU", **spans)])[0]


@pytest.mark.parametrize(
    ("operation", "methods"),
    [
        (
            "fine-tuning BERT with a contrastive loss",
            ("Contrastive Learning", "BERT", "Fine-Tuning", "Training Objectives"),
        ),
        ("parameter-efficient LoRA", ("LoRA",)),
        ("mixup for domain adaptation", ("Mixup",)),
        ("pruning without fine-tuning or distillation", ("Pruning",)),
        ("replacing LSTMs with a CNN", ("Convolutional Networks",)),
        ("an attention-free tagger", ()),
        ("ZedBERT", ("BERT",)),
        ("model compression", ()),
    ],
)
def test_an_operation_links_to_what_it_uses(operation, methods):
    assert linked(f"We try {operation}.", operation).methods == methods


@pytest.mark.parametrize(
    ("text", "title", "methods"),
    [
        ("We propose ZED, a pruning method for LLMs.", "", ("Pruning",)),
        ("We propose ZED.", "ZED: Faster Dense Retrieval via Early Exiting", ("Early Exit",)),
        ("We propose ZED.", "ZED: A Toolkit for Continual Learning", ()),
        ("We propose ZED.", "ZED: A Tagger for Speculative Decoding", ("Speculative Decoding",)),
        ("We propose ZED.", "ZED: A Reranker Test for Retrieval-Augmented Generation", ("Reranking",)),
        ("We propose ZED. ZED relies on speculative decoding.", "", ("Speculative Decoding",)),
        ("We propose ZED. ZED outperforms a system that uses pruning.", "", ()),
        ("We propose a tagger. The older ZED is a rival.", "Tagging with Adapters", ()),
    ],
)
def test_a_coined_name_links_to_what_defines_it(text, title, methods):
    assert linked(text, "ZED", title).methods == methods


def test_a_stored_definition_is_used():
    assert linked("ZED: think quantized caches.", "ZED", definition="quantized caches").methods == (
        "Quantization",
    )


def test_an_acronym_means_what_the_paper_says():
    assert linked("We use Noise Aware Tagging (NAT).", "NAT").methods == ()
    assert linked("We propose NAT.", "NAT", "NAT: A Noise Aware Tagger").methods == ()
    assert linked("We use non-autoregressive translation (NAT).", "NAT").methods == (
        "Non-Autoregressive Generation",
    )


@pytest.mark.parametrize(
    ("baseline", "names"),
    [
        ("fine-tuned BERT-large and a vanilla Transformer", ("BERT", "Transformer")),
        ("full fine-tuning", ("Fine-Tuning",)),
        ("a model without pruning or adapters", ()),
        ("strong baselines", ()),
        ("the state of the art", ()),
    ],
)
def test_baselines(baseline, names):
    assert linked(f"ZED beats {baseline}.", "ZED", baseline=baseline).baselines == names


def test_datasets():
    mechanism = linked("ZED wins on SQuAD 2.0 and NQ.", "ZED", dataset="SQuAD 2.0 and NQ")
    assert mechanism.datasets == ("SQuAD", "Natural Questions")
