"""Each paper's likeliest tasks, with the evidence for them. Training and inference share it."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from extractors.tasks.encoder import Floats
from extractors.tasks.experts import SOURCES, Experts, OwnShare
from extractors.tasks.mentions import TaskNameMatch
from kg.records import Paper

Signals = dict[str, NDArray[Any]]  # named "group/signal"; papers by tasks, or by candidates

RELATIONS = ("ancestor", "descendant", "labelled together", "like name", "any")
TYPICAL = slice(-3, None)  # the features that measure a paper's similarity to the training set
_CANDIDATES = 24
_OPENING_WORDS = 30
# Fixed weights, used only to shortlist candidates for the scorer.
_ROUGH_WEIGHTS = {
    "terms/all": 1.5,
    "terms/leaderboards": 0.7,
    "terms/read": 0.7,
    "embedding/ridge": 0.7,
    "embedding/centroid": 0.25,
    "name/text": 0.25,
    "name/title": 0.1,
    "mentions/title": 0.3,
    "mentions/any": 0.2,
}
_MENTIONS = ("title", "title, nested", "abstract", "abstract, nested", "opening", "any", "words")


@dataclass(frozen=True)
class TaskCandidates:
    tasks: NDArray[np.int64]  # papers by candidates
    features: Floats  # papers by candidates by features
    relations: Floats  # papers by relations by candidates by candidates

    def __getitem__(self, rows: Any) -> "TaskCandidates":
        return TaskCandidates(self.tasks[rows], self.features[rows], self.relations[rows])

    @classmethod
    def joined(cls, parts: Sequence["TaskCandidates"]) -> "TaskCandidates":
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))


def _mention_signals(
    experts: Experts, found: Sequence[tuple[list[TaskNameMatch], list[TaskNameMatch]]]
) -> Signals:
    table = {name: np.zeros((len(found), len(experts.index)), np.float32) for name in _MENTIONS}
    for row, places in enumerate(found):
        for place, mentions in zip(("title", "abstract"), places, strict=True):
            for mention in mentions:
                cell = row, experts.index[mention.task]
                table[f"{place}, nested" if mention.nested else place][cell] += 1
                table["opening"][cell] += place == "abstract" and mention.start < _OPENING_WORDS
                table["any"][cell] = 1
                table["words"][cell] = max(table["words"][cell], mention.end - mention.start)
    return {f"mentions/{name}": np.log2(1 + np.minimum(counts, 8)) for name, counts in table.items()}


def _embedding_signals(experts: Experts, embeddings: Floats, own: Floats | None) -> tuple[Signals, Floats]:
    """The signals, and each paper's squared Mahalanobis distance from the training papers."""
    # In float64, so that rounding doesn't depend on the batch size.
    text, title = embeddings.astype(np.float64).swapaxes(0, 1)
    centred = text - experts.mean_paper
    whitened = centred @ experts.whitening
    ridge, products = whitened @ experts.paper_sums.T, centred @ experts.paper_sums.T
    square = np.square(centred).sum(1, keepdims=True)
    sum_squares = np.square(experts.paper_sums).sum(1)
    leverage = (whitened * centred).sum(1, keepdims=True)
    if own is not None:
        ridge = (ridge - leverage * own) / (1 - leverage)
        sum_squares = sum_squares - own * (2 * products - square)
        products = products - own * square
        leverage = leverage / (1 - leverage)
    return {
        "embedding/ridge": ridge,
        "embedding/centroid": products / np.sqrt(np.maximum(sum_squares * square, 1e-3)),
        "name/text": text @ experts.name_vectors.T,
        "name/title": title @ experts.name_vectors.T,
    }, leverage


def _relations(experts: Experts, tasks: NDArray[np.int64], own: Floats) -> Floats:
    """Pairwise features of one paper's candidates: a matrix for each of RELATIONS."""
    names = [experts.hierarchy.names[task] for task in tasks]
    above = np.array(
        [[other in ancestors for other in names] for ancestors in map(experts.hierarchy.ancestors, names)]
    )
    together = experts.together[tasks][:, tasks].toarray() - np.outer(own, own)
    likeness = np.maximum(experts.name_vectors[tasks] @ experts.name_vectors[tasks].T, 0) ** 3
    table = np.stack([above, above.T, together / (together.diagonal() + 2), likeness, np.ones_like(above)])
    return np.asarray(table * (1 - np.eye(len(tasks))), np.float32)


def find_candidates(
    experts: Experts, papers: Sequence[Paper], embeddings: Floats, own: OwnShare | None = None
) -> tuple[TaskCandidates, list[str]]:
    """The candidates and their features' names. For training papers, `own` makes them leave-one-out."""
    labels = None if own is None else own.labels.toarray()
    if own is None:
        vectors = experts.vocabulary.vectors(papers)
        scores = {name: (weights @ vectors.T).T.toarray() for name, weights in experts.term_weights.items()}
    else:
        scores = {name: each.astype(np.float32) for name, each in own.term_scores.items()}
    embedded, distances = _embedding_signals(experts, embeddings, labels)
    graded = {f"terms/{name}": each for name, each in scores.items()} | embedded
    signals = graded | _mention_signals(experts, [experts.mentions(paper) for paper in papers])

    rough = sum(weight * signals[name] for name, weight in _ROUGH_WEIGHTS.items())
    tasks = np.argsort(-rough, axis=1, kind="stable")[:, :_CANDIDATES]
    features = {name: np.take_along_axis(each, tasks, 1) for name, each in signals.items()}
    for name, each in graded.items():
        features[f"{name}, behind the best"] = each.max(1, keepdims=True) - features[name]
        if name.startswith(("terms/", "embedding/ridge")):
            features[f"{name}, root"] = np.sqrt(np.maximum(features[name], 0.01))

    has = np.zeros(tasks.shape, np.float32) if labels is None else np.take_along_axis(labels, tasks, 1)
    for row, source in enumerate(SOURCES):
        own_count = 0 if own is None else has * own.sources[:, row, None]
        features[f"priors/{source.name.lower()}"] = np.log1p(experts.counts[row, tasks] - own_count)
    own_mention = features["mentions/any"] * (own is not None)
    named = np.maximum(experts.named[tasks, 0] - own_mention, 0)
    named_right = np.maximum(experts.named[tasks, 1] - own_mention * has, 0)
    features["priors/named"] = np.log1p(named)
    features["priors/right when named"] = (named_right + 0.6) / (named + 2)
    features["mentions/reliability"] = features["priors/right when named"] * features["mentions/any"]
    features["paper/has title"] = np.broadcast_to([[bool(paper.title)] for paper in papers], tasks.shape)
    for name, each in (
        ("terms", np.log(np.maximum(features["terms/all"].max(1, keepdims=True), 0.02))),
        ("name", features["name/text"].max(1, keepdims=True)),
        ("embedding", -np.log(np.maximum(distances, 1e-6))),
    ):
        features[f"{name}/typical"] = np.broadcast_to(each, tasks.shape)

    relations = np.stack([_relations(experts, *pair) for pair in zip(tasks, has, strict=True)])
    return TaskCandidates(tasks, np.stack(list(features.values()), -1).astype(np.float32), relations), list(
        features
    )
