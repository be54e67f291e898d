import numpy as np

from kg.entities import methods_in
from queries.analysis.families import cluster, group_operations
from queries.index.embedding import embed


def grouped(phrases, subject):
    vectors = embed(phrases)
    return group_operations(phrases, list(map(methods_in, phrases)), subject, lambda rows: vectors[rows])


def test_clusters_stop_merging_below_the_floor():
    angles = np.radians([0, 100, 10, 105, 20, 230])
    vectors = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    assert cluster(vectors, 0.45) == [[0, 2, 4], [1, 3], [5]]
    assert [cluster(vectors[:count]) for count in (0, 1)] == [[], [[0]]]


def test_every_row_is_in_one_group_however_few_are_clustered():
    phrases = ["rhyme tables", "ZED", "sparse rhyme tables", "a metre checker", "a stanza cache"]
    found = group_operations(phrases, [(), ("LoRA",), (), (), ()], "", lambda rows: embed(phrases)[rows], 2)
    assert found == [("rhyme tables", [0, 2]), ("Parameter-Efficient Tuning", [1]), ("other methods", [3, 4])]


def test_families_take_a_usual_name_or_their_shared_words():
    phrases = [
        "a distilled student",
        "sequence-level KD",
        "sparse rhyme tables",
        "Rhyme tables for verse",
        "ZED",
    ]
    assert grouped(phrases, "") == [
        ("Knowledge Distillation", [0, 1]),
        ("rhyme tables", [2, 3]),
        ("ZED", [4]),
    ]


def test_what_was_asked_about_names_no_family():
    phrases = ["contrastive distillation", "distillation with a curriculum"]
    names = [name for name, _ in grouped(phrases, "knowledge distillation")]
    assert names == ["Contrastive Learning", "Curriculum Learning"]
