"""A seeded store of invented papers, of any size, for the other benchmarks.

    python -m benchmarks.synthetic DIR --mechanisms 200000

As in real abstracts, a few metrics and tasks take most claims, and most operations occur once.
"""

import argparse
import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ingest.anthology import open_archive, read_anthology
from kg.hierarchy import load_hierarchy
from kg.records import Claim, Direction, Paper, Prediction, Span, TaskScore
from kg.store.extractions import save_predictions
from kg.store.papers import save_papers
from kg.vectors import WIDTH, pack_vector
from kgctl.jobs.home import open_store
from queries.index.embedding import embed_query


def _words(text: str) -> list[str]:
    return [word.strip() for word in text.split(",")]


# Each list is ordered from most to least frequent.
TASKS = _words("""Machine Translation, Question Answering, Language Modelling, Text Classification,
    Named Entity Recognition, Sentiment Analysis, Text Summarization, Text Generation, Relation Extraction,
    Speech Recognition, Natural Language Inference, Dialogue Generation, Information Retrieval,
    Semantic Parsing, Dependency Parsing, Image Classification, Visual Question Answering, Entity Linking""")
_GAINS = _words("""performance, accuracy, F1 score, BLEU, quality, robustness, generalization, ROUGE-L,
    efficiency, recall, precision, diversity, interpretability, fluency, exact match, MRR, coherence,
    faithfulness, inference speed, METEOR, AUC, Spearman correlation, coverage, throughput""")
_COSTS = _words("""error rate, training time, WER, latency, perplexity, model size, memory usage, gender bias,
    computational cost, annotation cost, hallucinations, toxicity""")
_QUALIFIERS = _words("""zero-shot, out-of-domain, cross-lingual, few-shot, sentence-level, document-level,
    long-tail, low-resource, downstream, token-level, worst-case, in-domain""")
_ASPECTS = _words("""retrieval, alignment, ranking, tagging, decoding, transfer, parsing, grounding, planning,
    labelling, segmentation, reasoning, matching, clustering, linking, editing""")
_STYLES = _words("""contrastive, adversarial, multi-task, hierarchical, sparse, curriculum, graph-based,
    self-supervised, multilingual, retrieval-augmented, dynamic, latent, iterative, syntax-aware, Bayesian,
    lightweight, prompt-based, recurrent, gated, non-autoregressive""")
_METHODS = _words("""pre-training, data augmentation, fine-tuning, attention, distillation, decoding,
    back-translation, regularization, pruning, adapters, reranking, sampling, self-training, quantization,
    meta-learning, dropout, ensembling, tokenization, label smoothing, beam search""")
_BASELINES = _words("strong baselines, BERT, the Transformer, previous work, RoBERTa, an LSTM, T5")
_DATASETS = _words("GLUE, SQuAD, WMT14, CoNLL-2003, LibriSpeech, MultiWOZ, XSum, MS MARCO, ImageNet")
_VENUES = _words("acl, emnlp, naacl, lrec, coling, eacl, tacl")
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_BACKGROUND = (
    "Current systems depend on large labelled corpora, which few domains and languages have. "
    "We examine where they fail and trace most failures to the way their training data is gathered. "
    "Our analysis covers several model families, and we release the code and the outputs of every run."
)
_BATCH = 2000


class _Zipf:
    """Draws the item of rank r in proportion to 1 / r."""

    def __init__(self, items: Sequence[str], rng: random.Random) -> None:
        self._items, self._rng = items, rng
        self._totals = list(itertools.accumulate(1 / rank for rank in range(1, len(items) + 1)))

    def __call__(self) -> str:
        return self._rng.choices(self._items, cum_weights=self._totals)[0]


class _Abstract:
    def __init__(self) -> None:
        self.text = ""

    def add(self, lead: str, words: str) -> Span:
        self.text += lead + words
        return Span(words, len(self.text) - len(words), len(self.text))


