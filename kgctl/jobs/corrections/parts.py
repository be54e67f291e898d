"""Checking what a user gives for each part of a claim: words, labels and names."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

from kg.entities import dataset_named, method_names
from kg.errors import InputError
from kg.hierarchy import load_hierarchy
from kg.records import Claim, Direction, Outcome, Paper, Span
from kg.serialise import OPTIONAL_SPANS, SPANS
from kg.store.corrections.applying import catalogued_method
from kg.store.corrections.mentions import choose_mentions, cuts_a_number, occurrences
from kg.text.controls import encodable
from queries.options import one_of

Words = str | Span  # words of the abstract, or a span where the very occurrence matters

_LONGEST_NAME = 200


def _listed(names: Sequence[str]) -> list[str]:
    """A bare string is one name, and an empty one is none."""
    return [name for name in ([names] if isinstance(names, str) else names) if name.strip()]


def _unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    spellings = {each.casefold(): each for each in known}
    close = [repr(spellings[each]) for each in get_close_matches(name[:_LONGEST_NAME].casefold(), spellings)]
    fix = f"Did you mean {' or '.join(close)}?" if close else f"Use a name from the list of {kind}s."
    return InputError(f"There is no {kind} {name!r}.", fix)


def task_name(name: str, held: Sequence[str]) -> str:
    hierarchy = load_hierarchy()
    if task := name if name in held else hierarchy.resolve(name):
        return task
    raise _unknown("task", name, hierarchy.names)


def _method_name(name: str) -> str:
    if method := catalogued_method(name):
        return method
    raise _unknown("method", name, method_names())


def _dataset_name(name: str) -> str:
    """No catalogue has every dataset, so an unknown name is taken as it is."""
    if len(name) > _LONGEST_NAME:
        raise InputError(f"A dataset's name may have {_LONGEST_NAME} characters at most.")
    return dataset_named(name) or " ".join(encodable(name).split())


def _candidates(paper: Paper, name: str, given: Words, old: Span | None) -> list[Span]:
    if old and given in (old, old.text):
        return [old]
    if isinstance(given, str):
        spans, place = occurrences(paper.abstract, given), repr(given)
    else:
        fits = paper.abstract[given.start : given.end] == given.text and not given.text.isspace()
        spans = [given] if fits and not cuts_a_number(paper.abstract, given) else []
        place = f"{given.text!r} at {given.start}"
    if not spans:
        raise InputError(
            f"The {name} {place} is not in the abstract of {paper.id}.",
            "Copy whole words and numbers from the abstract.",
        )
    return spans


def _spans(paper: Paper, given: Mapping[str, Any], edited: Claim | None) -> dict[str, Span | None]:
    candidates = {}
    for name in SPANS:
        old = getattr(edited, name, None)
        words = given.get(name, old)
        if words or name not in OPTIONAL_SPANS:
            candidates[name] = _candidates(paper, name, words or "", old)
    chosen = choose_mentions(paper.abstract, candidates, edited)
    return {name: chosen.get(name) for name in SPANS if name in given}


def checked_parts(paper: Paper, given: Mapping[str, Any], edited: Claim | None = None) -> dict[str, Any]:
    """The fields of a `CorrectedClaim` for the parts that are not None. An empty value clears its part."""
    given = {name: value for name, value in given.items() if value is not None}
    parts: dict[str, Any] = _spans(paper, given, edited)
    if "direction" in given:
        parts["direction"] = one_of(Direction, given["direction"])
    if "outcome" in given:
        parts["stated_outcome"] = one_of(Outcome, given["outcome"]) if given["outcome"] else None
    for name, canonical in (
        ("methods", _method_name),
        ("datasets", _dataset_name),
        ("baselines", _method_name),
    ):
        if name in given:
            parts[name] = tuple(dict.fromkeys(map(canonical, _listed(given[name]))))
    return parts
