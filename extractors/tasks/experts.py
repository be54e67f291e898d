"""The base models of the stacked classifier: ridge regressions and label counts that feed the scorer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from extractors.tasks.encoder import Floats
from extractors.tasks.examples import Source, TaskExample
from extractors.tasks.mentions import MentionFinder, TaskNameMatch
from extractors.tasks.terms import TermVocabulary, fit_ridge
from kg.hierarchy import Hierarchy
from kg.records import Paper

SOURCES = tuple(Source)
# Leaderboards and label files follow different conventions, so each also has its own TF-IDF model.
# Each entry gives a model's sources, and the number of weights that it is pruned to.
TERM_MODELS = {
    "all": (SOURCES, 1_000_000),
    "leaderboards": ((Source.NLP,), 250_000),
    "read": ((Source.READ,), 250_000),
}
_EMBEDDING_RIDGE = 1.0


@dataclass(frozen=True)
class Experts:
    """Arrays have a row, or for `counts` a column, for each task of the hierarchy."""

    hierarchy: Hierarchy
    vocabulary: TermVocabulary
    term_weights: Mapping[str, sparse.csr_array]
    name_vectors: Floats
    paper_sums: Floats  # the summed embeddings of a task's papers, less the mean of all papers
    mean_paper: Floats
    whitening: Floats  # turns those sums into the weights of a ridge regression
    counts: Floats  # a row for each source
    named: Floats  # how many papers name the task, and how many of those have it
    together: sparse.csr_array  # how many papers have both tasks

    @cached_property
    def index(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self.hierarchy.names)}

    @cached_property
    def finder(self) -> MentionFinder:
        return MentionFinder.of(self.hierarchy)

    def mentions(self, paper: Paper) -> tuple[list[TaskNameMatch], list[TaskNameMatch]]:
        return self.finder.find(paper.title), self.finder.find(paper.abstract)


@dataclass(frozen=True)
class OwnShare:
    """Each training paper's contribution to the experts, which is subtracted for leave-one-out features."""

    labels: sparse.csr_array
    sources: Floats
    term_scores: Mapping[str, Floats]

    def __getitem__(self, rows: Sequence[int]) -> "OwnShare":
        scores = {name: each[rows] for name, each in self.term_scores.items()}
        return OwnShare(self.labels[rows], self.sources[rows], scores)


def _indicators(rows: Sequence[Sequence[int]], width: int) -> sparse.csr_array:
    starts = np.cumsum([0, *map(len, rows)])
    columns = np.array([column for row in rows for column in row], np.int32)
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), shape=(len(rows), width))


def fit_experts(
    examples: Sequence[TaskExample], embeddings: Floats, hierarchy: Hierarchy, name_vectors: Floats
) -> tuple[Experts, OwnShare]:
    index = {name: number for number, name in enumerate(hierarchy.names)}
    labels = _indicators([[index[task] for task in each.tasks] for each in examples], len(index))
    sources = np.array([[each.source is source for source in SOURCES] for each in examples], np.float32)
    papers = [each.paper for each in examples]

    vocabulary = TermVocabulary.fit(papers)
    vectors = vocabulary.vectors(papers)
    term_weights, term_scores = {}, {}
    for name, (chosen, most) in TERM_MODELS.items():
        rows = np.flatnonzero([each.source in chosen for each in examples])
        term_weights[name], left_out = fit_ridge(vectors[rows], labels[rows], most)
        term_scores[name] = (vectors @ term_weights[name].T).toarray().astype(np.float16)
        term_scores[name][rows] = left_out

    # Labels taken from titles would make every name look reliable.
    judged = np.flatnonzero([each.source is not Source.DISTANT for each in examples])
    finder = MentionFinder.of(hierarchy)
    found = ((*finder.find(papers[row].title), *finder.find(papers[row].abstract)) for row in judged)
    named = _indicators([sorted({index[each.task] for each in mentions}) for mentions in found], len(index))

    mean = embeddings[:, 0].mean(0)
    centred = embeddings[:, 0] - mean
    experts = Experts(
        hierarchy=hierarchy,
        vocabulary=vocabulary,
        term_weights=term_weights,
        name_vectors=name_vectors,
        paper_sums=labels.T @ centred,
        mean_paper=mean,
        whitening=np.linalg.inv(centred.T @ centred + _EMBEDDING_RIDGE * np.eye(len(mean))).astype(
            np.float32
        ),
        counts=(labels.T @ sources).T,
        named=np.stack([named.sum(0), (named * labels[judged]).sum(0)], axis=1),
        together=(labels[judged].T @ labels[judged]).tocsr(),
    )
    return experts, OwnShare(labels, sources, term_scores)
