"""From a claim's amount span and its sentence to an Amount."""

import re
from dataclasses import replace

from kg.amounts.context import Context, is_range, read_kind, read_scale, unit_after
from kg.amounts.numbers import read_numbers
from kg.amounts.own_number import is_anothers_score, listed_number, whole_move
from kg.amounts.records import Amount, AmountShape
from kg.amounts.vocabulary import BOUNDS, any_of
from kg.records import Claim, Span
from kg.text.sentences import sentences_holding

_LONGEST_AMOUNT, _LONGEST_LEAD_IN = 100, 30
_REACH = 140  # characters of context on each side
_SYMBOLS = str.maketrans("−–‐‑∼˜～％＋✕", "----~~~%+×") | {ord("—"): " - "}
_NARROW_SEPARATOR = re.compile(r"(?<=\d)[\u2009\u202f](?=\d{3})")
# Words that change an amount's meaning, and that a span often leaves out.
_LEAD_IN = re.compile(
    rf"(?:(?<![a-z])(?:{any_of(BOUNDS)}|between|from|(?:a )?factors? of) ?(?:an? )?)*(?:(?<![\w%])[+-])?$",
    re.IGNORECASE,
)
_ON_TO_ANOTHER = re.compile(r"(?:-| ?(?:→|->) ?)\.?\d")
_INSIDE_A_NUMBER = re.compile(r"\d[.,]?\0\d|\d\0[.,]\d")


def _tidy(text: str) -> str:
    text = _NARROW_SEPARATOR.sub(",", text.translate(_SYMBOLS).replace("\\%", "%"))
    return re.sub(r"\s+", " ", text)


def sentence_of(abstract: str, span: Span) -> Span:
    sentences = sentences_holding(abstract, span) or [span]
    return Span.of(abstract, sentences[0].start, sentences[-1].end)


def read_amount(abstract: str, claim: Claim) -> Amount | None:
    """What a claim's amount says. None where it has none, it is another system's, or it can't be read."""
    span = claim.amount
    if span is None or len(span.text) > _LONGEST_AMOUNT or is_anothers_score(abstract, claim, span):
        return None
    sentence = sentence_of(abstract, span)
    if move := whole_move(abstract, sentence, span):
        return _read(abstract, claim, sentence, *move)
    if listed := listed_number(abstract, sentence, span, claim.effect):
        whole, place = listed
        amount = _read(abstract, claim, sentence, whole, whole.text)
        if amount and place is None:
            return amount
        if amount and place is not None and amount.shape is AmountShape.LIST and place < len(amount.numbers):
            return replace(amount, numbers=(amount.numbers[place],), shape=AmountShape.SINGLE)
    return _read(abstract, claim, sentence, span, span.text)


def _read(abstract: str, claim: Claim, sentence: Span, span: Span, words: str) -> Amount | None:
    before = _tidy(abstract[max(sentence.start, span.start - _REACH) : span.start])
    after = _tidy(abstract[span.end : min(sentence.end, span.end + _REACH)])
    words = _tidy(words)
    if _INSIDE_A_NUMBER.search(f"{before}\0{words}\0{after}"):
        return None
    if lead_in := _LEAD_IN.search(before, max(0, len(before) - _LONGEST_LEAD_IN)):
        before, words = before[: lead_in.start()], lead_in[0] + words
    if not (found := read_numbers(words.strip())):
        return None
    amount, rest = found
    is_unfinished = words.lower().startswith(("from ", "between ")) or _ON_TO_ANOTHER.match(rest + after)
    if amount.shape is AmountShape.SINGLE and is_unfinished:
        return None  # the span holds only the start of a range or of a move
    context = Context(
        before=before.lower(),
        words=words.lower(),
        after=(rest + after).lower(),
        effect=_tidy(claim.effect.text).lower(),
        trigger=claim.trigger.text.lower() if claim.trigger else "",
        direction=claim.direction,
    )
    amount = replace(amount, unit=amount.unit or unit_after(rest, after))
    if amount.shape is AmountShape.FROM_TO and is_range(amount, context):
        amount = replace(amount, shape=AmountShape.RANGE)
    if amount.shape is AmountShape.RANGE:
        amount = replace(amount, numbers=tuple(sorted(amount.numbers)))
    amount = replace(amount, kind=read_kind(amount, context))
    return replace(amount, scale=read_scale(amount, context))
