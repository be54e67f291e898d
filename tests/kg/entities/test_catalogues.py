import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg import entities


def test_every_wording_names_its_own_method():
    for name in entities.method_names():
        for wording in (name, *entities.method_aliases(name)):
            assert entities.method_named(wording) == name, wording


def test_every_method_lies_under_an_area():
    names = set(entities.method_names())
    for name in names:
        assert set(entities.method_parents(name)) <= names
        kinds = {entities.method_kind(each) for each in (name, *entities.method_ancestors(name))}
        assert entities.MethodKind.AREA in kinds


def test_the_tree():
    assert entities.method_parents("LoRA") == ("Parameter-Efficient Tuning",)
    assert entities.method_family("QLoRA") == "Parameter-Efficient Tuning"
    assert entities.method_family("Model Compression") is None
    assert "QLoRA" in entities.method_descendants("Quantization")
    assert "Pretrained Encoders" in entities.method_ancestors("RoBERTa")
    assert entities.method_kind("RoBERTa") is entities.MethodKind.MODEL
    assert entities.method_ancestors("Unlisted") == ()


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("LoRA-tuned LLaMA2-7B with backtranslation", ("LoRA", "Llama 2", "Back-Translation")),
        ("quantisation of GANs", ("Quantization", "GAN")),
        ("GPT-4o, GPT4 and XLM-RoBERTa", ("GPT-4o", "GPT-4", "XLM-R")),
        ("we opt to clip a pet's palm", ()),
        ("knowledge graph completion on CNN/DM", ()),
    ],
)
def test_methods_in_running_text(text, names):
    assert entities.methods_in(text) == names


def test_a_method_itself_is_not_one_built_on_it():
    assert entities.is_the_method("the vanilla BERT-base model", "BERT")
    assert not entities.is_the_method("BERT-based model", "BERT")
    assert not entities.is_the_method("BERT with a CRF layer", "BERT")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("WMT’14 En-De", ("WMT14",)),
        ("WMT English-German 2014", ("WMT14",)),
        ("CoNLL 2005 and 2012", ("CoNLL-2005", "CoNLL-2012")),
        ("CIFAR10, CIFAR-100 and MS-COCO test-dev", ("CIFAR-10", "CIFAR-100", "COCO")),
        ("CNN / DailyMail and squad v1.1", ("CNN/Daily Mail", "SQuAD")),
        ("RACE, but no drop in math", ("RACE",)),
        ("Zed-SQuAD and GLUE-Zed", ()),
        ("LLaMA-2, BERT and three benchmarks", ()),
    ],
)
def test_datasets_in_running_text(text, names):
    assert entities.datasets_in(text) == names


def test_a_dataset_by_its_whole_name():
    assert entities.dataset_named("the wmt14 English-German test set") == "WMT14"
    assert entities.dataset_named("race") == "RACE"
    assert entities.dataset_named("better than SQuAD") is None


def test_no_model_is_a_dataset():
    assert not [name for name in entities.method_names() if entities.dataset_named(name)]


@given(st.text())
def test_any_text_gives_only_listed_methods(text):
    assert {*entities.methods_in(text), entities.method_named(text)} <= {*entities.method_names(), None}
    assert all(map(entities.dataset_named, entities.datasets_in(text)))


def test_linking_imports_nothing_heavy():
    code = "import sys, kg.mechanisms; print(sorted({'numpy', 'torch'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
