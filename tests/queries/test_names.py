"""Names of datasets and methods are not the ordinary words that they resemble."""

import pytest

from kgctl.jobs.ask import Searcher
from queries.options import build_query
from tests.support import claim, fill_store, prediction


def paper(name, rest, operation="Mixing", effect="F1", **spans):
    abstract = f"{operation} improves {effect}. {rest}"
    return prediction(name, abstract, claim(abstract, operation, effect, trigger="improves", **spans))


@pytest.fixture(scope="module")
def searcher(tmp_path_factory):
    words = "We aimed at how 2 models share a Vector Space. Few do. Multiple runs have multiple seeds."
    papers = [
        paper("words", words, "A latent space", baseline="Vector Space"),
        paper("span", "It holds on a few sets of 2 kinds.", dataset="a few sets of 2 kinds"),
        paper("names", "We use How2, AIMed, FEWS, SPACE, MultiPL-E and Zorbia."),
        paper("own", "It holds on FEWS.", "SPACE", dataset="FEWS"),
        paper("network", "Its memory holds facts.", "A memory network", "performance"),
        paper("lean", "It needs less memory, as memory is dear.", "Pruning", "performance"),
        paper("bleu", "", effect="BLEU"),
    ]
    return Searcher(fill_store(tmp_path_factory.mktemp("names"), *papers))


def found(searcher, question=None, **options):
    return {hit.paper.id for hit in searcher.ask(build_query(question, **options)).hits}


@pytest.mark.parametrize("name", ["How2", "how2", "AIMed", "aimed", "SPACE", "zorbia", "MultiPL-E"])
def test_a_dataset_is_not_its_words(searcher, name):
    assert found(searcher, dataset=name) == {"names"}


def test_nor_is_a_claims_own_dataset_method_or_baseline(searcher):
    assert found(searcher, dataset="FEWS") == {"names", "own"}
    assert found(searcher, method="SPACE") == {"own"}
    assert found(searcher, baseline="SPACE") == set()
    assert found(searcher, baseline="vector space") == {"words"}


@pytest.mark.parametrize(
    "words",
    ["for few examples", "on the space of prompts", "for how 2 models talk", "for multiple languages"],
)
def test_a_questions_words_are_no_dataset(searcher, words):
    assert searcher.ask(f"improve F1 {words}").query.filters.dataset is None


def test_a_metric_is_not_a_word_of_a_methods_name(searcher):
    assert found(searcher, effect="memory") == {"lean"}


def test_a_datasets_completion_counts_what_it_opens(searcher):
    assert [(each.text, each.papers) for each in searcher.complete("dataset", "FEWS")] == [("FEWS", 2)]


def test_a_misspelt_metric_is_completed(searcher):
    assert searcher.complete("effect", "blue")[0].text == "BLEU"


def test_an_unknown_constraint_gets_a_note(searcher):
    def notes(**options):
        return searcher.ask(build_query(effect="F1", **options)).notes

    assert notes(without=["zzq"]) == ("No claim uses “zzq”, so nothing was left out for it.",)
    assert notes(keep=["zzq"]) == ("No claim is about “zzq”, so none says whether it is kept.",)
    assert notes(without=["pruning"], keep=["BLEU"]) == ()


def test_an_answer_to_filters_alone_names_them(searcher):
    assert repr(searcher.ask(build_query(method="SPACE"))).startswith("<Answer to 'method: SPACE': 1 of")
