"""Amounts for "A, B and C by 1, 2 and 3 points, respectively": each listed metric gets its own number."""

import re
from collections.abc import Sequence
from dataclasses import replace

from kg.records import Claim, Span
from kg.text.sentences import sentences_holding

_AMOUNT = re.compile(
    r"(?<![\w.@-])[+-]?\d+(?:\.\d+)?"
    r"(?: ?(?:%|[x×](?!\w)|(?:percentage )?points?\b|pp\b|times\b))?(?![\w-]|\.\d)"
)
_SEPARATORS = (",", "and", ", and", "/")
_RESPECTIVELY = re.compile(r"(?: \w+)?[, (]+respectively")


def _runs(abstract: str, spans: Sequence[Span]) -> list[list[Span]]:
    """The lists of two or more among spans that are in reading order."""
    runs: list[list[Span]] = []
    for span in spans:
        if runs and abstract[runs[-1][-1].end : span.start].strip() in _SEPARATORS:
            runs[-1].append(span)
        else:
            runs.append([span])
    return [run for run in runs if len(run) > 1]


def _paired_numbers(abstract: str, effects: Sequence[Span]) -> Sequence[Span]:
    """The list of numbers that "respectively" pairs with these effects, if there is exactly one."""
    sentence = sentences_holding(abstract, effects[0])[0]
    amounts = [
        Span.of(abstract, *each.span()) for each in _AMOUNT.finditer(abstract, sentence.start, sentence.end)
    ]
    fitting = [
        numbers
        for numbers in _runs(abstract, amounts)
        if len(numbers) == len(effects)
        # After another list, as in "on SQuAD and NQ, respectively", the word pairs the numbers with that one.
        and _RESPECTIVELY.match(abstract, max(numbers[-1].end, effects[-1].end))
    ]
    return fitting[0] if len(fitting) == 1 else ()


def with_listed_amounts(abstract: str, claims: Sequence[Claim]) -> list[Claim]:
    effects = sorted({claim.effect for claim in claims}, key=lambda effect: effect.start)
    own = {
        effect: number
        for run in _runs(abstract, effects)
        for effect, number in zip(run, _paired_numbers(abstract, run), strict=False)
    }
    return [replace(claim, amount=own.get(claim.effect, claim.amount)) for claim in claims]
