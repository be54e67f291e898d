"""The words for numbers, units and bounds."""

import re
from collections.abc import Mapping
from typing import TypeVar

from kg.amounts.records import ORDERS, PERCENT, POINTS, TIMES, AmountBound

Meaning = TypeVar("Meaning")

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: number for number, word in enumerate(_SMALL.split())}
NUMBER_WORDS |= {word: 10 * number for number, word in enumerate(_TENS.split(), 2)}
MULTIPLIERS = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
MULTIPLIERS |= {"k": 10**3, "m": 10**6, "b": 10**9}
DENOMINATORS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "seventh": 7}
DENOMINATORS |= {"eighth": 8, "ninth": 9, "tenth": 10}

# In both tables the first pattern that matches wins.
UNITS = {
    POINTS: r"(?:%|percent(?:age)?|percentual)[ -]?(?:points?|pts?)|%p|points?|pts?|p\.?p",
    PERCENT: r"%|per ?cent",
    TIMES: r"(?:x|×)(?: times)?|times|folds?",
    ORDERS: r"orders?[ -]of[ -]magnitudes?|orders",
    "ms": r"ms|msecs?|milliseconds?",
    "s": r"s|secs?|seconds?",
    "min": r"mins?|minutes?",
    "h": r"h|hrs?|hours?",
    "days": r"days?",
    "weeks": r"weeks?",
    "years": r"years?",
    "kB": r"(?-i:[kK]B)|kilobytes?",
    "MB": r"(?-i:MB)|megabytes?",
    "GB": r"(?-i:GB)|gigabytes?",
    "TB": r"(?-i:TB)|terabytes?",
    "dB": r"db",
    "USD": r"usd|dollars?",
}
BOUNDS = {
    AmountBound.UP_TO: r"up[ -]?(?:to|till)|at most|as (?:much|high|large|many) as|no more than"
    r"|(?:a )?maximum(?: of)?|<=|≤",
    AmountBound.AT_LEAST: r"at least|no less than|(?:a )?minimum of|>=|≥",
    AmountBound.UNDER: r"(?:less|fewer|lower) than|under|below|<",
    AmountBound.OVER: r"(?:more|greater|higher) than|over|above|beyond|exceeding|superior to|>",
    AmountBound.ABOUT: r"about|around|approximately|approx\.?|roughly|nearly|almost|close to|near|[~≈]",
}


def any_of(table: Mapping[Meaning, str]) -> str:
    return f"(?:{'|'.join(table.values())})"


def meaning_of(words: str, table: Mapping[Meaning, str]) -> Meaning | None:
    return next((key for key, pattern in table.items() if re.fullmatch(pattern, words, re.IGNORECASE)), None)
