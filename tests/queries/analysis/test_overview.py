import pytest

from kg.hierarchy import load_hierarchy
from kg.records import Paper
from kg.store.overview import YearShare
from kg.store.papers import save_papers
from kgctl.jobs.ask import Searcher
from kgctl.jobs.home import open_store
from queries.analysis.neighbourhood import around_metric, around_task
from queries.analysis.operation_map import map_operations
from queries.analysis.overview import read_overview
from tests.support import fill_store, prediction

MT = "Machine Translation"


def improving(paper_id, operation, effect, task, **fields):
    return prediction(
        paper_id, f"So {operation} improves {effect}.", (operation, effect), tasks=[task], **fields
    )


@pytest.fixture
def graph(home):
    """The store, with a search of it."""
    subtask = load_hierarchy().children(MT)[0]
    twice = "Mixup improves BLEU, dropout improves BLEU scores, and Mixup reduces latency."
    claims = [("Mixup", "BLEU"), ("dropout", "BLEU scores"), ("Mixup", "latency", "negative")]
    fill_store(
        home,
        prediction("twice", twice, *claims, tasks=[MT, subtask]),
        improving("sub", "mixup", "BLEU", subtask, year=2020),
        improving("vague", "our model", "BLEU", MT),
        improving("undated", "beam search", "BLEU", "Text Summarization", year=None),
        prediction("survey", "We survey."),
    )
    with open_store(home) as opened:
        save_papers(opened, [Paper(id="unread", abstract="Not read yet.", year=2021)])
    with Searcher(home).searching() as held:
        yield held


def test_the_overview_counts_distinct_papers_and_leaves_out_unread_ones(graph):
    overview = read_overview(*graph)
    assert overview.years == (YearShare(2020, 1, 1), YearShare(2021, 3, 2), YearShare(None, 1, 1))
    assert [(each.name, each.papers, each.mechanisms) for each in overview.effects] == [
        ("BLEU", 3, 4),  # no search finds the claim about "our model"
        ("latency", 1, 1),
    ]
    assert (overview.total.positive, overview.total.negative, overview.total.better) == (5, 1, 6)


def test_a_tasks_graph_includes_subtasks_once_and_no_pronouns(graph):
    bleu, latency = around_task(*graph, "machine translation").branches
    assert (bleu.tally.papers, bleu.tally.mechanisms, latency.tally.mechanisms) == (2, 3, 1)
    assert [(leaf.name.lower(), leaf.papers) for leaf in bleu.operations] == [("mixup", 2), ("dropout", 1)]


def test_a_metrics_graph_keeps_each_operation_with_its_own_task(graph):
    bleu = around_metric(*graph, "bleu")
    operations = {branch.tally.name: [leaf.name for leaf in branch.operations] for branch in bleu.branches}
    assert bleu.name == "BLEU"
    assert operations["Text Summarization"] == ["beam search"]
    assert "beam search" not in operations[MT]


def test_a_branch_gathers_wordings_into_families_and_counts_each_outcome(home):
    operations = ["LoRA", "adapters", "prefix tuning", "a quibbler", "pruning", *["BERT"] * 5]
    harm = prediction("harm", "QLoRA reduces BLEU.", ("QLoRA", "BLEU", "negative"), tasks=[MT])
    fill_store(home, harm, *(improving(f"p{n}", each, "BLEU", MT) for n, each in enumerate(operations)))
    with Searcher(home).searching() as graph:
        (bleu,) = around_task(*graph, MT, ["BLEU"]).branches
    assert [(leaf.name, leaf.papers, leaf.papers_by_outcome) for leaf in bleu.methods] == [
        ("Parameter-Efficient Tuning", 4, {"better": 3, "worse": 1}),
        ("Pretrained Encoders", 5, {"better": 5}),  # larger, but general-purpose
    ]
    assert {leaf.name for leaf in bleu.further_operations} == {"a quibbler", "pruning"}
    assert (bleu.operations[0].name, len(bleu.operations)) == ("BERT", 7)


def test_the_map_gathers_a_familys_kinds_and_counts_papers(home):
    operations = ["LoRA", "adapters", "LoRA", "magnitude pruning", "a quibbler"]
    fill_store(home, *(improving(f"p{n}", each, "BLEU", MT) for n, each in enumerate(operations)))
    with Searcher(home).searching() as (_, search):
        found = map_operations(search.table)
    assert found.sampled == 4
    assert [(each.name, each.papers, each.operations) for each in found.clusters] == [
        ("Parameter-Efficient Tuning", 3, ("LoRA", "LoRA", "adapters")),
        ("Pruning", 1, ("magnitude pruning",)),
    ]
    assert {each.x for each in found.clusters} == {0, 1}
