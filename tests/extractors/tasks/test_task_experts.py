import numpy as np
import pytest
from scipy import sparse

from extractors.tasks.candidates import find_candidates
from extractors.tasks.encoder import unit
from extractors.tasks.examples import Source, TaskExample
from extractors.tasks.experts import fit_experts
from extractors.tasks.terms import fit_ridge
from kg.hierarchy import Hierarchy, Task
from kg.records import Paper


def ridge(vectors, labels):
    return np.linalg.solve(vectors.T @ vectors + np.eye(vectors.shape[1]), vectors.T @ labels)


@pytest.fixture
def problem():
    rng = np.random.default_rng(0)
    return unit(rng.random((30, 12), np.float32)), (rng.random((30, 300)) < 0.2).astype(np.float32)


def test_left_out_scores_equal_those_of_a_fit_without_the_paper(problem):
    vectors, labels = problem
    weights, left_out = fit_ridge(sparse.csr_array(vectors), sparse.csr_array(labels), most=10_000)
    assert weights.toarray() == pytest.approx(ridge(vectors, labels).T, abs=1e-4)
    assert left_out[0] == pytest.approx(vectors[0] @ ridge(vectors[1:], labels[1:]), abs=1e-4)


def test_pruning_keeps_the_strongest_weights(problem):
    vectors, labels = problem
    vectors /= np.linalg.norm(vectors, axis=0)
    weights, _ = fit_ridge(sparse.csr_array(vectors), sparse.csr_array(labels), most=50)
    assert np.sort(abs(weights.data)) == pytest.approx(
        np.sort(abs(ridge(vectors, labels)), None)[-50:], abs=1e-4
    )


def test_a_training_papers_own_label_does_not_vouch_for_it():
    hierarchy = Hierarchy([Task("Otter Counting"), Task("Seal Counting"), Task("Eel Counting")])
    rng = np.random.default_rng(0)
    embeddings, names = unit(rng.normal(size=(9, 2, 8))), unit(rng.normal(size=(3, 8)))

    def features(own_task):
        examples = [
            TaskExample(Paper(id=str(n), abstract=f"Otter counting by boat {n % 3}."), (task,), Source.NLP)
            for n, task in enumerate([own_task, *hierarchy.names[:2] * 4])
        ]
        experts, own = fit_experts(examples, embeddings, hierarchy, names)
        candidates, _ = find_candidates(experts, [examples[0].paper], embeddings[:1], own[[0]])
        return candidates.features[0, np.argsort(candidates.tasks[0])]

    assert features("Otter Counting") == pytest.approx(features("Eel Counting"), abs=5e-3)
