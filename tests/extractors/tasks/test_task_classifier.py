"""The shipped weights, on invented abstracts."""

import shutil
from dataclasses import replace

import pytest
import torch

from extractors.runtime.cards import SHIPPED
from extractors.runtime.precision import choose_hardware
from extractors.tasks.model import TaskClassifier
from kg.errors import ModelError
from kg.hierarchy import load_hierarchy
from kg.records import Paper
from kg.vectors import unpack_vectors

WEIGHTS = SHIPPED / "tasks.safetensors"
PAPERS = {
    "Machine Translation": (
        "Slower Decoding Is Not Needed",
        "We train a shallow decoder on German-English parallel sentences and back-translated news. It"
        " gains 1.2 BLEU over a Transformer on WMT14 and translates twice as fast.",
    ),
    "Named Entity Recognition": (
        "Gazetteers as Soft Hints",
        "We tag people, places and organisations in news text with a BiLSTM-CRF that attends over"
        " gazetteers. Our NER model raises F1 on CoNLL-2003 and OntoNotes.",
    ),
    "Retrieval-augmented Generation": (
        "Knowing When to Look Things Up",
        "Retrieval-augmented generation (RAG) grounds large language models in retrieved passages, but"
        " irrelevant passages mislead them. We train a gate that decides when to retrieve, which makes RAG"
        " more accurate.",
    ),
    "Instruction Following": (
        "Teaching Models to Obey Several Constraints at Once",
        "Large language models often ignore parts of a complex instruction. We build instruction tuning"
        " data with verifiable constraints, and models tuned on it follow unseen instructions more"
        " faithfully.",
    ),
    "Hallucination": (
        "Catching Made-up Facts by Asking Twice",
        "Large language models hallucinate: they state false facts fluently. We detect hallucinations by"
        " comparing several sampled answers, and reduce the hallucination rate in biographies by a third.",
    ),
    "Sarcasm Detection": (
        "Oh, Great: Another Tweet",
        "Sarcastic posts say the opposite of what they mean. We model the clash between a tweet and its"
        " thread to detect sarcasm, and raise F1 on two Twitter corpora.",
    ),
    "Object Detection": (
        "Boxes Without Anchors",
        "We present a one-stage object detector that predicts bounding boxes from a feature pyramid"
        " without anchors. It reaches 48 AP on COCO with a ResNet-50 backbone.",
    ),
}
NO_TASK = [
    "Marsh frogs were kept at three water temperatures for eight weeks. Warm water raised liver"
    " glycogen and delayed metamorphosis, while expression of the thyroid hormone receptor fell in"
    " tail tissue.",
    "We grew thin films of bismuth ferrite on sapphire. Annealing at 600 K narrowed the band gap and"
    " doubled the remanent polarisation, which we attribute to oxygen vacancies.",
    "Simmer the onions in butter until golden, add the stock and a bay leaf, and serve with toasted bread.",
    "blorf wug snizzle quux fribble zang mimsy borogove tove wabe",
    "the of and we that with this our by from which",
    "",
]


def paper(title, abstract):
    return Paper(id="invented", title=title, abstract=abstract)


def names(tasks):
    return [task.name for task in tasks]


@pytest.fixture(scope="module")
def classifier():
    return TaskClassifier.load(WEIGHTS, choose_hardware("cpu"))


@pytest.mark.parametrize("with_title", [True, False])
@pytest.mark.parametrize("task", PAPERS)
def test_a_paper_gets_its_task_first(classifier, task, with_title):
    title, abstract = PAPERS[task]
    tasks = classifier.predict([paper(title * with_title, abstract)])[0].tasks
    assert names(tasks)[0] == task
    assert [each.score for each in tasks] == sorted((round(each.score, 3) for each in tasks), reverse=True)


@pytest.mark.parametrize("abstract", NO_TASK)
def test_a_text_that_fits_no_task_gets_none(classifier, abstract):
    assert classifier.predict([paper("", abstract)])[0].tasks == ()


def test_a_paper_may_have_several_tasks(classifier):
    abstract = "One network does part-of-speech tagging and dependency parsing jointly on 40 treebanks."
    tasks = classifier.predict([paper("Joint POS Tagging and Dependency Parsing", abstract)])[0].tasks
    assert set(names(tasks)) == {"Part-Of-Speech Tagging", "Dependency Parsing"}


def test_the_end_of_a_long_abstract_is_read(classifier):
    preamble = "Neural networks have become popular, and there are many ways to train them well. " * 40
    tasks = classifier.predict([paper("", preamble + PAPERS["Named Entity Recognition"][1])])[0].tasks
    assert "Named Entity Recognition" in names(tasks)


def test_the_batch_changes_nothing(classifier):
    papers = [paper(*each) for each in PAPERS.values()]
    papers += [replace(papers[0], abstract=papers[1].abstract * 9), paper("\ud800", "\x00 ☃")]
    assert classifier.rank(papers) == [classifier.rank([each])[0] for each in papers]
    assert classifier.predict([]) == []


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
def test_cuda_finds_the_same_tasks():
    found = TaskClassifier.load(WEIGHTS, choose_hardware("cuda")).predict(
        [paper(*each) for each in PAPERS.values()]
    )
    assert [names(each.tasks)[0] for each in found] == list(PAPERS)


def test_the_weights_are_small_and_know_the_shipped_hierarchy(classifier):
    assert WEIGHTS.stat().st_size < 15_000_000
    assert classifier.hierarchy.names == load_hierarchy().names


def test_damaged_weights_are_named(tmp_path):
    shutil.copy(WEIGHTS.with_suffix(".json"), tmp_path)
    (tmp_path / WEIGHTS.name).write_bytes(WEIGHTS.read_bytes()[:5000])
    with pytest.raises(ModelError, match=r"Can't use .*tasks\.safetensors"):
        TaskClassifier.load(tmp_path / WEIGHTS.name, choose_hardware("cpu"))


def test_a_paper_gets_the_search_vector_of_its_text(classifier):
    papers = [paper(*each) for each in PAPERS.values()]
    whole, untitled = (
        unpack_vectors([each.vector for each in classifier.predict(given)])
        for given in (papers, [replace(each, title="") for each in papers])
    )
    assert (whole @ untitled.T).argmax(1).tolist() == list(range(len(papers)))
