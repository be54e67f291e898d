from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg.errors import InputError
from kg.records import Direction
from kgctl.jobs.ask import Searcher, ask
from kgctl.jobs.corrections import set_tasks
from kgctl.jobs.home import open_store
from queries.records import Filters, NoAnswer, Query
from queries.views.as_json import answer_json
from tests.asking import ASR, MT, NER, WORSE, fill_graph, found, paper
from tests.support import fill_store, prediction

BLEU = "how to improve BLEU for machine translation"


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    home = fill_graph(tmp_path_factory.mktemp("graph"))
    with open_store(home) as store:
        store.db.executemany("INSERT INTO paper_collections VALUES (?, 'read')", [["old"], ["survey"]])
    return Searcher(home)


def test_bare_performance_and_then_no_change_come_last(graph):
    papers = found(graph, BLEU)
    assert set(papers[:5]) == {"coined", "new", "subtask", "old", "scarce"}
    assert papers[5:] == ["bare", "level"]


def test_of_two_alike_papers_the_confident_and_then_the_newer_comes_first(home):
    def alike(name, confidence, year):
        return paper(name, "mixing", "improves", "BLEU", MT, confidence=confidence, year=year, title="Mix")

    fill_store(home, alike("unsure", 0.5, 2024), alike("old", 0.9, 2018), alike("new", 0.9, 2020))
    assert found(Searcher(home), BLEU) == ["new", "old", "unsure"]


def test_wordings_of_one_aim_agree_and_its_opposite_does_not(graph):
    answers = [found(graph, each) for each in ("improve WER", "reduce WER", "lower word error rate")]
    assert all(set(each) == {"wer-down", "wer-better"} for each in answers)
    assert found(graph, "reduce latency") == ["quick", "swift"]
    assert found(graph, "increase latency") == ["slow"]


def test_close_metrics_never_answer_for_each_other(graph):
    assert found(graph, "improve precision") == ["precise"]
    assert found(graph, effect="recall", task="NER") == ["recalling"]
    assert found(graph, "improve ROUGE") == ["rouge"]
    assert found(graph, "improve ROUGE for machine translation") == []


def test_unseen_metrics_work(graph):
    assert found(graph, "improve singability") == ["unseen"]
    assert found(graph, "reduce syllable drift") == ["unseen-down"]
    assert found(graph, effect="drift of syllables") == ["unseen-down"]
    assert found(graph, "increase syllable drift") == []


def test_a_quality_in_the_title_stands_for_the_effect(graph):
    assert found(graph, "improve robustness") == ["titled"]


def test_a_plain_score_does_not_stand_for_the_quality_in_its_title(home):
    fill_store(home, paper("p", "a tagger", "reaches a fair", "accuracy", NER, title="Robust Taggers"))
    assert found(Searcher(home), "improve robustness") == []


def test_language_models_are_a_subject_on_any_task(home):
    fill_store(
        home,
        paper("tagging", "early exit", "reduces", "latency", NER, "We speed up language models. "),
        paper(
            "modelling", "caching", "reduces", "latency", "Language Modelling", "We study language models. "
        ),
        paper("other", "pruning", "reduces", "latency", ASR),
    )
    assert set(found(Searcher(home), "reduce latency of language models")) == {"tagging", "modelling"}
    assert found(Searcher(home), "reduce latency in language modelling")[0] == "modelling"


def test_direction_filters_on_the_label(graph):
    assert set(found(graph, effect="WER", direction=Direction.POSITIVE)) == {"wer-better", "wer-up"}
    assert found(graph, BLEU, direction=Direction.NEGATIVE) == ["harm"]


def test_a_slot_wins_over_the_question(graph):
    assert found(graph, "improve BLEU for NER", task="unsupervised machine translation") == ["subtask"]


def test_other_words_narrow_an_answer_but_never_empty_it(graph):
    plain = found(graph, "what helps MT")
    assert found(graph, "what helps low-resource MT")[0] == "scarce" != plain[0]
    answer = graph.ask("what helps Icelandic MT")
    assert [hit.paper.id for hit in answer.hits] == plain[:10]
    assert (answer.query.ignored, answer.notes) == (("Icelandic",), ("Ignored: “Icelandic”.",))
    assert found(graph, "improve BLEU for underwater basket weaving") == found(graph, "improve BLEU")


