"""Amounts for "A, B and C by 1, 2 and 3 points, respectively": each listed metric gets its own number."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from kg.records import Claim, Span
from kg.text.sentences import sentences_holding

_AMOUNT = re.compile(
    r"(?<![\w.@-])[+-]?\d+(?:\.\d+)?"
    r"(?: ?(?:%|[x×](?!\w)|(?:percentage )?points?\b|pp\b|times\b))?(?![\w-]|\.\d)"
)
_SEPARATORS = (",", "and", ", and", "/")
_RESPECTIVELY = re.compile(r"(?: \w+)?[, (]+respectively")


def _runs(abstract: str, spans: Sequence[Span]) -> Iterator[list[Span]]:
    """The lists of two or more among spans that are in reading order."""
    run = list(spans[:1])
    for previous, span in pairwise(spans):
        if abstract[previous.end : span.start].strip() not in _SEPARATORS:
            yield from [run] * (len(run) > 1)
            run = []
        run.append(span)
    yield from [run] * (len(run) > 1)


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
