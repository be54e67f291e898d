"""How prominently each paper or operation mentions a phrase, in any of its usual wordings."""

from collections.abc import Iterable, Sequence
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from kg.entities import method_aliases, method_named
from kg.hierarchy import load_hierarchy
from kg.text.spelling import plain_words
from kg.text.terms import pairs, stems
from queries.index.columns import Postings, Rows, Weights
from queries.index.table import Table

_SAME = [
    "LLM, large language model",
    "LM, language model",
    "PLM, pre-trained language model, pretrained language model",
    "pretraining, pre-training",
    "finetuning, fine-tuning",
    "multitask, multi-task, MTL",
    "backtranslation, back-translation",
    "crosslingual, cross-lingual",
    "multimodal, multi-modal",
    "reranking, re-ranking",
    "KD, knowledge distillation, distillation",
    "RL, reinforcement learning",
    "RLHF, reinforcement learning from human feedback",
    "CoT, chain-of-thought",
    "ICL, in-context learning",
    "RAG, retrieval-augmented generation",
    "LoRA, low-rank adaptation",
    "PEFT, parameter-efficient fine-tuning",
    "MoE, mixture-of-experts",
    "GNN, graph neural network, GCN, graph convolutional network, graph attention network",
    "CNN, convolutional neural network",
    "RNN, recurrent neural network",
    "CRF, conditional random field",
    "VAE, variational autoencoder",
    "GAN, generative adversarial network",
    "KG, knowledge graph",
    "NAT, NAR, non-autoregressive",
    "OOD, out-of-distribution, out-of-domain",
    "SMT, statistical machine translation",
    "VLM, LVLM, vision-language model",
    "SLM, small language model, smaller language model, small model, smaller model, small LLM, smaller LLM",
    "OOV, out-of-vocabulary",
    "low-resource, under-resourced, less-resourced, resource-poor, little data, limited data, scarce data",
    "medical, clinical, biomedical",
    "social media, Twitter, tweet",
]
_WORDINGS = {tuple(stems(each)): line.split(", ") for line in _SAME for each in line.split(", ")}
# By level: absent, once in the abstract, more often, in the title.
_PROMINENCE = np.array([0, 0.55, 0.75, 1], np.float32)
_SCATTERED = 0.75  # the words are there, but not side by side


def other_wordings(words: Sequence[str]) -> list[list[str]]:
    """The stems of each usual wording of a phrase, given as stems. Empty if it has no other."""
    return [stems(each) for each in _WORDINGS.get(tuple(words), ())]


def spelt_out(abbreviation: str) -> str:
    """An abbreviation with its long form, if that is known: "RAG (retrieval-augmented generation)"."""
    method = method_named(abbreviation)
    forms = [*_WORDINGS.get(tuple(stems(abbreviation)), ()), load_hierarchy().resolve(abbreviation)]
    forms += [method, *method_aliases(method)] if method else []
    long = next((each for each in forms if each and len(plain_words(each)) > 1), None)
    return f"{abbreviation} ({long})" if long else abbreviation


def wordings(phrase: str) -> list[list[str]]:
    """The stems of a phrase and of its other wordings."""
    own = stems(phrase)
    return other_wordings(own) or ([own] if own else [])


def denials(phrase: str) -> list[str]:
    """The terms by which a text says that it does without something, as in "training-free"."""
    words = stems(phrase)
    return [f"without {words[0]}", f"{words[-1]} free"] if words else []


def _lowest_level(postings: Postings, size: int, wanted: list[str]) -> NDArray[np.uint8]:
    levels: NDArray[np.uint8] = np.minimum.reduce([postings.levels(term, size) for term in wanted])
    return levels


def phrase_levels(postings: Postings, size: int, phrases: Iterable[list[str]]) -> NDArray[np.uint8]:
    """Each row's level for the best of some phrases, whose words must stand side by side."""
    levels = np.zeros(size, np.uint8)
    for words in filter(None, phrases):
        np.maximum(levels, _lowest_level(postings, size, pairs(words) or words), out=levels)
    return levels


def phrase_rows(postings: Postings, words: list[str], least: int) -> Rows:
    """The rows that have these words side by side, at a level or above. Sparse, for use on many phrases."""
    found = [rows[levels >= least] for rows, levels in map(postings.find, pairs(words) or words)]
    return reduce(np.intersect1d, found) if found else np.empty(0, np.int64)


def word_levels(postings: Postings, size: int, phrase: str) -> NDArray[np.uint8]:
    """Each row's level for all the words of a phrase, wherever they stand."""
    words = stems(phrase)
    return _lowest_level(postings, size, words) if words else np.zeros(size, np.uint8)


def prominence(table: Table, phrase: str) -> Weights:
    """For each paper, from 0 where a word is missing to 1 where the title has the phrase."""
    size = len(table.paper_ids)
    together = _PROMINENCE.take(phrase_levels(table.words, size, wordings(phrase)))
    if len(words := stems(phrase)) < 2:
        return together
    each = [_PROMINENCE.take(table.words.levels(word, size)) for word in words]
    scattered = np.mean(each, axis=0) * np.all(each, axis=0) * np.float32(_SCATTERED)
    best: Weights = np.maximum(together, scattered)
    return best
