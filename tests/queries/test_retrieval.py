"""Related papers, constraints, harms and comparisons, and the views of an answer."""

import inspect
import json
from dataclasses import fields, replace

import pytest

from kg.errors import InputError
from kg.records import Outcome
from kgctl.jobs.ask import Searcher, ask, claims
from kgctl.web.parameters.search import SearchRequest
from queries.options import OPTIONS, build_query
from queries.ranking.hits import result_sentence
from queries.records import Constraints, Filters, Intent, NoAnswer, OutcomeCounts, Query
from queries.views.as_json import AnswerJson, HitJson, answer_json
from tests.asking import MT, NER, paper
from tests.support import claim, fill_store, kgctl, prediction

FASTER = "make machine translation faster"
RESULT = "We find that sarcastic posts are rarely marked by emoji."


def speedup(name, method, amount, cost="", outcome=None):
    abstract = f"For machine translation, {method} improves decoding speed by {amount}{cost}."
    found = [claim(abstract, method, "decoding speed", trigger="improves", amount=amount)]
    if cost:
        direction = "negative" if outcome is Outcome.WORSE else "other"
        found.append(replace(claim(abstract, method, "BLEU", direction), stated_outcome=outcome))
    return prediction(name, abstract, *found, tasks=[MT], venues=("emnlp",))


def duel(name, method, rival):
    abstract = f"We find that {method} improves F1 over {rival}."
    return prediction(name, abstract, claim(abstract, method, "F1", baseline=rival), tasks=[NER])


@pytest.fixture(scope="module")
def graph_home(tmp_path_factory):
    return fill_store(
        tmp_path_factory.mktemp("graph"),
        speedup("kept", "knowledge distillation", "3x", " with no loss in BLEU", Outcome.PRESERVED),
        speedup("lost", "pruning", "5x", " but lowers BLEU", Outcome.WORSE),
        speedup("silent", "quantization", "1.4x"),
        paper("pruned", "pruning", "improves", "accuracy", NER),
        paper(
            "bare",
            "a noise filter",
            "improves",
            "performance",
            NER,
            "Robustness matters. We test robustness. ",
        ),
        duel("head", "LoRA", "prefix tuning"),
        duel("aside", "LoRA", "BERT"),
        duel("unlisted", "a span tagger", "the Zorbtag toolkit"),
        prediction(
            "claimless",
            f"Sarcasm is common on social media. We collect sarcastic posts. {RESULT} Our code is available.",
            title="<b>Sarcasm</b> on Social Media",
            url="javascript:alert(1)",
            year=2019,
        ),
    )


@pytest.fixture(scope="module")
def graph(graph_home):
    return Searcher(graph_home)


def ids(found):
    return [each.paper.id for each in found]


def test_a_paper_without_a_claim_is_related_with_its_result(graph):
    answer = graph.ask("how do people mark sarcasm in their posts?")
    assert (answer.hits, answer.reason) == ((), NoAnswer.NO_SUCH_CLAIM)
    assert [(each.paper.id, each.evidence) for each in answer.related] == [("claimless", RESULT)]
    assert answer_json(answer)["related"][0].keys() == {"paper", "evidence", "score"}


@pytest.mark.parametrize("strict", [{"year": 2021}, {"task": MT}, {"effect": "BLEU"}, {"has_amount": True}])
def test_what_the_caller_gives_binds_related_papers_too(graph, strict):
    assert "claimless" not in ids(graph.ask(build_query("sarcasm on social media", **strict)).related)


@pytest.mark.parametrize(
    "question", ["asdf qwerty", "best recipe for chocolate cake", "who won the world cup"]
)
def test_nonsense_gets_nothing(graph, question):
    answer = graph.ask(question)
    assert (answer.hits, answer.related, answer.reason) == ((), (), NoAnswer.NOT_UNDERSTOOD)


@pytest.mark.parametrize(("hits", "related"), [(0, 10), (3, 7), (12, 5)])
def test_related_papers_take_five_places_or_those_that_hits_leave(home, hits, related):
    text = "We study sarcasm in tweets. "
    with_claims = (paper(f"h{n}", "mixing", "improves", "F1", NER, text) for n in range(hits))
    without = (prediction(f"r{n}", text * 2, title="Sarcasm in Tweets") for n in range(12))
    answer = Searcher(fill_store(home, *with_claims, *without)).ask("sarcasm in tweets")
    assert len(answer.related) >= related and len(answer.related) <= max(5, 10 - len(answer.hits))
    assert not set(ids(answer.hits)) & set(ids(answer.related))


def test_the_result_sentence_is_not_the_background_or_the_link():
    result = "Experiments show a gain of 2.1 points."
    abstract = (
        f"Previous work shows that parsing is hard. We propose Zed. {result} We release code on GitHub."
    )
    assert result_sentence(abstract, "gain in parsing") == result


def test_bare_performance_counts_for_what_its_abstract_is_about(graph):
    assert ids(graph.ask("improve robustness").hits) == ["bare"]


