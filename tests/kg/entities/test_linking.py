import pytest

from kg.mechanisms import to_mechanisms
from kg.records import Paper
from tests.support import claim


def linked(text, operation, title="", year=None, **spans):
    abstract = f"{text} It improves BLEU."
    paper = Paper(id="p", title=title, abstract=abstract, year=year)
    return to_mechanisms(paper, [claim(abstract, operation, "BLEU", **spans)])[0]


@pytest.mark.parametrize(
    ("operation", "methods"),
    [
        (
            "fine-tuning BERT with a contrastive loss",
            ("Contrastive Learning", "BERT", "Fine-Tuning", "Training Objectives"),
        ),
        ("parameter-efficient LoRA", ("LoRA",)),
        ("fine-tuning BERT with adapters", ("Adapters", "BERT")),
        ("a parameter-efficient tuning scheme", ("Parameter-Efficient Tuning",)),
        ("a parameter-efficient LSTM", ("LSTM",)),
        ("mixup for domain adaptation", ("Mixup",)),
        ("pruning without fine-tuning or distillation", ("Pruning",)),
        ("replacing LSTMs with a CNN", ("Convolutional Networks",)),
        ("an attention-free tagger", ()),
        ("ZedBERT", ("BERT",)),
        ("Z-HuBERT", ("HuBERT",)),
        ("BART-large-CNN", ("BART",)),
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
        ("We propose ZED.", "ZED: Rethinking the Loss in Distillation", ("Knowledge Distillation",)),
        ("We propose ZED.", "ZED: An Alternative to Pruning", ()),
        ("We propose ZED.", "ZED: Attacks on Early Exiting", ()),
        ("We propose ZED. ZED works by recasting the sequence labeling task.", "", ()),
        ("We propose ZED to tag words, and a parser that uses pruning.", "", ()),
        ("We propose ZED. ZED relies on speculative decoding.", "", ("Speculative Decoding",)),
        ("We propose ZED. ZED outperforms a system that uses pruning.", "", ()),
        ("We propose a tagger. The older ZED is a rival.", "Tagging with Adapters", ()),
    ],
)
def test_a_coined_name_links_to_what_defines_it(text, title, methods):
    assert linked(text, "ZED", title).methods == methods


def test_a_proposal_with_a_method_of_its_own_gets_the_efficiency_method_of_its_title():
    claimed = linked("We propose a new dropout rule.", "new dropout rule", "Non-Autoregressive Tagging")
    assert claimed.methods == ("Dropout", "Non-Autoregressive Generation")


def test_a_stored_definition_is_used():
    assert linked("ZED: think quantized caches.", "ZED", definition="quantized caches").methods == (
        "Quantization",
    )


def test_an_acronym_means_what_the_paper_says():
    assert linked("We use Noise Aware Tagging (NAT).", "NAT").methods == ()
    assert linked("We propose NAT.", "NAT", "NAT: A Noise Aware Tagger").methods == ()
    assert linked("We propose NaT.", "NaT", "NaT: A Name Tagger").methods == ()
    assert linked("We use non-autoregressive translation (NAT).", "NAT").methods == (
        "Non-Autoregressive Generation",
    )


@pytest.mark.parametrize(
    ("baseline", "names"),
    [
        ("fine-tuned BERT-large and a vanilla Transformer", ("BERT", "Transformer")),
        ("full fine-tuning", ("Full Fine-Tuning",)),
        ("a model without pruning or adapters", ()),
        ("the teacher model", ()),
        ("a BERT student model", ("BERT",)),
        ("teacher-student models", ("Knowledge Distillation",)),
        ("strong baselines", ()),
        ("the state of the art", ()),
    ],
)
def test_baselines(baseline, names):
    assert linked(f"ZED beats {baseline}.", "ZED", baseline=baseline).baselines == names


@pytest.mark.parametrize(
    ("operation", "method", "too_early", "since"),
    [
        ("a lexicon transformer", "Transformer", 2016, 2017),
        ("large language models", "Large Language Models", 2014, 2018),
        ("a multi-agent system", "Multi-Agent Collaboration", 2021, 2022),  # the year of its parent
    ],
)
def test_no_paper_links_to_a_method_from_after_its_time(operation, method, too_early, since):
    for year, is_linked in ((too_early, False), (since, True), (None, True)):
        used = linked(f"We try {operation}.", operation, year=year)
        beaten = linked(f"ZED beats {operation}.", "ZED", year=year, baseline=operation)
        assert (method in used.methods, method in beaten.baselines) == (is_linked, is_linked)


@pytest.mark.parametrize(
    ("text", "operation", "methods"),
    [
        ("We try pruning of unlikely spans.", "pruning", ("Search and Input Pruning",)),
        ("We try pruning of unlikely spans, and prune attention heads.", "pruning", ("Pruning",)),
        ("We try binarized rules in a grammar.", "binarized rules", ("Rule-Based Methods",)),
        ("We try KNN and other classifiers.", "KNN", ("Nearest-Neighbor Classifiers",)),
        ("We try kNN over a datastore for classification.", "kNN", ("Nearest-Neighbor Models",)),
        ("We try a translation memory.", "translation memory", ("Translation Memories",)),
        ("We submit a contrastive run.", "contrastive run", ()),
    ],
)
def test_a_word_is_linked_in_the_sense_that_the_paper_gives_it(text, operation, methods):
    assert linked(text, operation).methods == methods


def test_datasets():
    mechanism = linked("ZED wins on SQuAD 2.0 and NQ.", "ZED", dataset="SQuAD 2.0 and NQ")
    assert mechanism.datasets == ("SQuAD", "Natural Questions")


def test_a_dataset_is_not_the_one_that_its_name_starts_with():
    names = "bAbI dialog, TREC CAsT-19 and TREC DL"
    mechanism = linked(f"ZED wins on {names}.", "ZED", dataset=names)
    assert mechanism.datasets == ("bAbI Dialog", "TREC CAsT", "TREC Deep Learning")
