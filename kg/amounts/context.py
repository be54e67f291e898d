"""What an amount's sentence adds: its unit, whether it is a change or a score, and its scale."""

import re
from dataclasses import dataclass

from kg.amounts.own_number import is_compared
from kg.amounts.records import ORDERS, PERCENT, POINTS, TIMES, Amount, AmountKind, AmountScale, AmountShape
from kg.amounts.vocabulary import BOUNDS, UNITS, any_of, meaning_of
from kg.metrics import name_metric
from kg.records import Direction

_CHANGE_NOUN = (
    r"(?:improvement|gain|increase|increment|boost|enhancement|reduction|decrease|drop|degradation|decline"
    r"|deterioration|loss|saving|speed[ -]?up|acceleration|margin|gap|difference|change|lift|uplift|jump|rise"
    r"|advantage|lead|growth|compromise|degeneration|benefit|slowdown)(?:s|es)?"
)
_CHANGE_VERB = (
    r"(?:improv|increas|boost|gain|enhanc|rais|reduc|decreas|drop|degrad|lower|sav|cut|los[eti]|outperform"
    r"|surpass|beat|eliminat|remov|prun)[a-z]*"
)
_COMPARATIVE = (
    r"higher|lower|better|worse|more|less|lesser|fewer|faster|slower|smaller|larger|greater|shorter|longer"
    r"|cheaper|lighter|improved|increased|reduced|decreased|ahead|behind|above|below"
)
_SCORE_VERB = r"(?:achiev|reach|obtain|attain|scor|yield|get|maintain|retain|preserv|keep)[a-z]*"
_LINK = (
    r"and|or|but|while|with|without|on|in|for|at|to|of|by|from|which|that|when|using|than|over|as|an?|the"
    r"|is|are|was|were|compared|against|across|(?!training|decoding)[a-z]+ing"
)
# Words that may stand between a cue and its number.
_HEDGES = (
    rf"(?: ?(?:[(:-]|(?:e\.g|i\.e)\.,?|(?:an?|the|only|just|on|average|avg\.?|overall|absolute|relative"
    rf"|additional|another|further|total|large|significant|substantial|impressive|remarkable|respectively"
    rf"|between|ranging|from|{any_of(BOUNDS)})(?![a-z])|(?<=average )of|(?<=total )of))* ?$"
)
_NAME = rf"(?: (?!(?:{_LINK})\b)[^ ,;:()]+)"  # one word of a metric's name
_MORE_NUMBERS = r"(?:(?:,? and|,| ?/) ?[+-]?[\d.]*\d%?)*"

