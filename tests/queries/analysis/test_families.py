import numpy as np
import pytest

from kgctl.jobs.analysis import run_survey
from kgctl.jobs.ask import Searcher
from queries.analysis.families import cluster, group_operations
from queries.index.embedding import embed
from queries.records import Query
from tests.support import fill_store
from tests.surveying import FASTER, paper


def grouped(phrases, subject):
    vectors = embed(phrases)
    return group_operations(phrases, [None] * len(phrases), subject, lambda rows: vectors[rows])


def test_clusters_stop_merging_below_the_floor():
    angles = np.radians([0, 100, 10, 105, 20, 230])
    vectors = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    assert cluster(vectors, 0.45) == [[0, 2, 4], [1, 3], [5]]
    assert [cluster(vectors[:count]) for count in (0, 1)] == [[], [[0]]]


def test_every_row_is_in_one_group_however_few_are_clustered():
    phrases = ["rhyme tables", "ZED", "sparse rhyme tables", "a metre checker", "a stanza cache"]
    found = group_operations(
        phrases,
        [None, "Parameter-Efficient Tuning", None, None, None],
        "",
        lambda rows: embed(phrases)[rows],
        2,
    )
    assert found == [("rhyme tables", [0, 2]), ("Parameter-Efficient Tuning", [1]), ("other methods", [3, 4])]


def test_uncatalogued_families_take_their_shared_words():
    phrases = ["sparse rhyme tables", "Rhyme tables for verse", "ZED"]
    assert grouped(phrases, "") == [("rhyme tables", [0, 1]), ("ZED", [2])]


@pytest.mark.parametrize(
    ("query", "sizes"),
    [
        (Query(effect="latency"), {"Knowledge Distillation": 4, "Quantization": 1}),
        (Query(operation="knowledge distillation"), {"Contrastive Learning": 1, "Curriculum Learning": 1}),
    ],
)
def test_an_answer_and_a_survey_have_the_same_families(home, query, sizes):
    operations = [
        "A distilled student",
        "Sequence-level KD",
        "Contrastive distillation",
        "Distillation with a curriculum",
        "Multi-task learning with quantization",
    ]
    searcher = Searcher(
        fill_store(home, *(paper(f"p{n}", each, FASTER) for n, each in enumerate(operations)))
    )
    for result in (searcher.ask(query, group=True), run_survey(searcher, query)):
        assert sizes.items() <= {each.name: each.papers for each in result.families}.items()
