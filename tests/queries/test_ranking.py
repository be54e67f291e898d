"""The order of papers that fit a question about equally well, as thousands do in a large graph."""

import numpy as np
import pytest

from kg.records import Direction, Outcome
from kg.vectors import WIDTH, pack_vector
from kgctl.jobs.ask import Searcher
from queries.index.vectors import PackedVectors
from tests.asking import MT, found, paper
from tests.support import fill_store

BLEU = "how to improve BLEU for machine translation"


def gain(name, operation, lead="", **fields):
    return paper(name, operation, "improves", "BLEU", MT, lead, **fields)


def test_recent_work_leads_a_broad_question_but_an_old_topic_finds_old_work(home):
    old = gain("old", "pruning the phrase table", "We study phrase tables. ", confidence=0.98, year=2008)
    older = gain("older", "reordering source clauses early", confidence=0.98, year=1998)
    new = gain("new", "sharing all decoder layers", confidence=0.8, year=2024)
    graph = Searcher(fill_store(home, old, older, new))
    assert found(graph, BLEU) == ["new", "old", "older"]
    assert found(graph, f"{BLEU} before 2010") == ["old", "older"]
    assert found(graph, "improve BLEU with better phrase tables")[0] == "old"


@pytest.mark.parametrize(
    ("operation", "title"),
    [
        ("a two-stage framework", "Gates"),
        ("gating every attention head", "Zorb at WMT21"),
        ("gating every attention head", "Zorb@LoResMT"),
        ("gating every attention head", "Gates for Hausa"),
    ],
)
def test_a_vague_operation_a_shared_task_entry_and_one_language_come_later(home, operation, title):
    general = gain("general", "sharing all decoder layers", confidence=0.85, title="Layers for COVID-19")
    graph = Searcher(fill_store(home, general, gain("other", operation, confidence=0.95, title=title)))
    # With no words to search for, the claims' own weights decide.
    assert found(graph, direction=Direction.POSITIVE) == ["general", "other"]


@pytest.mark.parametrize("earlier_title", ["Gated heads", "Towards Gated Heads"])
def test_a_papers_second_version_comes_after_other_papers(home, earlier_title):
    versions = (
        gain(name, "gating every attention head", title=title, confidence=confidence)
        for name, title, confidence in (("conference", "Gated Heads", 0.99), ("workshop", earlier_title, 0.9))
    )
    other = gain("other", "sharing all decoder layers", confidence=0.5)
    assert found(Searcher(fill_store(home, *versions, other)), BLEU) == ["conference", "other", "workshop"]


def test_a_method_already_listed_gives_way_unless_it_is_asked_for(home):
    papers = [
        gain("first", "back-translation", "Monolingual news is plentiful. ", confidence=0.99),
        gain("again", "back-translation", "Patents have long sentences and rare terms. ", confidence=0.93),
        gain("other", "label smoothing", "Decoders are overconfident. ", confidence=0.9),
    ]
    graph = Searcher(fill_store(home, *papers))
    assert found(graph, direction=Direction.POSITIVE) == ["first", "other", "again"]
    assert found(graph, effect="BLEU", operation="back-translation") == ["first", "again"]


def test_bare_words_stand_only_for_a_metric_that_they_may_mean(home):
    papers = [
        paper("kind", "mixing", "improves", "translation quality", MT, "We report BLEU and perplexity. "),
        paper("word", "masking", "improves", "performance", MT, "We mask tokens, and predict tokens. "),
        paper("cost", "routing", "improves", "performance", MT, "Token costs are high. We skip tokens. "),
    ]
    graph = Searcher(fill_store(home, *papers))
    assert [found(graph, effect=each) for each in ("BLEU", "perplexity", "tokens")] == [
        ["kind"],
        [],
        ["cost"],
    ]


def test_a_complaint_about_a_fault_asks_for_less_of_it(home):
    papers = [paper(verb, "sampling", verb, "hallucinations", MT) for verb in ("reduces", "increases")]
    answer = Searcher(fill_store(home, *papers)).ask("my model hallucinates")
    assert (answer.query.outcome, [hit.paper.id for hit in answer.hits]) == (Outcome.BETTER, ["reduces"])


def test_the_first_search_and_the_index_find_the_same_neighbours():
    rows = np.random.default_rng(0).normal(size=(1200, WIDTH)).astype(np.float32)
    packed = np.frombuffer(b"".join(map(pack_vector, rows)), np.int8).reshape(-1, WIDTH)
    vectors, between = PackedVectors(packed), rows[3] + rows[700] + rows[1199]
    assert [set(vectors.nearest(between, 3)) for _ in range(2)] == [{3, 700, 1199}] * 2
