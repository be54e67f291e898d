import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from queries.analysis.families import cluster, find_families
from queries.index.embedding import embed


def test_clusters_agree_with_scipy():
    vectors = np.random.default_rng(0).normal(size=(120, 5)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    labels = fcluster(linkage(vectors, "average", "cosine"), 1 - 0.45, "distance")
    assert sorted(cluster(vectors, 0.45)) == sorted(np.flatnonzero(labels == n).tolist() for n in set(labels))


def test_families_take_a_usual_name_or_their_shared_words():
    phrases = [
        "a distilled student",
        "sequence-level KD",
        "sparse rhyme tables",
        "Rhyme tables for verse",
        "ZED",
    ]
    assert find_families(phrases, embed(phrases), "") == [
        ("knowledge distillation", [0, 1]),
        ("rhyme tables", [2, 3]),
        ("ZED", [4]),
    ]


def test_what_was_asked_about_names_no_family():
    phrases = ["contrastive distillation", "distillation with a curriculum"]
    names = [name for name, _ in find_families(phrases, embed(phrases), "knowledge distillation")]
    assert names == ["contrastive learning", "curriculum learning"]