def test_from_the_other_side(graph):
    assert set(found(graph, "what does knowledge distillation do")) == {"quick", "swift"}
    assert found(graph, operation="skips easy tokens") == ["coined"]


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"year": 2018}, ["old"]),
        ({"year": "-2016"}, ["scarce"]),
        ({"year": "2023-"}, ["bare"]),
        ({"venue": "EMNLP"}, ["new"]),
        ({"dataset": "WMT 2014"}, ["coined"]),
        ({"has_amount": True}, ["coined"]),
        ({"collection": "read"}, ["old"]),
        ({"outside_collection": "read", "year": "2000-2019"}, ["scarce"]),
        ({"min_confidence": 0.9, "year": "2015-2018"}, ["old"]),
        ({"min_confidence": 0.6, "year": 2015}, []),
    ],
)
def test_filters_apply_before_the_limit(graph, filters, expected):
    assert found(graph, BLEU, limit=1, filters=filters) == expected


def test_a_hit_has_its_definition_evidence_and_trade_offs(graph):
    answer = graph.ask(Query(question=BLEU))
    hit = next(each for each in answer.hits if each.paper.id == "coined")
    assert hit.definition == "decoder that skips easy tokens"
    assert hit.evidence.startswith("We present Zephyr, a decoder that skips easy tokens. … Zephyr improves")
    assert [(each.metric, each.outcome) for each in hit.other_effects] == [("memory", WORSE)]
    assert answer.metrics == ("BLEU", "performance")
    assert answer.tasks[0] == MT and "Unsupervised Machine Translation" in answer.tasks


@pytest.mark.parametrize(
    ("query", "reason", "suggestion"),
    [
        (Query(question="asdf qwerty"), NoAnswer.NOT_UNDERSTOOD, None),
        (Query(question="how to make pizza"), NoAnswer.NOT_UNDERSTOOD, None),
        (Query(question="???"), NoAnswer.NOT_UNDERSTOOD, BLEU),
        (Query(task="basket weaving"), NoAnswer.UNKNOWN_TASK, None),
        (Query(task="recognising accents in talk"), NoAnswer.UNKNOWN_TASK, f"how to improve {ASR}"),
        (
            Query(effect="flurbiness", task=MT),
            NoAnswer.UNKNOWN_EFFECT,
            f"how to improve BLEU for {MT}",
        ),
        (Query(effect="?!"), NoAnswer.UNKNOWN_EFFECT, None),
        (Query(operation="voodoo"), NoAnswer.UNKNOWN_OPERATION, None),
        (Query(question="improve BLEU for ASR"), NoAnswer.NO_SUCH_CLAIM, None),
        (Query(task="protein fold classification"), NoAnswer.NO_SUCH_CLAIM, None),
        (Query(effect="BLEU", task=ASR), NoAnswer.NO_SUCH_CLAIM, f"how to reduce WER for {ASR}"),
        (Query(question=BLEU, filters=Filters(year=1999)), NoAnswer.FILTERED_OUT, None),
    ],
)
def test_an_empty_answer_says_why(graph, query, reason, suggestion):
    answer = graph.ask(query)
    assert (answer.hits, answer.reason) == ((), reason)
    assert answer.notes
    assert suggestion is None or suggestion in answer.suggestions


def test_an_absent_home_is_explained_and_not_created(home):
    assert ask(BLEU, home=home).reason is NoAnswer.NOTHING_INGESTED
    assert Searcher(home).tasks() == Searcher(home).complete("task") == ()
    assert not home.exists()


@pytest.mark.parametrize(
    "bad",
    [{"year": "soon"}, {"year": "2021-2019"}, {"limit": 0}, {"direction": "up"}, {"min_confidence": 2}],
)
def test_bad_input_is_named(home, bad):
    with pytest.raises(InputError):
        ask(BLEU, home=home, **bad)


def test_an_unknown_collection_lists_the_known(graph):
    with pytest.raises(InputError, match="There are: read"):
        found(graph, BLEU, filters={"collection": "red"})


_PIECES = (
    "improve reduce BLEU MT for of - does what do help faster low-resource without time bias up @ ' \ud800 é"
)


