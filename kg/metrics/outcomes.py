"""Whether a claim is good news.

`positive` covers both "went up" and "got better", and `negative` both "went down" and "got worse".
Where higher is better the two agree. Elsewhere the trigger, or the words round the effect, decide.
"""

import re

from kg.metrics.catalogue import Metric
from kg.metrics.cues import Cue, cue_of
from kg.records import Claim, Direction, Outcome
from kg.text.spelling import plain_words

_CLAUSE_END = re.compile(r"[.;:!?](?:\s|$)|\b(?:while|whilst|but|whereas|although|without|despite)\b")
_NEARBY_CHARACTERS = 120
_WORDS_AFTER = 4
_NEGATED = re.compile(
    r"\b(?:no|not(?!\s+(?:only|just|merely)\b)|without|negligible|minimal|little)\b(?:\W+\w+){0,2}\W*$",
    re.IGNORECASE,
)
_PRICE = re.compile(r"\bat (?:the|a|some) (?:\w+ )?(?:cost|price|expense) (?:of|in)(?: [^\s,;]+){0,3} $")
_FITTING = {
    Direction.POSITIVE: {Cue.GOOD, Cue.UP, Cue.BAD, Cue.DOWN, Cue.RELIEF},
    Direction.NEGATIVE: {Cue.DOWN, Cue.RELIEF, Cue.BAD},
}


def _first_cue(words: list[str]) -> Cue | None:
    return next(filter(None, map(cue_of, words)), None)


def _cue_beside(abstract: str, claim: Claim) -> Cue | None:
    """The trigger's cue or, failing that, the nearest one in the effect's clause."""
    effect, trigger = claim.effect, claim.trigger
    outside = trigger and not effect.start <= trigger.start < effect.end
    if trigger and outside and (cue := _first_cue(plain_words(trigger.text))):
        return cue
    before = _CLAUSE_END.split(abstract[max(0, effect.start - _NEARBY_CHARACTERS) : effect.start])[-1]
    after = _CLAUSE_END.split(abstract[effect.end : effect.end + _NEARBY_CHARACTERS])[0]
    nearby = [
        *enumerate(reversed(plain_words(before))),
        *((2 * distance + 1, word) for distance, word in enumerate(plain_words(after)[:_WORDS_AFTER])),
    ]
    cues = (cue_of(word) for _, word in sorted(nearby))
    return next((cue for cue in cues if cue in _FITTING.get(claim.direction, ())), None)


def _outcome_of(cue: Cue | None, metric: Metric) -> Outcome:
    if cue in (Cue.GOOD, Cue.RELIEF):
        return Outcome.BETTER
    if cue is Cue.BAD:
        return Outcome.WORSE
    if cue is None or metric.higher_is_better is None:
        return Outcome.UNKNOWN
    return Outcome.BETTER if (cue is Cue.UP) == metric.higher_is_better else Outcome.WORSE


def _change_within(effect: str, metric: Metric) -> Cue | None:
    """The change that an effect's own words state, as in "error reduction" and "speedup"."""
    words = " ".join(plain_words(effect))
    words = re.sub(r"\bspeed(?:s|ing)? ups?\b", "speedup", words)
    return _first_cue([word for word in words.split() if word not in plain_words(metric.name)])


def _is_the_price(abstract: str, claim: Claim) -> bool:
    """As in "better, at the cost of higher latency", where the trigger is often the gain's."""
    start = max(0, claim.effect.start - _NEARBY_CHARACTERS)
    price = _PRICE.search(abstract, start, claim.effect.start)
    if not price or _NEGATED.search(abstract[start : price.start()]) or _NEGATED.search(price[0]):
        return False
    return not {Cue.GOOD, Cue.RELIEF} & set(map(cue_of, plain_words(price[0])))


def read_outcome(abstract: str, claim: Claim, metric: Metric) -> Outcome:
    if claim.stated_outcome:
        return claim.stated_outcome
    if _is_the_price(abstract, claim):
        return Outcome.WORSE
    within = _outcome_of(_change_within(claim.effect.text, metric), metric)
    if within is not Outcome.UNKNOWN:
        if _NEGATED.search(abstract[max(0, claim.effect.start - _NEARBY_CHARACTERS) : claim.effect.start]):
            return Outcome.UNKNOWN
        lessened = within is Outcome.WORSE and _cue_beside(abstract, claim) in (Cue.DOWN, Cue.RELIEF)
        return Outcome.BETTER if lessened else within
    if claim.direction is Direction.OTHER:
        return Outcome.UNKNOWN
    rose = claim.direction is Direction.POSITIVE
    if metric.higher_is_better:
        return Outcome.BETTER if rose else Outcome.WORSE
    cue = _cue_beside(abstract, claim)
    if cue not in _FITTING[claim.direction]:
        # With no word for a rise, `positive` is praise, as in "a new state of the art in perplexity".
        cue = Cue.GOOD if rose else Cue.DOWN
    return _outcome_of(cue, metric)
