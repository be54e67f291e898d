"""Whether a claim is good news.

`positive` covers both "went up" and "got better", and `negative` both "went down" and "got worse", so the
metric's polarity and the words round the effect decide. A harm needs words that state it: the direction alone
gives `unknown`.
"""

import re

from kg.amounts import AmountShape
from kg.amounts.numbers import read_numbers
from kg.metrics.catalogue import Metric
from kg.metrics.clauses import Clause
from kg.metrics.cues import Cue, cue_of
from kg.metrics.naming import find_metrics
from kg.records import Claim, Direction, Outcome
from kg.text.spelling import plain_words

_WORDS_AFTER = 4
_SURE_OF_A_HARM = 0.8
_FITTING = {
    Direction.POSITIVE: {Cue.GOOD, Cue.UP, Cue.BAD, Cue.DOWN, Cue.RELIEF},
    Direction.NEGATIVE: {Cue.DOWN, Cue.RELIEF, Cue.BAD},
}
# Phrases whose words look like a change and are none.
_NO_CHANGE = re.compile(
    r"\b(?:worst[- ](?:case|group|class)|(?:lower|upper)[- ]bound|drop-in|(?:small|larg|long|high"
    r"|low)e[rs]t?-\w+)"
)
_EFFICIENT = re.compile(r"\b(more|less)(?:[- ]\w+){0,2}?[- ](?:efficient|economical|friendly)(?:ly)?\b")
_GAIN_NEXT = re.compile(r"(?: (?:scores?|points?))? (?:gain|improvement|boost|speed-?up|saving)s?\b")
_GAIN_BEFORE = re.compile(
    r"\b(?:improv(?:es?|ed|ing)|boost(?:s|ed|ing)?|better|(?:gain|improvement)s? (?:in|of|on))(?: the| its"
    r"| [+\d.%]+)? $"
)
_DROP_NEXT = re.compile(r"(?: (?:scores?|points?))? (?:drop|loss|losse|degradation|decrease|decline|gap)s?\b")
_DROP_BEFORE = r"(?:gap|drop|loss|degradation|decline)s? (?:in|of|on|to|between)\b"
_LESSENED = (
    r"\b(?:(?:reduct?|mitigat|alleviat|narrow|clos|minimi[sz]|avoid|prevent)(?:e|e?s|ed|ing|ion)?"
    r"|less|smaller|fewer)"
)
_LESSENED_DROP = re.compile(rf"{_LESSENED}(?: \w+){{0,2}} {_DROP_BEFORE}(?: [^\s,]+){{0,3}} $")
_LESSENED_BEFORE = re.compile(rf"{_LESSENED}(?: (?!and\b)\w+){{0,2}} $")
# Less of these is as often the aim as a harm: "reduces spurious correlation", "the attack's success rate".
_TWO_SIDED = re.compile(
    r"correlation|success|similarity|complexity|density|adversar|attack|token|probability"
)
_COST_WORDS = frozenset(
    [
        "additional",
        "extra",
        "overhead",
        "added",
        "adds",
        "incurs",
        "incurring",
        "increment",
        "high",
        "introduce",
        "introduces",
        "induces",
    ]
)


def _first_cue(words: list[str]) -> Cue | None:
    return next(filter(None, map(cue_of, words)), None)


def _words(text: str) -> list[str]:
    return plain_words(_NO_CHANGE.sub("", text))


def _cue_beside(clause: Clause, direction: Direction) -> Cue | None:
    """The trigger's cue or, failing that, the nearest one in the effect's clause that fits the direction."""
    before, after = _words(clause.before), _words(clause.after)
    if clause.trigger in _COST_WORDS or _COST_WORDS.intersection(before[-1:]):
        return Cue.UP
    if clause.trigger not in clause.effect and (cue := _first_cue(plain_words(clause.trigger))):
        return cue
    nearby = [
        *enumerate(reversed(before)),
        *((2 * distance + 1, word) for distance, word in enumerate(after[:_WORDS_AFTER])),
    ]
    cues = (cue_of(word) for _, word in sorted(nearby))
    return next((cue for cue in cues if cue in _FITTING.get(direction, ())), None)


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
    words = re.sub(r"\bspeed(?:s|ing)? ups?\b", "speedup", " ".join(_words(effect)))
    return _first_cue([word for word in words.split() if word not in plain_words(metric.name)])


def _states_a_gain(clause: Clause) -> bool:
    """Whether the words that touch the effect call it a gain, whatever its trigger and direction are."""
    near = f"{clause.before[-45:]}{clause.effect}{clause.after[:12]}"
    if (efficient := _EFFICIENT.search(near)) and " and " not in near[efficient.end() :].replace(
        clause.after[:12], ""
    ):
        return efficient[1] == "more"
    if _LESSENED_DROP.search(clause.before):
        return True
    if _DROP_NEXT.match(clause.after) or _DROP_NEXT.search(clause.effect):
        return bool(_LESSENED_BEFORE.search(clause.before))
    if _GAIN_NEXT.match(clause.after) or _GAIN_NEXT.search(clause.effect):
        governing = _words(clause.before.rpartition(" and ")[2])[-3:]  # "diminishes the efficiency gain"
        return not {Cue.DOWN, Cue.BAD} & set(map(cue_of, governing))
    return bool(_GAIN_BEFORE.search(_NO_CHANGE.sub("", clause.before).rstrip() + " "))


