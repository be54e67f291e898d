"""Questions from the other side, which name an operation and ask what it does."""

import re
from dataclasses import dataclass

from kg.records import Outcome
from queries.question.words import FILLERS, Word

_GOOD = "improve|help|boost|benefit|enhance|speed up"
_BAD = "hurt|harm|degrade|worsen|cost|slow down"
_NEUTRAL = (
    "do|affect|change|influence|impact|work|matter|increase|reduce|lower|decrease|mitigate|make|achieve|give"
)
_OPERATION = r"(?!(?:i|we|you|one|people|be)\b)(?P<operation>.+?)"
_WHERE = r"(?: (?:on|for|in|to)\b|$)"
_FRAMES = [
    (re.compile(pattern), outcome)
    for pattern, outcome in (
        (rf"(?:what|where|when) (?:does|do|did|can) {_OPERATION} (?:{_GOOD})\b", Outcome.BETTER),
        (rf"(?:what|where|when) (?:does|do|did|can) {_OPERATION} (?:{_BAD})$", Outcome.WORSE),
        (
            r"(?:(?:what|where|when|why|how(?: much| well)?) )?(?:does|do|did|can|will|would) "
            rf"{_OPERATION}(?: really| actually)? (?:{_GOOD}|{_BAD}|{_NEUTRAL})\b",
            None,
        ),
        (rf"(?:\w+ )?(?:is|are) {_OPERATION} (?:good|used|useful|helpful|effective|worth it)\b", None),
        (rf"(?:\w+ ){{0,3}}(?:benefits?|advantages?) of {_OPERATION}{_WHERE}", Outcome.BETTER),
        (rf"(?:\w+ ){{0,3}}(?:downsides?|drawbacks?|disadvantages?) of {_OPERATION}{_WHERE}", Outcome.WORSE),
        (rf"(?:\w+ ){{0,3}}(?:effects?|impact|influence|uses|trade ?offs?) of {_OPERATION}{_WHERE}", None),
        (rf"(?:\w+ )?should (?:i|we|you) (?:use|try) {_OPERATION}{_WHERE}", None),
    )
]
# "How to reduce the effect of noise" asks for a method.
_ASKS_FOR_A_METHOD = re.compile(
    r"how to\b|(?:\w+ )?(?:reduce|mitigate|lower|limit|minimize|increase|improve) "
)


@dataclass(frozen=True, slots=True)
class Frame:
    operation: list[Word]
    outcome: Outcome | None
    rest: list[Word]


def find_frame(words: list[Word]) -> Frame | None:
    text = " ".join(word.plain for word in words)
    if _ASKS_FOR_A_METHOD.match(text):
        return None
    for pattern, outcome in _FRAMES:
        if match := pattern.match(text):
            start, end, stop = (len(text[:at].split()) for at in (*match.span("operation"), match.end()))
            while start < end and words[start].plain in FILLERS:
                start += 1
            if start < end:
                return Frame(words[start:end], outcome, words[stop:])
    return None
