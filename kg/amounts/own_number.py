"""Choosing a claim's own number from a list, a "from A to B" or a comparison around its amount."""

import re

from kg.metrics.naming import find_metrics
from kg.records import Claim, Span
from kg.text.spelling import plain_words

_NUMBER = r"(?<![\w@.-])[+−-]?(?:\d+(?:,\d{3})*(?:\.\d+)?|\.\d+)(?: ?%|[x×](?!\w))?"
_SEPARATOR = r",? and |, | ?/ ?"
_NUMBER_LIST = re.compile(rf"{_NUMBER}(?:(?:{_SEPARATOR}){_NUMBER})+")
_UNIT_WORDS = r"(?: ?(?!to\b)[^\W\d]+){0,2}?"
_MOVE = re.compile(
    rf"\bfrom (?:\S+=)?(?P<old>{_NUMBER})(?P<unit>{_UNIT_WORDS}) (?:down |up )?to (?P<new>{_NUMBER})"
)
_VERSUS = r"(?:vs\.?|v\.s\.?|versus|against|(?:as |when )?compared (?:to|with))"
_AFTER_VERSUS = re.compile(rf"\d\S*(?: \S+){{0,2}}?,? \(?{_VERSUS} (?:only |just |the )?(?:\S+['’]s )?$")
_BEFORE_VERSUS = re.compile(rf"%?(?: [^\s\d]+){{0,2}}?,? \(?{_VERSUS} (?:only |just )?\.?\d")
_OTHERS_SCORE = re.compile(
    r"\b(?:baselines?|previous (?:best|state[- ]of[- ]the[- ]art|sota))(?:['’]s?(?: \S+ of)?|(?: (?:score"
    r"|result|accuracy|f1))? of) $",
    re.IGNORECASE,
)
_SCORE_OF_THE_BASELINE = re.compile(
    r"['’]s?(?: \S+ of)? |,? (?:which|that) (?:only )?(?:achiev|scor|reach|obtain|get)\w* (?:only )?"
)
_ITEM_WORDS = 3  # the most words of a listed metric beside its name


def _overlapping(pattern: re.Pattern[str], abstract: str, sentence: Span, span: Span) -> re.Match[str] | None:
    found = pattern.finditer(abstract, sentence.start, sentence.end)
    return next((each for each in found if each.start() < span.end and span.start < each.end()), None)


def _metrics_beside(items: list[str], leftwards: bool) -> int:
    """How many of the list items next to an effect, nearest first, name a metric."""
    count = 0
    for words in map(plain_words, items):
        if not find_metrics(words[-_ITEM_WORDS:] if leftwards else words[:_ITEM_WORDS]):
            break
        count += 1
        if len(words) > _ITEM_WORDS:  # the list starts or ends inside this item
            break
    return count


def _place_among_metrics(left: str, right: str) -> tuple[int, int]:
    """An effect's place in a list of metrics, and the list's length, from the text on its two sides."""
    *before, own_left = re.split(_SEPARATOR, left)
    own_right, *after = re.split(_SEPARATOR, right)
    place = _metrics_beside(before[::-1], True) if len(own_left.split()) <= 1 else 0
    later = _metrics_beside(after, False) if len(own_right.split()) <= 1 else 0
    return place, place + 1 + later


def listed_number(
    abstract: str, sentence: Span, amount: Span, effect: Span
) -> tuple[Span, int | None] | None:
    """The list of numbers around an amount, and the effect's index if equally many metrics are listed."""
    found = _overlapping(_NUMBER_LIST, abstract, sentence, amount)
    if not found or not sentence.overlaps(effect) or re.search(_SEPARATOR, effect.text):
        return None
    whole = Span.of(abstract, min(found.start(), amount.start), max(found.end(), amount.end))
    start = found.end() if found.end() <= effect.start else sentence.start
    end = found.start() if effect.end <= found.start() else sentence.end
    place, metrics = _place_among_metrics(abstract[start : effect.start], abstract[effect.end : end])
    if metrics == len(re.findall(_NUMBER, found[0].replace("/", " "))):
        return whole, place
    return (whole, None) if _NUMBER_LIST.search(amount.text) else None


def whole_move(abstract: str, sentence: Span, amount: Span) -> tuple[Span, str] | None:
    """The "from A to B" whose first number an amount holds, and its words with a repeated unit given once."""
    found = _overlapping(_MOVE, abstract, sentence, amount)
    if not found or amount.start >= found.end("old"):
        return None
    unit = found["unit"]
    if abstract.startswith(unit, found.end()):
        return Span.of(
            abstract, found.start(), found.end() + len(unit)
        ), f"from {found['old']} to {found['new']}{unit}"
    other_unit = re.compile(r" ?[^\W\d]+|").match(abstract, found.end())
    whole = Span.of(abstract, found.start(), other_unit.end() if other_unit else found.end())
    return whole, whole.text


def is_compared(after: str) -> bool:
    """True of the first score in "88.4 vs. 94.8", given the text after it."""
    return bool(_BEFORE_VERSUS.match(after))


def is_anothers_score(abstract: str, claim: Claim, amount: Span) -> bool:
    """True of the second score in "88.4 vs. 94.8", and of one that the sentence gives to the baseline."""
    before = abstract[max(0, amount.start - 60) : amount.start]
    if _AFTER_VERSUS.search(before) or _OTHERS_SCORE.search(before):
        return True
    return bool(
        claim.baseline and _SCORE_OF_THE_BASELINE.fullmatch(abstract[claim.baseline.end : amount.start])
    )