@given(st.lists(st.sampled_from(_PIECES.split()) | st.text(max_size=6), max_size=8), st.booleans())
def test_any_text_gets_hits_or_a_reason(graph, pieces, group):
    for slot in ("question", "effect", "task", "operation"):
        answer = graph.ask(Query(**{slot: " ".join(pieces)}), group=group)
        papers, scores = [hit.paper.id for hit in answer.hits], [hit.score for hit in answer.hits]
        assert bool(papers) != bool(answer.reason)
        assert len(set(papers)) == len(papers) and "pronoun" not in papers
        assert scores == sorted(scores, reverse=True)


def test_families_count_distinct_papers(graph):
    families = graph.ask(Query(question=BLEU), group=True).families
    assert (families[0].name, families[0].papers) == ("Data Augmentation", 3)
    assert {hit.paper.id for hit in families[0].hits} == {"new", "old", "subtask"}
    assert sum(family.papers for family in families) == len(found(graph, BLEU))
    assert graph.ask(BLEU, group=True, limit=1).notes[-1] == "4 more papers are in smaller families."


def test_a_paper_with_two_matching_claims_comes_once(home):
    abstract = "Mixing improves BLEU and tagging improves BLEU."
    fill_store(home, prediction("two", abstract, ("Mixing", "BLEU", "positive", 0.3), ("tagging", "BLEU")))
    assert [hit.mechanism.operation.text for hit in ask("improve BLEU", home=home).hits] == ["tagging"]


def test_a_title_makes_up_for_a_missed_task(home):
    fill_store(
        home,
        paper(
            "missed", "mixing", "improves", "F1", "Domain Adaptation", title="Mixing for Question Answering"
        ),
        paper(
            "visual",
            "boxes",
            "improves",
            "F1",
            "Visual Question Answering",
            title="Visual Question Answering",
        ),
        paper("alias", "hops", "improves", "F1", "QA"),
    )
    assert set(found(Searcher(home), "improve QA")) == {"alias", "missed"}
    assert Searcher(home).tasks("QA")[0].papers == 2
    set_tasks("missed", ["Chunking"], home=home)
    assert found(Searcher(home), task="QA") == found(Searcher(home), "improve QA") == ["alias"]


def test_a_longer_limit_only_adds_to_the_end(home):
    fill_store(home, *(paper(f"p{n}", "mixing", "improves", "BLEU", MT, title="Mix") for n in range(260)))
    searcher = Searcher(home)
    longest = found(searcher, BLEU, limit=999)
    assert len(longest) == 260
    assert found(searcher, BLEU, limit=10) == longest[:10]
    assert found(searcher, BLEU, limit=230) == longest[:230]


def test_completion(graph):
    def offers(slot, text):
        return [(each.text, each.papers) for each in graph.complete(slot, text)]

    assert offers("task", "mach") == [(MT, 10), ("Unsupervised Machine Translation", 1)]
    assert offers("task", "NER")[0] == (NER, 3)
    assert offers("effect", "word error rate") == [("WER", 3)]
    assert offers("operation", "our") == []
    assert offers("venue", "") == [("acl", 1), ("emnlp", 1)]
    assert offers("dataset", "wmt") == [("WMT14", 1)]
    assert offers("method", "KD") == [("Knowledge Distillation", 2)]
    assert offers("baseline", "transf") == [("Transformer", 1)]
    assert offers("collection", "r") == [("read", 1)]


def test_the_task_tree_counts_subtasks(graph):
    top = graph.tasks()[0]
    assert (top.name, top.papers, top.mechanisms) == (MT, 10, 11)
    assert [(child.name, child.papers) for child in top.children] == [("Unsupervised Machine Translation", 1)]
    assert graph.tasks("NMT") == (top,)
    assert graph.tasks("NMT", depth=1)[0].children == ()
    with pytest.raises(InputError, match="no task called"):
        graph.tasks("basket weaving")


def test_threads_share_a_searcher(graph):
    queries = [Query(question=each) for each in (BLEU, "reduce WER", "make NER faster")] * 10
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(graph.ask, queries))
    assert list(map(answer_json, answers)) == [answer_json(graph.ask(query)) for query in queries]
