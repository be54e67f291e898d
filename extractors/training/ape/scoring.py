"""Arg-I, Arg-C and Head-C, and the overlap of the result event's arguments."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

import numpy as np

from extractors.ape.events import Argument, Event, Stretch
from extractors.training.scoring.intervals import Score, bootstrap, micro_f1
from kg.records import Claim, Span

HEAD_RULE = (
    "Head-C finds heads by rule, not with a parser as the paper does: the last word before the first"
    " preposition, relative pronoun, comma or bracket. Coreference is not used."
)
_AFTER_A_HEAD = re.compile(r"of|in|at|on|for|from|to|with|by|near|against|who|which|that|[,(]", re.IGNORECASE)


def head(event: Event, argument: Argument) -> int:
    start, end = argument.words
    return next((at for at in range(start + 1, end) if _AFTER_A_HEAD.fullmatch(event.words[at])), end) - 1


def _micro_f1(name: str, events: Sequence[Event], counts: Sequence[Sequence[int]]) -> Score:
    """Micro F1 from each event's matched, predicted and gold counts, bootstrapped over documents."""
    documents: defaultdict[str, list[Sequence[int]]] = defaultdict(list)
    for event, row in zip(events, counts, strict=True):
        documents[event.document].append(row)
    return bootstrap(name, [np.sum(rows, axis=0).tolist() for rows in documents.values()], micro_f1)


def _exact_score(
    name: str,
    key: Callable[[Event, Argument], Hashable],
    events: Sequence[Event],
    found: Sequence[Sequence[Argument]],
) -> Score:
    counts = []
    for event, arguments in zip(events, found, strict=True):
        predicted, gold = ({key(event, each) for each in side} for side in (arguments, event.arguments))
        counts.append((len(predicted & gold), len(predicted), len(gold)))
    return _micro_f1(name, events, counts)


def arg_c(events: Sequence[Event], found: Sequence[Sequence[Argument]]) -> Score:
    return _exact_score("Arg-C", lambda _, argument: argument, events, found)


def argument_scores(events: Sequence[Event], found: Sequence[Sequence[Argument]]) -> list[Score]:
    """Arg-I, Arg-C and Head-C against all gold arguments, including those outside the model's window."""
    return [
        _exact_score("Arg-I", lambda _, argument: argument.words, events, found),
        arg_c(events, found),
        _exact_score("Head-C", lambda event, each: (head(event, each), each.role), events, found),
    ]


def overlap_f1(events: Sequence[Event], found: Sequence[Sequence[Argument]]) -> Score:
    """Micro F1 over all roles, in which overlapping spans match. A role has one argument at most."""
    counts = []
    for event, arguments in zip(events, found, strict=True):
        matched = sum(
            any(each.role == gold.role and _overlap(each.words, gold.words) for each in arguments)
            for gold in event.arguments
        )
        counts.append((matched, len(arguments), len(event.arguments)))
    return _micro_f1("overlap F1", events, counts)


def _overlap(one: Span | Stretch, other: Span | Stretch) -> bool:
    return one.start < other.end and other.start < one.end


def result_score(role: str, gold: Sequence[Sequence[Claim]], found: Sequence[Sequence[Claim]]) -> Score:
    """F1 of one role, in which overlapping spans match. Both sides hold each paper's claims in one order."""
    counts = []
    for labelled, filled in zip(gold, found, strict=True):
        pairs = [
            (getattr(one, role), getattr(other, role)) for one, other in zip(labelled, filled, strict=True)
        ]
        matched = sum(bool(wanted and given and _overlap(wanted, given)) for wanted, given in pairs)
        counts.append(
            (matched, sum(bool(given) for _, given in pairs), sum(bool(wanted) for wanted, _ in pairs))
        )
    return bootstrap(f"{role} F1", counts, micro_f1)
