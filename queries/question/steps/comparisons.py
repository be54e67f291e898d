"""Questions that compare: "A vs B", "is A better than B", "what beats B"."""

from kg.entities import method_named
from kg.records import Outcome
from queries.matching.tasks import TaskNames
from queries.question.records import Frame, Intent
from queries.question.sentence import Found, Sentence

_ADVERBS = r"(?:(?:really|actually|still|always|ever|any|much|\w+ly|performs?|works?|do|does) )*"
_BEATS = r"(?:beat(?:s|en|ing)?|outperform(?:s|ed|ing)?|surpass(?:es|ed)?|improves? (?:on|over|upon))"
_THAN = r"(?:better|worse|stronger|weaker|(?P<metric>\w+er|(?:more|less) \w+(?: \w+)?)) than|superior to"
_RELATION = rf"{_ADVERBS}(?:{_BEATS}|{_THAN}|as (?:good|well) as)"
_BETWEEN = r"vs|versus|compared? (?:to|with|against)|compares (?:to|with)|stacks? up (?:against|to)"
# What must come before the first side, and what stands between the two.
_PAIRS = (
    ("", _BETWEEN),
    (
        r"compare|comparing|comparison (?:of|between)|(?:differences?|choose|choosing) between",
        "and|with|to|against",
    ),
    (
        r"should (?:i|we) (?:use|pick|choose|go with|try)|which (?:\w+ ){1,4},|better (?:,|to(?: use)?)",
        "or(?: to)?(?: use)?",
    ),
    (r"is|are|does|do|did|can|will|would", _RELATION),
)
_CHOICE = r"which (?:one )?(?:is|works|performs|should|wins)"
_ASKS_FOR_RIVALS = (
    r"what|which|who|anything|anyone|something|alternatives?|methods?|models?|approaches|papers?|techniques"
    r"|how (?:to|can|do)|ways? to"
)


def _second_side(sentence: Sentence, at: int, tasks: TaskNames) -> range:
    """The second side, less any trailing task or metric: "autoregressive [translation]"."""
    span = sentence.phrase_from(at)
    if method_named(sentence.typed(span)):
        return span
    for stop in reversed(span[1:]):
        tail = range(stop, span.stop)
        if not sentence.words[stop].hyphenated and (
            tasks.exactly(sentence.text(tail)) or sentence.is_a_metric(tail)
        ):
            return range(span.start, stop)
    return span


def _drop_relation(sentence: Sentence, relation: Found, pattern: str) -> None:
    """Drop the comparing words, except one that names an effect: the "faster" of "faster than"."""
    metric = relation.span("metric") if "<metric>" in pattern else range(0)
    sentence.drop(at for at in relation.span() if at not in metric)


def _names_a_metric(sentence: Sentence, span: range) -> bool:
    ends_in_one = any(sentence.is_a_metric(range(start, span.stop)) for start in span)
    return ends_in_one and not method_named(sentence.typed(span))


def _pair(sentence: Sentence, lead: str, between: str, tasks: TaskNames) -> Frame | None:
    lead_ends = (
        {sentence.phrase_from(each.span().stop).start for each in sentence.find_all(lead)} if lead else set()
    )
    for found in sentence.find_all(between):
        first = sentence.phrase_before(found.span().start)
        second = _second_side(sentence, found.span().stop, tasks)
        is_led = not lead or first.start in lead_ends or (between.startswith("or") and sentence.find(_CHOICE))
        if not (first and second and is_led) or sentence.is_bound(found.span().start):
            continue
        if sentence.is_a_metric(first) and sentence.is_a_metric(second):
            continue  # "speed vs accuracy" is a trade-off
        _drop_relation(sentence, found, between)
        if found[0].startswith("compared") and _names_a_metric(sentence, first):
            return None  # "fewer parameters compared to LoRA" has an aim and a yardstick, not two sides
        one, other = sentence.take(first), sentence.take(second)
        # In "sparse vs dense retrieval" both sides share the last word.
        shared = f"{one} {sentence.words[second[-1]].typed}"
        if len(second) > 1 and not method_named(one) and method_named(shared):
            one = shared
        return Frame(Intent.COMPARE, operation=one, sides=(one, other))
    return None


def _rivals(sentence: Sentence, tasks: TaskNames) -> Frame | None:
    pattern = rf"{_RELATION}|(?:alternatives?|successors?) to|replacements? for|use instead of"
    asking = sentence.find(_ASKS_FOR_RIVALS)
    for found in sentence.find_all(pattern):
        span = _second_side(sentence, found.span().stop, tasks)
        is_asked = found.span().start == 1 or (asking and asking.span().start <= found.span().start)
        name = sentence.typed(span)
        baseline = method_named(name) if span else None
        if is_asked and (baseline or name != name.lower()) and "worse" not in found[0]:
            _drop_relation(sentence, found, pattern)
            sentence.take(span)
            return Frame(Intent.COMPARE, outcome=Outcome.BETTER, sides=(name,), baseline=baseline)
    return None


def _is_a_bare_choice(sentence: Sentence) -> bool:
    """True of a question that opens with two methods: "LoRA or adapters?"."""
    first = sentence.phrase_from(1)
    if not first or sentence.free[first.stop] != "or":
        return False
    return all(method_named(sentence.typed(span)) for span in (first, sentence.phrase_from(first.stop + 1)))


def take_comparison(sentence: Sentence, tasks: TaskNames) -> Frame | None:
    if _is_a_bare_choice(sentence) and (choice := _pair(sentence, "", "or", tasks)):
        return choice
    for lead, between in _PAIRS:
        if frame := _pair(sentence, lead, between, tasks):
            return frame
    return _rivals(sentence, tasks)
