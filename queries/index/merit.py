"""How much a claim tells a reader, whatever the question."""

import re

from kg.records import Mechanism, Paper
from kg.text.definitions import is_coined
from kg.text.phrases import is_pronoun_phrase
from kg.text.spelling import plain_words
from kg.text.terms import STOP_WORDS

_ENOUGH_WORDS = 3  # to say what an operation is, where it has no definition
_UNEXPLAINED, _TERSE, _AN_ENTRY = 0.04, 0.04, 0.08
# The title of an entry to a shared task, which mostly reports known methods against the organisers' baseline.
_ENTRY = re.compile(
    r"(?i:\bshared[- ]task|\bsystem description|\b(?:submissions?|participation) (?:to|for|at|in)\b)"
    r"|[Ss]ubmission$|\w ?@ ?[A-Z]"
    r"|\b(?:at|for|in) (?:the )?(?!COVID)[A-Z][\w#-]*[A-Z][\w.]*?[- \u2019']?(?:20)?[012][0-9]\b"
)


def _vagueness(mechanism: Mechanism) -> float:
    """For an operation without a definition: a bare name, or a few words such as "two-stage framework"."""
    operation = mechanism.operation.text
    if is_coined(operation):
        return _UNEXPLAINED
    telling = [word for word in plain_words(operation) if not (word in STOP_WORDS or is_pronoun_phrase(word))]
    return _TERSE * (len(telling) < _ENOUGH_WORDS and not mechanism.methods)


def merit(paper: Paper, mechanism: Mechanism, definition: str | None) -> float:
    """From 0, which keeps a claim out of all answers, to 1."""
    if is_pronoun_phrase(mechanism.operation.text):
        return 0.0
    detail = 0.04 * bool(mechanism.amount) + 0.01 * bool(mechanism.baseline) + 0.01 * bool(mechanism.dataset)
    doubts = (0 if definition else _vagueness(mechanism)) + _AN_ENTRY * bool(_ENTRY.search(paper.title))
    return 0.69 + 0.25 * mechanism.confidence + detail - doubts