# The "s" of "s-BLEU" and the "HR" of "HR@5" are no units.
_UNIT_NEXT = re.compile(rf"{_MORE_NUMBERS}[ -]?(?!s-)({any_of(UNITS)})(?![a-z0-9@])", re.IGNORECASE)
_POINTS_NEXT = re.compile(rf"{_MORE_NUMBERS}{_NAME}{{1,3}}?[ -](?:points?|pts?)\b")
_COUNTED = re.compile(rf" (?!(?:{_CHANGE_NOUN}|less|scores)$)[a-z]+(?:s|(?: per |/)[a-z]+)")
_CHANGE_NEXT = re.compile(
    rf"{_MORE_NUMBERS}\)?(?: \([^()]*\))?(?: on average| of)?{_NAME}{{0,5}}?(?: \([^()]*\))?"
    rf" (?:{_CHANGE_NOUN}|{_COMPARATIVE})\b"
)
_OVER_NEXT = re.compile(rf"{_NAME}{{0,3}} over\b")
_SHARE_NEXT = re.compile(r" (?:of|the|as)\b")
_WHOLE_NEXT = re.compile(r" of (?:the|its|their) (?:original|baseline|initial|full)\b")
_BY = re.compile(rf"\bby(?: an?{_NAME}{{1,3}} of)?{_HEDGES}")
_TO = re.compile(rf"(?<!up )(?<!close )\bto{_HEDGES}")
_AFTER_CHANGE_NOUN = re.compile(
    rf"\b{_CHANGE_NOUN}(?: (?:in|of|on|over|for)(?: (?!(?:with|and|at|{_SCORE_VERB})\b)[^ ,;:]+){{1,7}}?)?"
    r"(?: scores?)?"
    rf"(?: \([^()]*\))?(?: (?:of|is|are|was|reach[a-z]*))?{_HEDGES}"
)
_AFTER_CHANGE_VERB = re.compile(rf"\b{_CHANGE_VERB}(?: of)?{_HEDGES}")
_AFTER_SCORE_VERB = re.compile(rf"\b{_SCORE_VERB}(?: state-of-the-art| new| best)*{_HEDGES}")
_AFTER_A_NAME = re.compile(rf"(?:(?<!, )\b(?:of|is|are|was|were|at)|=){_HEDGES}")
_AFTER_A_RECORD = re.compile(
    rf"\b(?:state-of-the-art|best|highest){_NAME}{{0,2}} (?:results?|scores?) of{_HEDGES}"
)
_EARLIER_ITEM = re.compile(
    rf"(?<![\w@.-])[+-]?[\d.]*\d%?(?: [^ ,;]+){{0,7}}?(?:,? and|,)(?: (?:{any_of(BOUNDS)}))? ?$"
)
_RANGING = re.compile(
    r"\b(?:rang(?:e[sd]?|ing)|var(?:y|ies|ied|ying)|gains|improvements|reductions)(?: of)? $"
)

_LIKE_A_GAIN, _LIKE_A_SCORE = 20, 50  # percentages

_SCALE = r"(?:(?P<relative>relative(?:ly)?(?! to\b)|rel\b)|(?P<absolute>absolute(?:ly)?|abs\b))"
_SCALE_INSIDE = re.compile(_SCALE)
_SCALE_NEXT = re.compile(rf"{_MORE_NUMBERS}(?: (?:in|on|of))?{_NAME}{{0,3}}? \(?{_SCALE}(?!:? [+-]?\d)")
_SCALE_BEFORE = re.compile(rf"\b{_SCALE}(?: (?![+-]?\d)[^ ,;()]+){{0,7}}?{_HEDGES}")


@dataclass(frozen=True, slots=True, kw_only=True)
class Context:
    """An amount's sentence, in lower case."""

    before: str
    words: str
    after: str
    effect: str
    trigger: str
    direction: Direction


def unit_after(rest: str, after: str) -> str | None:
    """A unit in the rest of the span, as in "40 tokens/s", or after it, as in "2.1 BLEU points"."""
    after = rest + after
    if found := _UNIT_NEXT.match(after):
        return meaning_of(found[1], UNITS)
    if _POINTS_NEXT.match(after.lower()):
        return POINTS
    return rest.strip() if _COUNTED.fullmatch(rest) else None


def is_range(amount: Amount, context: Context) -> bool:
    """True of "gains ranging from 2 to 5", which is no move from one score to another."""
    return amount.unit == TIMES or context.words.startswith("from +") or bool(_RANGING.search(context.before))


def _is_share(amount: Amount, context: Context) -> bool:
    """As in "with 10% of the parameters"."""
    names_effect = context.effect in context.after[: 50 + len(context.effect)]
    is_part = amount.scale or _SHARE_NEXT.match(context.after)  # a fraction needs no "of"
    return amount.unit == PERCENT and bool((names_effect and is_part) or _WHOLE_NEXT.match(context.after))


def _is_remainder(amount: Amount, context: Context) -> bool:
    """A factor below 1 is what is left, as in "with 0.3x the memory", unless the words make it a change."""
    is_below_one = (
        amount.unit == TIMES and amount.shape is not AmountShape.FROM_TO and max(amount.numbers) < 1
    )
    is_a_change = _BY.search(context.before) or _CHANGE_NEXT.match(context.after) or "factor" in context.words
    return is_below_one and not is_a_change