@pytest.mark.parametrize("query", [f"{FASTER} without losing BLEU", build_query(FASTER, keep="BLEU")])
def test_each_gain_stands_beside_its_cost(graph, query):
    verdicts = [(hit.paper.id, hit.costs[0].metric, hit.costs[0].verdict) for hit in graph.ask(query).hits]
    assert verdicts == [("kept", "BLEU", "kept"), ("silent", "BLEU", "not_stated"), ("lost", "BLEU", "lost")]


def test_a_metric_in_the_evidence_is_not_called_unstated(home):
    abstract = "For machine translation, pruning improves decoding speed with < 1% accuracy drop."
    unread = prediction("unread", abstract, claim(abstract, "pruning", "decoding speed"), tasks=[MT])
    fill_store(home, unread, speedup("silent", "quantization", "2x"))
    hits = ask(f"{FASTER} without losing accuracy", home=home).hits
    verdicts = {hit.paper.id: [cost.verdict for cost in hit.costs] for hit in hits}
    assert verdicts == {"unread": ["mentioned"], "silent": ["not_stated"]}


def test_papers_left_out_for_their_unit_are_counted(home):
    def gain(name, amount):
        abstract = f"For machine translation, {name} improves accuracy by {amount}."
        found = claim(abstract, name, "accuracy", trigger="improves", amount=amount)
        return prediction(name, abstract, found, tasks=[MT])

    gains = {"pruning": "4 points", "dropout": "5%", "reranking": "3.5%", "voting": "1%"}
    searcher = Searcher(fill_store(home, *(gain(*each) for each in gains.items())))
    answer = searcher.ask("improve MT accuracy by at least 3 points")
    assert ids(answer.hits) == ["pruning"]
    assert (
        "Left out for their unit: 2 papers with a change of 3% or more, which need not be 3 points. "
        "Ask for “at least 3%” to see such papers."
    ) in answer.notes
    assert set(ids(searcher.ask("improve MT accuracy by at least 3%").hits)) == {"dropout", "reranking"}


def test_a_conceded_metric_puts_its_losses_first(graph):
    answer = graph.ask(f"{FASTER} with worse BLEU")
    assert ids(answer.hits)[0] == "lost" and "Papers that report worse BLEU come first." in answer.notes
    assert "No matching paper reports worse fluency." in graph.ask(f"{FASTER} with worse fluency").notes


def test_a_hit_beyond_the_limit_is_not_called_related(graph):
    for question in (f"{FASTER} with worse BLEU", f"{FASTER} without losing BLEU"):
        assert not {"kept", "lost", "silent"} & set(ids(graph.ask(question, limit=1).related))


def test_an_answer_names_every_effect_that_it_searched_for(graph):
    assert "Also searched for the effect: model size." in graph.ask(f"{FASTER} and smaller").notes


def test_papers_on_the_named_language_come_first_by_any_of_its_names(home):
    def on(language):
        return paper(language, "a gazetteer", "improves", "F1", NER, f"We study NER for {language}. ")

    answer = ask("improve NER for Bengali", home=fill_store(home, *map(on, ("Hindi", "Bangla", "Tamil"))))
    assert ids(answer.hits)[0] == "Bangla" and "Only 1 of these papers mentions Bengali." in answer.notes


def test_a_paper_that_lacks_the_setting_in_every_wording_scores_less(home, monkeypatch):
    leads = {"news": "We study NER for short posts. ", "forum": "We study NER for books and Twitter. "}
    papers = [paper(name, "a gazetteer", "improves", "F1", NER, lead) for name, lead in leads.items()]
    papers += [paper(f"mt{n}", "pruning", "improves", "BLEU", MT, "We translate tweets. ") for n in range(9)]
    searcher = Searcher(fill_store(home, *papers))

    def scores():
        return {hit.paper.id: hit.score for hit in searcher.ask("NER for tweets").hits}

    scaled = scores()
    monkeypatch.setattr("queries.matching.candidates._WITHOUT_THE_SETTING", 1)
    unscaled = scores()
    assert list(scaled) == ["forum", "news"]
    assert scaled["forum"] == unscaled["forum"] and scaled["news"] < unscaled["news"]


def test_a_short_typo_is_mended_by_its_neighbour(home):
    papers = (prediction(f"p{n}", "We study lattice scoring.", title="Lattice Scoring") for n in range(3))
    searcher = Searcher(fill_store(home, *papers))
    assert "Read “scorng” as “scoring”." in searcher.ask("lattice scorng").notes
    assert "Read “scorng” as “scoring”." not in searcher.ask("study scorng").notes


def test_a_year_that_the_graph_lacks_is_named(graph):
    assert "No paper in the graph has the year 1999." in graph.ask(f"{FASTER} in 1999").notes[-1]


@pytest.mark.parametrize(
    ("words", "options", "expected"),
    [
        ("without distillation", {"without": ["KD"]}, {"lost", "silent"}),
        ("by at least 2x", {"at_least": "2x"}, {"kept", "lost"}),
        ("with pruning", {"method": "pruning"}, {"lost"}),
    ],
)
def test_a_question_and_an_option_constrain_alike(graph, words, options, expected):
    for query in (f"{FASTER} {words}", build_query(FASTER, **options)):
        assert set(ids(graph.ask(query).hits)) == expected
    assert not graph.ask(build_query(FASTER, **options)).related


