"""The least gain that a question asks for: "at least 2x", "by more than 10%"."""

import re

from kg.amounts import read_threshold
from queries.question.sentence import Found, Sentence

_NUMBER = r"(?P<number>[0-9]+(?:\.[0-9]+)?|one|two|three|four|five|ten)"
_SCORES = "bleu|rouge|f1|comet|chrf|las|uas|wer|em"
_AMOUNT = (
    rf"{_NUMBER} ?(?P<unit>x|times|fold|percent(?: points?)?|(?:percentage )?points?|pp|(?= (?:{_SCORES})\b))"
)
_BOUND = r"(?:at least|more than|greater than|no less than|over|above|upwards of|(?:a )?minimum of)(?: an?)?"
_CHANGE = (
    r"(?:\w+ )?(?:\w{3,}er|less|more|as|speed ?ups?|compression|reductions?|improvements?|gains?|savings?"
    r"|boost)\b"
)
_AMOUNTS = (
    rf"(?P<by>by|of) (?:{_BOUND} ){_AMOUNT}",
    rf"(?P<by>by) {_AMOUNT}(?: or (?:more|better))?",
    rf"(?P<by>){_BOUND} {_AMOUNT}",
    rf"(?P<by>){_AMOUNT} or (?:more|better|higher)",
    rf"(?P<by>)(?<!up to )(?<!than ){_AMOUNT}(?= {_CHANGE})",
)
_IN_WORDS = (
    (r"(?:at least )?twice(?= as| the| faster)", "2x"),
    (r"(?:at least )?(?:in|by) half", "50%"),
    (r"(?:by )?(?:at least )?an order of magnitude", "10x"),
)
_VERBS = ((r"halve", "50%"), (r"double(?= the| my| our| throughput| speed)", "2x"))
_DIGITS = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "ten": "10"}
_UNITS = {"x": "x", "times": "x", "fold": "x", "percent": "%"}


def _is_a_change(sentence: Sentence, found: Found) -> bool:
    """False of a level, such as "over 90% accuracy", and of a count, such as "more than 3 times"."""
    if found["by"] == "by" or found["unit"] not in ("percent", "times"):
        return True
    span = found.span()
    around = f"{' '.join(sentence.plain[span.stop :])} ", f"{sentence.plain[span.start - 1]} "
    return any(re.match(_CHANGE, text) for text in around)


def take_threshold(sentence: Sentence) -> str | None:
    for pattern in _AMOUNTS:
        for found in sentence.find_all(pattern):
            amount = _DIGITS.get(found["number"], found["number"]) + _UNITS.get(found["unit"], " points")
            if _is_a_change(sentence, found) and read_threshold(amount):
                sentence.drop(found.span())
                return amount
            sentence.ignore(found.span())
    for pattern, amount in _IN_WORDS:
        if words := sentence.find(pattern):
            sentence.drop(words.span())
            return amount
    # These verbs also give the direction, so they stay in the sentence.
    return next((amount for pattern, amount in _VERBS if sentence.find(pattern)), None)