def _kind_before(before: str, context: Context) -> AmountKind | None:
    if _BY.search(before):
        return AmountKind.CHANGE
    if _TO.search(before):
        return AmountKind.SCORE
    if _AFTER_CHANGE_NOUN.search(before):
        return AmountKind.CHANGE
    if context.direction is not Direction.OTHER and _AFTER_CHANGE_VERB.search(before):
        return AmountKind.CHANGE
    if _AFTER_SCORE_VERB.search(before) or _AFTER_A_RECORD.search(before):
        return AmountKind.SCORE
    if (link := _AFTER_A_NAME.search(before)) and context.effect in before[: link.start()]:
        return AmountKind.SCORE
    earlier = _EARLIER_ITEM.search(before)
    return _kind_before(before[: earlier.start()], context) if earlier else None


def _may_be_a_gain(amount: Amount, context: Context) -> bool:
    """Authors also word a gain like a score: "improves the accuracy of 5.8%"."""
    is_small = amount.unit in (PERCENT, POINTS) and max(amount.numbers) < _LIKE_A_GAIN
    is_a_rise = context.direction is Direction.POSITIVE and name_metric(context.effect).higher_is_better
    return bool(is_small and is_a_rise and not (_TO.search(context.before) or _is_share(amount, context)))


def read_kind(amount: Amount, context: Context) -> AmountKind | None:
    states_change = context.direction is not Direction.OTHER
    if _is_remainder(amount, context):
        return AmountKind.SCORE
    if amount.shape is AmountShape.FROM_TO or amount.unit in (TIMES, ORDERS):
        return AmountKind.CHANGE
    if re.search(r"\+ ?\.?\d|\bhalv|^by |\ban absolute", context.words) or (
        states_change and min(amount.numbers) < 0
    ):
        return AmountKind.CHANGE
    if is_compared(context.after) and not _BY.search(context.before):
        return AmountKind.SCORE
    change_next = _CHANGE_NEXT.match(context.after)
    if change_next and (states_change or not change_next[0].endswith(context.effect)):  # "a 0.3 loss"
        return AmountKind.CHANGE
    kind = _kind_before(context.before, context)
    is_large = amount.unit in (None, PERCENT) and min(amount.numbers) >= _LIKE_A_SCORE
    if kind is AmountKind.CHANGE and is_large and context.before.endswith("("):
        return None  # "a clear improvement (88.4%)" may give the new score
    if kind is AmountKind.SCORE and _may_be_a_gain(amount, context):
        return None
    if kind is not AmountKind.CHANGE and states_change and _OVER_NEXT.match(context.after):
        # "Obtains 2 BLEU over the baseline" reads just like "obtains 90 F1 over five datasets".
        return AmountKind.CHANGE if not kind and re.fullmatch(_CHANGE_VERB, context.trigger) else None
    if kind or not states_change:
        return kind or AmountKind.SCORE
    return AmountKind.SCORE if _is_share(amount, context) else None


def read_scale(amount: Amount, context: Context) -> AmountScale | None:
    """Whether an amount is relative or absolute. None for a bare "5%", which authors write for both."""
    if amount.shape is AmountShape.FROM_TO:
        return None
    if amount.scale or amount.unit in (TIMES, ORDERS):
        return AmountScale.RELATIVE
    if amount.kind is AmountKind.SCORE:
        return AmountScale.RELATIVE if _is_share(amount, context) else None
    stated = (
        _SCALE_INSIDE.search(context.words)
        or _SCALE_NEXT.match(context.after)
        or _SCALE_BEFORE.search(context.before)
    )
    if stated:
        return AmountScale.RELATIVE if stated["relative"] else AmountScale.ABSOLUTE
    if amount.unit:
        has_own_units = amount.unit != PERCENT
    else:  # "by 2 BLEU", but not "5-100 faster"
        is_named = context.after.startswith(f" {context.effect}")
        has_own_units = is_named and not re.fullmatch(f"{_COMPARATIVE}|{_CHANGE_NOUN}", context.effect)
    return AmountScale.ABSOLUTE if amount.kind and has_own_units else None
