"""The grammar of an amount's own words: numbers, how they are joined, their unit and their bound."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from kg.amounts.records import PERCENT, TIMES, Amount, AmountBound, AmountScale, AmountShape
from kg.amounts.vocabulary import (
    BOUNDS,
    DENOMINATORS,
    MULTIPLIERS,
    NUMBER_WORDS,
    UNITS,
    any_of,
    meaning_of,
)

_FLAGS = re.IGNORECASE | re.ASCII
_WORD = f"(?:{'|'.join(NUMBER_WORDS)})"
_DIGITS = r"(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+"
_FILLER = r"an?|the|by|of|only|just|slightly|well|average|additional|absolute|relative|factors?|between|from"
_LEAD = re.compile(rf" ?(?:(?P<bound>{any_of(BOUNDS)})(?!(?<=[a-z])[a-z])|(?:{_FILLER})\b|[a-z ]*=)", _FLAGS)
_TERM = re.compile(
    rf"""\ ?(?P<sign>[+-])?\ ?(?P<prefix>[x×$])?
    (?: (?P<digits>{_DIGITS})
      | (?:(?P<numerator>{_WORD})[ -])?(?P<denominator>{"|".join(DENOMINATORS)})s?\b
      | (?P<verb>twice|doubl|tripl|quadrupl|halv)(?:e[sd]?|ing)?\b
      | (?P<tens>[a-z]+ty[ -])?(?P<word>{_WORD})(?=\b|fold)
      | (?<=\ban\ )(?=order\b) )
    (?:\ ?(?P<multiplier>hundred|thousand|million|billion|(?-i:[kKMB]))\b)?
    (?:\ ?%?\ ?(?:±|\+/-)\ ?(?:{_DIGITS}))?
    (?P<plus>\+(?!\ ?\d))?
    (?:[ -]?(?:\(?(?:absolute|relative)\)?\ )?(?P<unit>(?-x:{any_of(UNITS)}))(?!(?<=[a-z])[a-z]))?
    (?P<more>\+(?!\ ?\d)|\ (?:and|or)\ (?:more|higher|above)\b)?""",
    _FLAGS | re.VERBOSE,
)
_JOINER = re.compile(r" ?(?:(?P<arrow>→|->)|(?P<range>-+|~|(?:up )?to\b)|,? ?(?:and\b|&)|, |/)", _FLAGS)
_SMALL_FRACTION = re.compile(r"([1-9])/([1-9]\d{0,2})(?:th)?$", _FLAGS)
_ANOTHER_NUMBER = re.compile(r"^[^ )]|(?<![\w@.-])[.-]?\d")
_FACTORS = {"twice": 2, "doubl": 2, "tripl": 3, "quadrupl": 4}
_PREFIX_UNITS = {"x": TIMES, "×": TIMES, "$": "USD"}


@dataclass(frozen=True, slots=True)
class _Term:
    number: Decimal
    unit: str | None
    multiplier: int = 1
    is_fraction: bool = False


def _fraction(numerator: int, denominator: int) -> _Term:
    return _Term(round(Decimal(100 * numerator) / denominator, 2), PERCENT, is_fraction=True)


def _term(found: re.Match[str]) -> _Term:
    parts = {name: (words or "").lower() for name, words in found.groupdict().items()}
    if parts["denominator"] or parts["verb"] == "halv":
        return _fraction(NUMBER_WORDS.get(parts["numerator"], 1), DENOMINATORS.get(parts["denominator"], 2))
    if parts["verb"]:
        return _Term(Decimal(_FACTORS[parts["verb"]]), TIMES)
    spelled = NUMBER_WORDS.get(parts["tens"][:-1], 0) + NUMBER_WORDS.get(parts["word"], 1)
    number = Decimal(parts["digits"].replace(",", "") or spelled)
    return _Term(
        -number if parts["sign"] == "-" else number,
        _PREFIX_UNITS.get(parts["prefix"]) or meaning_of(found["unit"] or "", UNITS),
        MULTIPLIERS.get(parts["multiplier"], 1),
    )


def _lead(text: str, start: int) -> tuple[list[AmountBound], int]:
    """The bounds among the words that come before a number, and where those words end."""
    bounds = []
    while found := _LEAD.match(text, start):
        if bound := meaning_of(found["bound"] or "", BOUNDS):
            bounds.append(bound)
        start = found.end()
    return bounds, start


def _shape(joiners: list[re.Match[str]], lead: str) -> AmountShape | None:
    if not joiners:
        return AmountShape.SINGLE
    if not any(joiner.lastgroup for joiner in joiners):
        return AmountShape.RANGE if "between" in lead and len(joiners) == 1 else AmountShape.LIST
    if len(joiners) > 1:
        return None
    is_move = joiners[0]["arrow"] or ("from" in lead and "to" in joiners[0][0].lower())
    return AmountShape.FROM_TO if is_move else AmountShape.RANGE


def _numbers(terms: list[_Term], shape: AmountShape) -> tuple[float, ...]:
    if shape is AmountShape.RANGE and terms[0].multiplier == 1 and terms[0].number < terms[1].number:
        terms = [replace(terms[0], multiplier=terms[1].multiplier), terms[1]]  # "5-10 million"
    return tuple(float(term.number * term.multiplier) for term in terms)


def _amount(terms: list[_Term], shape: AmountShape, bounds: list[AmountBound], lead: str) -> Amount | None:
    unit = terms[-1].unit
    if any(term.unit not in (None, unit) for term in terms):
        return None
    if "factor" in lead:
        unit = unit or TIMES
    return Amount(
        numbers=_numbers(terms, shape),
        shape=shape,
        unit=unit,
        bound=bounds[0] if bounds else None,
        scale=AmountScale.RELATIVE if terms[0].is_fraction else None,
    )


def read_numbers(text: str) -> tuple[Amount, str] | None:
    """The amount that a text starts with, and the rest of it, such as a metric's name.

    None if any number is left unexplained.
    """
    bounds, position = _lead(text, 0)
    lead = text[:position].lower()
    position += text.startswith(" ", position)
    if fraction := _SMALL_FRACTION.match(text, position):
        # "1/3" is a third, but "2/3" may as well be two results.
        terms = [_fraction(1, int(fraction[2]))]
        amount = _amount(terms, AmountShape.SINGLE, bounds, lead) if fraction[1] == "1" else None
        return (amount, "") if amount else None
    found = _TERM.match(text, position)
    if not found:
        return None
    matches, joiners = [found], []
    while joiner := _JOINER.match(text, matches[-1].end()):
        later_bounds, position = _lead(text, joiner.end())
        if not (found := _TERM.match(text, position)):
            break
        if later_bounds and later_bounds[:1] != bounds[:1]:
            return None
        matches.append(found)
        joiners.append(joiner)
    last = matches[-1]
    if last["plus"] or last["more"]:
        bounds.append(AmountBound.AT_LEAST)
    rest, shape = text[last.end() :], _shape(joiners, lead)
    if shape is None or _ANOTHER_NUMBER.search(rest):
        return None
    amount = _amount([_term(each) for each in matches], shape, bounds, lead)
    return (amount, rest) if amount else None
