"""Arg-I, Arg-C and Head-C, and the overlap of the result event's arguments."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

import numpy as np

from extractors.ape.events import Argument, Event
from extractors.scoring.intervals import Score, bootstrap, micro_f1

HEAD_RULE = (
    "Head-C finds heads by rule, not with a parser as the paper does: the last word before the first"
    " preposition, relative pronoun, comma or bracket. Coreference is not used."
)
_AFTER_A_HEAD = frozenset(
    {
        "of",
        "in",
        "at",
        "on",
        "for",
        "from",
        "to",
        "with",
        "by",
        "near",
        "against",
        "who",
        "which",
        "that",
        ",",
        "(",
    }
)


def head(event: Event, argument: Argument) -> int:
    start, end = argument.words
    return next((at for at in range(start + 1, end) if event.words[at].lower() in _AFTER_A_HEAD), end) - 1


def _micro_f1(name: str, events: Sequence[Event], counts: Sequence[Sequence[int]]) -> Score:
    """From each event's matched, predicted and gold counts. The interval resamples documents."""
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
    """Against all of each event's arguments, also those beyond the model's window."""
    return [
        _exact_score("Arg-I", lambda _, argument: argument.words, events, found),
        arg_c(events, found),
        _exact_score("Head-C", lambda event, each: (head(event, each), each.role), events, found),
    ]