class _Author:
    def __init__(self, seed: int) -> None:
        self._rng = rng = random.Random(seed)
        self._noise = np.random.default_rng(seed)
        hierarchy = load_hierarchy()
        common = [name for name in map(hierarchy.resolve, TASKS) if name]
        rare = sorted(set(hierarchy.names) - set(common))
        rng.shuffle(rare)
        self._task = _Zipf(common + rare[:800], rng)
        self._gain, self._cost, self._method = (_Zipf(each, rng) for each in (_GAINS, _COSTS, _METHODS))

    def _name(self) -> str:
        return "".join(self._rng.choices(_SYLLABLES, k=3)).capitalize()

    def _operation(self) -> str:
        kind, style = self._rng.random(), self._rng.choice(_STYLES)
        if kind < 0.1:
            return self._method()
        if kind < 0.25:
            return f"{style} {self._method()}"
        if kind < 0.6:
            return f"{style} {self._method()} with {self._rng.choice(_STYLES)} {self._rng.choice(_ASPECTS)}"
        return self._name() + self._rng.choice(("", "Net", "BERT", "-XL"))

    def _claim(self, abstract: _Abstract, operation: Span, effects: set[str]) -> Claim:
        rng = self._rng
        direction = rng.choices(list(Direction), (66, 14, 20))[0]
        is_cost = rng.random() < (0.8 if direction is Direction.NEGATIVE else 0.03)
        effect = ""
        while not effect or effect in effects:
            effect = self._cost() if is_cost else self._gain()
            if rng.random() < 0.25:
                effect = f"{rng.choice(_QUALIFIERS)} {rng.choice(_ASPECTS)} {effect}"
        effects.add(effect)
        verb = {Direction.POSITIVE: "increases", Direction.NEGATIVE: "reduces", Direction.OTHER: "affects"}
        claim = Claim(
            operation=operation,
            direction=direction,
            confidence=round(rng.betavariate(6, 2), 3),
            trigger=abstract.add(" It ", verb[direction]),
            effect=abstract.add(" ", effect),
            amount=abstract.add(" by ", f"{rng.uniform(0.3, 25):.1f}%") if rng.random() < 0.3 else None,
            baseline=abstract.add(" over ", rng.choice(_BASELINES)) if rng.random() < 0.35 else None,
            dataset=abstract.add(" on ", rng.choice(_DATASETS)) if rng.random() < 0.3 else None,
        )
        abstract.text += "."
        return claim

    def paper(self, number: int, most_claims: int, real: Paper | None = None) -> Prediction:
        """An invented paper, or a real one with invented claims after its abstract."""
        rng = self._rng
        tasks = list(dict.fromkeys(self._task() for _ in range(rng.choices((0, 1, 2, 3), (5, 60, 30, 5))[0])))
        topic = tasks[0] if tasks else "Language Technology"
        abstract = _Abstract()
        abstract.text = real.abstract if real else f"We study {topic.lower()}. {_BACKGROUND}"
        operation = abstract.add(" We propose ", self._operation())
        abstract.text += "."
        count = min(most_claims, rng.choices(range(6), (14, 26, 26, 18, 10, 6))[0])
        effects: set[str] = set()
        claims = tuple(self._claim(abstract, operation, effects) for _ in range(count))
        paper = Paper(
            id=f"synthetic-{number}",
            title=f"{operation.text[0].upper()}{operation.text[1:]} for {topic}: Study {number}",
            abstract=abstract.text,
            year=2025 - min(int(rng.expovariate(0.25)), 25),
            url=f"https://example.org/papers/{number}",
            authors=tuple(f"{self._name()}, {self._name()}" for _ in range(rng.randint(1, 4))),
            venues=(rng.choice(_VENUES),),
        )
        scores = tuple(TaskScore(name, round(0.9 - rank / 5, 1)) for rank, name in enumerate(tasks))
        vector = self._noise.normal(0, WIDTH**-0.5, WIDTH)
        if real:  # near its task's name, so that a question finds papers by meaning
            paper, vector = replace(real, abstract=abstract.text), vector + embed_query(topic)
        return Prediction(paper, scores, claims, pack_vector(vector))


def synthetic_predictions(mechanisms: int, seed: int = 0) -> Iterator[Prediction]:
    """Papers that hold exactly this many mechanisms, about two each. A larger run extends a smaller one."""
    author = _Author(seed)
    numbers = itertools.count(1)
    while mechanisms > 0:
        prediction = author.paper(next(numbers), mechanisms)
        mechanisms -= len(prediction.claims)
        yield prediction


def build_store(home: Path, mechanisms: int, seed: int = 0) -> Path:
    return _fill(home, synthetic_predictions(mechanisms, seed))


def build_anthology_store(home: Path, anthology: Path, seed: int = 0) -> Path:
    """Every abstract of an Anthology folder, with invented claims, tasks and vectors."""
    author, entries = _Author(seed), read_anthology(open_archive(anthology))
    papers = (each for each in entries if isinstance(each, Paper) and each.abstract)
    return _fill(home, (author.paper(0, 5, paper) for paper in papers))


def _fill(home: Path, predictions: Iterator[Prediction]) -> Path:
    """Fill a home the way an ingest does, but for the models."""
    with open_store(home, create=True) as store:
        while batch := list(itertools.islice(predictions, _BATCH)):
            with store.transaction():
                save_papers(store, [prediction.paper for prediction in batch])
                save_predictions(store, batch, "synthetic")
    return home


def main() -> None:
    parser = argparse.ArgumentParser(description="Build a store of invented papers.")
    parser.add_argument("home", type=Path)
    parser.add_argument("--mechanisms", type=int, default=200_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print(build_store(options.home, options.mechanisms, options.seed))


if __name__ == "__main__":
    main()
