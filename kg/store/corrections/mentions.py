"""Finding a user's words in an abstract, where they may occur more than once."""

import re
from collections.abc import Mapping

from kg.records import Claim, Span, span_gap
from kg.serialise import EVENT_SPANS
from kg.text.sentences import split_sentences

_INSIDE_A_NUMBER = re.compile(r"(?<=\d)\d|(?<=\d)[.,]\d|(?<=\d\.)\d|(?<=\d,)\d{3}")
_INSIDE_A_WORD = re.compile(r"(?<=[A-Za-z])[A-Za-z]")


def cuts_a_number(abstract: str, span: Span) -> bool:
    """True of "8.2" in "28.2" and of "28" in "28.2"."""
    return any(_INSIDE_A_NUMBER.match(abstract, edge) for edge in (span.start, span.end))


def occurrences(abstract: str, words: str) -> list[Span]:
    """Matches in any case and spacing. Whole words come first; "40" is found in "40ms" only without them."""
    body = r"\s+".join(map(re.escape, words.split()))
    for pattern in (rf"(?<!\w){body}(?!\w)", body) if body else ():
        spans = [Span.of(abstract, *each.span()) for each in re.finditer(pattern, abstract, re.IGNORECASE)]
        if whole := [
            span
            for span in spans
            if not cuts_a_number(abstract, span) and not _INSIDE_A_WORD.match(abstract, span.start)
        ]:
            return whole
    return []


def relocated(abstract: str, span: Span | None) -> Span | None:
    """The span in an abstract that may have changed: the nearest occurrence, exact case first."""
    if span is None or abstract[span.start : span.end] == span.text:
        return span
    return min(
        occurrences(abstract, span.text),
        key=lambda each: (each.text.split() != span.text.split(), abs(each.start - span.start)),
        default=None,
    )


def choose_mentions(
    abstract: str, candidates: Mapping[str, list[Span]], edited: Claim | None = None
) -> dict[str, Span]:
    """One occurrence for each part of a claim, chosen so that the parts stand together.

    `candidates` has at least the operation and the effect. The effect goes to the sentence that holds most
    of the other parts, and each of those to its occurrence nearest the effect.
    """
    starts = [sentence.start for sentence in split_sentences(abstract)]

    def sentence(span: Span) -> int:
        return sum(start <= span.start for start in starts)

    def leaves_old_place(name: str, span: Span) -> bool:
        old: Span | None = getattr(edited, name, None)
        return old is not None and not span.overlaps(old)

    def nearest(name: str, anchor: Span) -> Span:
        def rank(span: Span) -> tuple[int, ...]:
            distance = sentence(span) - sentence(anchor)
            # A method is named before its result, while an amount or a dataset may stand on either side.
            follows = name == "operation" and distance > 0
            place = (leaves_old_place(name, span), span.overlaps(anchor), follows)
            return (*place, abs(distance), span_gap(span, anchor))

        return min(candidates[name], key=rank)

    def effect_rank(effect: Span) -> tuple[int, ...]:
        parts = {name: nearest(name, effect) for name in candidates if name in ("operation", *EVENT_SPANS)}
        beside = {name: span for name, span in parts.items() if sentence(span) == sentence(effect)}
        return (
            -len(beside.keys() - {"operation"}),
            leaves_old_place("effect", effect),
            edited is not None and sentence(effect) != sentence(edited.effect),
            "operation" not in beside,
            -sentence(effect),  # results come last in an abstract
            span_gap(effect, beside["amount"]) if "amount" in beside else 0,
            sum(span_gap(effect, span) for span in beside.values()),
        )

    effect = min(candidates["effect"], key=effect_rank)
    operation = nearest("operation", effect)
    chosen = {name: nearest(name, operation if name == "definition" else effect) for name in candidates}
    return chosen | {"effect": effect}
