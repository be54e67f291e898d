"""The names in a paper. Stems lose what tells them from ordinary words: "AIMed" is not "aimed"."""

import re
from string import digits

import numpy as np

from kg.entities import datasets_in
from kg.records import Paper
from queries.index.columns import Mask
from queries.index.embedding import is_common_word
from queries.index.table import Table

_CAPITALISED, _COINED = 1, 2  # levels: "Yelp", and "AIMed" or "How2"
_WORD = re.compile(r"[^\W_]+")
_NOT_LOWER_CASE = re.compile(r"(?<![^\W_])(?![a-z]+\b)[^\W_]+")


def _is_coined(word: str) -> bool:
    return word[1:] != word[1:].lower() or (word[0].isalpha() and not word.isalpha())


def _term(word: str) -> str:
    return f"name {word.casefold()}"


def _are_ordinary_words(written: str, name: str, is_edited: bool) -> bool:
    words, lower = _WORD.findall(written), _WORD.findall(written.lower())
    if any(_is_coined(word) or (word.isdigit() and len(word) > 1) for word in words):
        return False
    is_split_otherwise = lower != _WORD.findall(name.lower())
    return (is_split_otherwise or (is_edited and written.islower())) and all(map(is_common_word, lower))


def datasets_named_in(text: str, *, is_edited: bool = False) -> tuple[str, ...]:
    """As `datasets_in`, without ordinary words that happen to spell a name: "multiple" is not MultiPL-E.

    In edited text, unlike a question, a name also has a capital: "simple questions" is none.
    """
    found, rest = datasets_in(text), text
    for name in found:
        letters = r"[\s-]?".join(filter(str.isalnum, name))
        for written in re.finditer(rf"\b{letters}\b", text, re.IGNORECASE):
            if _are_ordinary_words(written[0], name, is_edited):
                rest = rest[: written.start()] + ";" * len(written[0]) + rest[written.end() :]
    return found if rest == text else datasets_in(rest)


def name_labels(paper: Paper) -> dict[str, int]:
    """The catalogued datasets that a paper mentions, and the words that it writes as names."""
    text = f"{paper.title}; {paper.abstract}"
    labels = {f"dataset {name}": 1 for name in datasets_named_in(text, is_edited=True)}
    for found in _NOT_LOWER_CASE.finditer(text):
        word, start = found[0], found.start()
        if _is_coined(word):
            forms = (word, word.removesuffix("s"), word.rstrip(digits))
            labels |= dict.fromkeys(map(_term, forms), _COINED)
        # In a title, or at the start of a sentence, a capital says nothing.
        elif word[0].isupper() and start > len(paper.title) + 2 and text[start - 2] not in ".?!":
            labels.setdefault(_term(word), _CAPITALISED)
    return labels


def with_coined_words(table: Table, name: str) -> Mask:
    """The papers that write each coined word of a name, such as "FEWS", as one. All, if it has none."""
    papers = np.ones(len(table.paper_ids), bool)
    for word in filter(_is_coined, _WORD.findall(name)):
        papers &= table.labels.levels(_term(word.removesuffix("s").rstrip(digits)), len(papers)) == _COINED
    return papers


def writing_as_a_name(table: Table, name: str) -> Mask:
    """As `with_coined_words`, but at least one of the words must be written as a name."""
    words = map(_term, _WORD.findall(name))
    return table.labels.having(words, len(table.paper_ids)) & with_coined_words(table, name)