def _is_doubtful_harm(clause: Clause, metric: Metric) -> bool:
    """Whether a move may be the aim, or another metric's, as in "reduces bias and stability"."""
    if _TWO_SIDED.search(clause.effect) or clause.trigger in ("smaller", "shorter", "fewer", "efficient"):
        return True
    _, trigger, between = clause.before.rpartition(clause.trigger or "\0")
    others = find_metrics(plain_words(between)) if trigger else []
    return any(each.metric.higher_is_better is (not metric.higher_is_better) for each in others)


def _movement(clause: Clause, direction: Direction, metric: Metric) -> Outcome:
    """The outcome from the cue words alone, before negation and trade-offs are considered."""
    if (efficient := _EFFICIENT.search(clause.before[-6:] + clause.effect + clause.after[:12])) and efficient[
        1
    ] == "less":
        return Outcome.WORSE
    within = _outcome_of(_change_within(clause.effect, metric), metric)
    if within is not Outcome.UNKNOWN:
        return within
    if direction is Direction.OTHER:
        return Outcome.UNKNOWN
    cue = _cue_beside(clause, direction)
    if direction is Direction.POSITIVE and (metric.higher_is_better or cue is None):
        # With no word for a rise, `positive` is praise, as in "a new state of the art in perplexity".
        return Outcome.BETTER
    if cue not in _FITTING[direction]:
        return Outcome.BETTER if metric.higher_is_better is False else Outcome.UNKNOWN
    if metric.higher_is_better and cue is Cue.RELIEF:
        return Outcome.UNKNOWN
    outcome = _outcome_of(cue, metric)
    is_doubtful = outcome is Outcome.WORSE and cue is not Cue.BAD and _is_doubtful_harm(clause, metric)
    return Outcome.UNKNOWN if is_doubtful else outcome


def _by_rule(clause: Clause, claim: Claim, metric: Metric) -> Outcome:
    moved = _movement(clause, claim.direction, metric)
    is_measured_harm = moved is Outcome.WORSE and claim.amount  # "a minimal drop of 2.8%"
    if clause.denies_harm() and not is_measured_harm:
        # "No increase" means that latency is preserved, but for accuracy it only denies a gain.
        denies_a_rise = metric.higher_is_better and re.search(r"\bincreas\w+(?: \S+){0,3} $", clause.before)
        return Outcome.UNKNOWN if denies_a_rise else Outcome.PRESERVED
    if clause.is_denied():
        is_harm = moved is Outcome.WORSE or clause.price()
        return Outcome.PRESERVED if is_harm and "whether" not in clause.before else Outcome.UNKNOWN
    if _states_a_gain(clause) and not clause.says_level():
        return Outcome.BETTER
    if price := clause.price():
        return (
            Outcome.UNKNOWN
            if {Cue.GOOD, Cue.RELIEF} & set(map(cue_of, plain_words(price)))
            else Outcome.WORSE
        )
    if claim.direction is Direction.OTHER and moved is Outcome.UNKNOWN:
        keeps_a_share = metric.higher_is_better and clause.keeps_a_share()
        is_level = clause.has_level_trigger() or clause.says_level() or keeps_a_share
    else:
        is_level = moved is not Outcome.WORSE and clause.says_only_level()
    return Outcome.PRESERVED if is_level else moved


def _is_belied_harm(clause: Clause) -> bool:
    is_small = re.search(r"\b(?:minimal|little|negligibl)", clause.before + clause.after)
    return (clause.denies_harm() and not is_small) or (_states_a_gain(clause) and not clause.price())


def _ends_show_a_gain(claim: Claim, metric: Metric) -> bool:
    """As in "brings WER from 18.2 to 11.5"."""
    read = read_numbers(claim.amount.text) if claim.amount else None
    if not read or read[0].shape is not AmountShape.FROM_TO:
        return False
    before, after = read[0].numbers
    return metric.higher_is_better is (after > before)


def _is_plain_change(claim: Claim, metric: Metric) -> bool:
    """Whether the model's harm can stand although the rules don't know its words."""
    is_sure = claim.amount is not None or claim.confidence >= _SURE_OF_A_HARM
    return is_sure and claim.direction is not Direction.OTHER and metric.higher_is_better is not None


def read_outcome(abstract: str, claim: Claim, metric: Metric) -> Outcome:
    """The stated outcome, or the rules' where the model is unsure. A harm needs the most evidence."""
    stated, is_certain = claim.stated_outcome, claim.confidence >= 1  # a label or a user's correction
    if stated and (is_certain or stated in (Outcome.BETTER, Outcome.PRESERVED)):
        return stated
    clause = Clause.of(abstract, claim)
    ruled = _by_rule(clause, claim, metric)
    if stated is Outcome.WORSE:
        is_backed = ruled is Outcome.WORSE or _is_plain_change(claim, metric)
        is_belied = _is_belied_harm(clause) or _ends_show_a_gain(claim, metric)
        return Outcome.WORSE if is_backed and not is_belied else Outcome.UNKNOWN
    if stated is Outcome.UNKNOWN and ruled is Outcome.WORSE and not claim.amount:
        return Outcome.UNKNOWN
    return ruled
