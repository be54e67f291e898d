"""Lay descriptions of a problem, and the field's terms for them. `data/descriptions.txt` lists them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from kg.text.spelling import plain_words
from kg.text.terms import stem, stems
from queries.question.sentence import TAKEN, Sentence
from queries.question.words import COMMA, FULL_STOP, data_lines

_LONGEST_GAP = 3  # words
_GIGABYTES = re.compile(r"[0-9]+(?=gi?b$)")


class Meaning(StrEnum):
    EFFECT = "effect"
    TASK = "task"
    TOPIC = "topic"  # fills no slot


@dataclass(frozen=True, slots=True)
class Concept:
    meaning: Meaning
    name: str
    terms: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Description:
    concept: Concept
    places: tuple[int, ...]  # of the words that matched, without those in gaps


@dataclass(frozen=True, slots=True)
class _Part:
    stems: frozenset[str]  # empty for a gap
    is_optional: bool


@dataclass(frozen=True, slots=True)
class _Lexicon:
    by_first_stem: dict[str, list[tuple[tuple[_Part, ...], Concept]]]
    vocabulary: frozenset[str]


@cache
def _lexicon() -> _Lexicon:
    classes: dict[str, list[str]] = {}
    vocabulary: set[str] = set()
    by_first_stem: dict[str, list[tuple[tuple[_Part, ...], Concept]]] = {}
    concept = Concept(Meaning.TOPIC, "", ())

    @cache
    def part(text: str) -> _Part:
        words = [
            word for each in text.rstrip("?*").split("/") for word in classes.get(each, plain_words(each))
        ]
        vocabulary.update(words)
        return _Part(frozenset(map(stem, words)), text[-1] in "?*")

    for line in data_lines("descriptions.txt"):
        if line.startswith(" "):
            for wording in line.split(";"):
                parts = tuple(map(part, wording.split()))
                for first in parts[0].stems:
                    by_first_stem.setdefault(first, []).append((parts, concept))
        elif " = " in line:
            name, _, words = line.partition(" = ")
            classes[name] = words.split()
        else:
            head, _, terms = line.partition(": ")
            meaning, _, name = head.partition(" ")
            concept = Concept(Meaning(meaning), name, tuple(terms.split(", ")))
    return _Lexicon(by_first_stem, frozenset(vocabulary))


def lay_vocabulary() -> frozenset[str]:
    return _lexicon().vocabulary


def _match(parts: tuple[_Part, ...], words: list[str], at: int) -> tuple[int, ...] | None:
    """The places of the words that match the parts from `at` on. The words end with a full stop."""
    if not parts:
        return ()
    part, rest = parts[0], parts[1:]
    if not part.stems:
        for place in range(at, at + _LONGEST_GAP + 1):
            if (found := _match(rest, words, place)) is not None or words[place] in (COMMA, FULL_STOP):
                return found
        return None
    if words[at] in part.stems and (found := _match(rest, words, at + 1)) is not None:
        return (at, *found)
    return _match(rest, words, at) if part.is_optional else None


def _splits_a_word(sentence: Sentence, places: tuple[int, ...]) -> bool:
    """The "few" of "few-shot examples" does not say that examples are few."""
    return any(
        sentence.words[second].hyphenated and (second in places) != (second - 1 in places)
        for at in places
        for second in (at, at + 1)
    )


def _find(sentence: Sentence) -> Iterator[Description]:
    words = [stem(_GIGABYTES.sub("", word)) for word in sentence.free]
    for at, word in enumerate(words):
        for parts, concept in _lexicon().by_first_stem.get(word, ()):
            if (places := _match(parts, words, at)) and not _splits_a_word(sentence, places):
                yield Description(concept, places)


def take_descriptions(sentence: Sentence) -> list[Description]:
    """The lay descriptions, in order. In the search text, an effect's name replaces its description."""
    kept: list[Description] = []
    for found in sorted(_find(sentence), key=lambda each: -len(each.places)):
        concept = found.concept
        if concept.meaning is Meaning.EFFECT:
            if any(sentence.free[at] == TAKEN for at in found.places):
                continue
            sentence.drop(found.places, instead=concept.name)
            own = set(stems(" ".join(concept.terms))) - set(stems(concept.name))
            for at in found.places[1:]:
                if stem(sentence.plain[at]) in own:
                    sentence.take(range(at, at + 1))
        kept.append(found)
    return sorted(kept, key=lambda each: each.places[0])