def test_a_method_brings_its_kinds_and_an_unlisted_baseline_matches_by_words(graph):
    assert set(ids(graph.ask(build_query(method="PEFT")).hits)) == {"head", "aside"}
    assert ids(graph.ask(build_query(baseline="zorbtag")).hits) == ["unlisted"]
    assert ids(graph.ask(build_query(metric="bleu", method="pruning")).hits) == ["lost"]


def test_harms_come_first_under_their_counts(graph):
    answer = graph.ask("does pruning ever hurt?")
    assert [(hit.paper.id, hit.mechanism.outcome) for hit in answer.hits] == [
        ("lost", "worse"),
        ("pruned", "better"),
    ]
    assert (answer.intent, answer.outcomes) == (Intent.HARMS, OutcomeCounts(better=2, worse=1))
    assert any("under-report" in note for note in answer.notes)


def test_an_answer_with_no_harm_says_so(graph):
    assert graph.ask("does LoRA ever hurt?").notes[0] == "No matching claim reports a worse result."


def test_without_training_leaves_out_its_kinds_but_not_what_does_without(home):
    methods = {
        "tuned": "LoRA",
        "taught": "distillation",
        "named": "rhyme training",
        "free": "training-free search",
    }
    fill_store(home, *(paper(name, method, "improves", "BLEU", MT) for name, method in methods.items()))
    assert ids(ask("improve BLEU", without="training", home=home).hits) == ["free"]


def test_comparisons(graph):
    assert ids(graph.ask("what beats BERT").hits) == ["aside"]
    for question in ("LoRA vs prefix tuning", "prefix tuning vs LoRA"):
        answer = graph.ask(question)
        assert (answer.intent, len(answer.sides), ids(answer.hits)) == (Intent.COMPARE, 2, ["head", "aside"])


def test_an_unknown_venue_names_a_near_one(graph):
    answer = graph.ask(build_query(FASTER, venue="emnpl"))
    assert answer.reason is NoAnswer.FILTERED_OUT and "Did you mean emnlp?" in answer.notes[-1]


def test_notes_name_no_command_or_path(graph, home):
    for answer in (ask(FASTER, home=home), graph.ask(Query(task="basket weaving"))):
        assert answer.notes and not any("kgctl" in note or str(home) in note for note in answer.notes)


def test_bad_options_are_named():
    with pytest.raises(InputError, match="Can't read the amount 'lots'"):
        ask(FASTER, at_least="lots")
    with pytest.raises(TypeError, match="'yaer'"):
        ask(FASTER, yaer=2021)


def test_every_face_has_every_option():
    assert {each.name for kind in (Filters, Constraints) for each in fields(kind)} <= OPTIONS.keys()
    assert OPTIONS.keys() <= inspect.signature(ask).parameters.keys() & SearchRequest.model_fields.keys()
    assert SearchRequest(keep=["BLEU", " "], without=[""]).query().constraints == Constraints(keep=("BLEU",))


def test_the_terminal_shows_costs_counts_and_related_papers(graph_home):
    def text(*arguments):
        return " ".join(kgctl(*arguments, "--home", graph_home).stdout.split())

    assert "BLEU: lost (worsens BLEU)" in text("ask", FASTER, "--keep", "BLEU", "--at-least", "4x")
    assert "better: 2 · preserved: 0 · worse: 1" in text("ask", "does pruning ever hurt?")
    assert "Related papers (no fitting claim) - <b>Sarcasm" in text("ask", "sarcasm on social media")
    assert json.loads(text("export", "--baseline", "BERT"))["id"] == "aside"


def test_the_json_is_what_its_types_describe(graph):
    described = answer_json(graph.ask(FASTER))
    assert described.keys() == AnswerJson.__annotations__.keys()
    assert described["hits"][0].keys() == HitJson.__annotations__.keys()


def test_an_answer_in_a_notebook(graph, graph_home):
    answer = replace(graph.ask(FASTER, limit=2), related=graph.ask("sarcasm on social media").related[:1])
    assert repr(answer) == f"<Answer to {FASTER!r}: 2 of 3 papers, 1 related>"
    page = answer._repr_html_()
    assert "&lt;b&gt;Sarcasm" in page and "javascript:" not in page and answer.hits[0].evidence in page
    first, _, related = answer.to_records()
    assert list(first) == list(related) and (first["kind"], related["kind"]) == ("hit", "related")

    rows = list(claims(home=graph_home))
    (row,) = (each for each in rows if each["claim_id"] == first["claim_id"])
    assert len(rows) == 10 and row.items() <= first.items() and row["amount_unit"] == "times"
    assert type(row["amount_kind"]) is str


def test_a_notebook_shows_the_reading_the_counts_and_what_to_try(graph):
    page = " ".join(graph.ask("does pruning ever hurt?")._repr_html_().split())
    assert "Conditions: operation: pruning." in page and "better 2, preserved 0, worse 1" in page
    assert "Try asking: " in graph.ask("asdf qwerty")._repr_html_()
