"""Whether a paper means a method by its name, or something else that goes by the same words."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from kg.entities.methods import method_since
from kg.records import Paper


class _OtherSense(NamedTuple):
    signs: re.Pattern[str]
    unless: re.Pattern[str]  # signs of the catalogue's sense, which win
    method: str | None  # what the other sense is called, if it is catalogued


def _any(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})", re.IGNORECASE)


def _object_of(verb: str, nouns: str) -> str:
    """Such as "head pruning" and "prunes the least useful heads"."""
    return rf"(?:{nouns})s?(?:[- ]\w+)?[- ](?:{verb})|(?:{verb})\w*(?:[- ]\w+){{0,3}}?[- ](?:{nouns})s?\b"


_PRUNING = "prun|sparsif"
_PARTS_OF_A_MODEL = r"model|network|weight|parameter|head|layer|neuron|expert|adapter|L?LM|PLM|\w*BERT"
_WHAT_IS_SEARCHED = (
    r"search|space|candidate|hypothes[ei]|beam|chart|CKY|span|(?:sub)?tree|(?:sub)?graph|edge|node|path|table"
    r"|schema|phrase|rule|alignment|sentence|structure|input|evidence|observation|datastore|vocabulary"
)
_OTHER_SENSES = {
    "Pruning": _OtherSense(
        _any(
            rf"{_object_of(_PRUNING, _WHAT_IS_SEARCHED)}|search (?:space|algorithm)|Bayes risk"
            r"|knowledge graph|datastore"
        ),
        _any(rf"{_object_of(_PRUNING, _PARTS_OF_A_MODEL)}|sparsity|compression|sub-?network"),
        "Search and Input Pruning",
    ),
    "Binarization": _OtherSense(
        _any(r"grammar|forest|trees?\b|reward"), _any(r"quanti[sz]|bits?\b|compress|memory"), None
    ),
    "Nearest-Neighbor Models": _OtherSense(
        _any(r"classifier|classification|learner|SVM"),
        _any(r"retriev|datastore|language model|translation"),
        "Nearest-Neighbor Classifiers",
    ),
}


def _meant(paper: Paper, name: str) -> str | None:
    if other := _OTHER_SENSES.get(name):
        text = f"{paper.title}. {paper.abstract}"
        if other.signs.search(text) and not other.unless.search(text):
            return other.method
    # A "transformer" of 2010 is not the Transformer.
    return None if paper.year and paper.year < method_since(name) else name


def as_meant(paper: Paper, names: Iterable[str]) -> list[str]:
    """The methods that a paper means where it has the wordings of these."""
    return [meant for name in names if (meant := _meant(paper, name))]
