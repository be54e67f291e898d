"""Families of methods that have a usual name. `techniques.txt` lists them."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from kg.text.terms import spaced_stems


@cache
def _wordings() -> dict[str, list[str]]:
    lines = Path(__file__).with_name("techniques.txt").read_text(encoding="utf-8").splitlines()
    named = (line.partition(": ") for line in lines if not line.startswith("#"))
    return {
        name: [spaced_stems(each) for each in (name, *rest.split(", ")) if each] for name, _, rest in named
    }


def techniques_beyond(subject: str) -> list[str]:
    """The techniques that a subject does not name, in order of precedence."""
    spaced = spaced_stems(subject)
    return [name for name, wordings in _wordings().items() if not any(each in spaced for each in wordings)]


def technique_named(text: str, among: Sequence[str]) -> str | None:
    spaced = spaced_stems(text)
    return next((name for name in among if any(each in spaced for each in _wordings()[name])), None)


def is_technique(phrase: str) -> bool:
    spaced = spaced_stems(phrase)
    return any(spaced in wordings for wordings in _wordings().values())
