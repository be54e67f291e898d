"""Questions that name an operation and ask what it does, and questions that ask for a survey."""

from kg.entities import MethodKind, is_broad_method, method_kind, method_named
from kg.records import Outcome
from queries.question.records import Frame, Intent
from queries.question.sentence import TAKEN, Sentence
from queries.question.words import FILLERS

_GOOD = "improve|help|boost|benefit(?! from)|enhance|pay off"
_BAD = (
    r"hurt|harm|degrade|worsen|damage|impair|backfire|fail|break|not (?:help|work)|go wrong"
    r"|make (?P<object>\w+(?: \w+)?) worse|come at (?:a|the) (?:cost|expense|price)|cause (?:problems|harm)"
    r"|cost(?= [.,])|have (?:\w+ ){0,2}(?:downsides?|drawbacks?|side effects)"
)
_NEUTRAL = "do|affect|change|influence|impact|work|matter|achieve|give|perform|lead to|cause"
# These verbs stay in the sentence, where they name the effect or its direction.
_MOVING = (
    "increase|raise|reduce|lower|decrease|cut|mitigate|prevent|fix|save|make|speed|slow|accelerate|stop|_"
)
_DOWNSIDES = (
    r"downsides?|drawbacks?|disadvantages?|limitations?|pitfalls?|harms|dangers|weaknesses|cons|side effects?"
    r"|failure (?:modes|cases)|(?:negative|adverse|harmful) (?:side )?(?:effects?|results?|impacts?)"
)
_NOT_AN_OPERATION = r"(?:i|we|you|one|it|this|that|there|people|be|my|our|any\w+|some\w+|to|not)\b"
_OPERATION = rf"(?!{_NOT_AN_OPERATION})(?P<operation>[^\s,._]+(?: [^\s,._]+|\.[0-9]\S*){{0,6}}?)"
_ADVERBS = r"(?: (?:ever|really|actually|always|sometimes|still|even|also|\w+ly))*"
_END = r"(?= (?:on|for|in|to|when|with|and|[,._])(?!\S))"
_AUXILIARY = r"(?:does|do|did|can|could|will|would|might)"
_CLAUSE = r"(?:(?<=[.,_] )|(?<=and )|(?<=but )|(?<=so ))"
_ASKS = rf"{_CLAUSE}(?:(?:what|where|when|why|how(?: much| well)?) )?{_AUXILIARY}"
_WONDERS = (
    rf"(?:whether|(?:know|wonder|wondering) if|evidence that|cases (?:where|when)) {_OPERATION}{_ADVERBS}"
)
_NOUN_LEAD = rf"{_CLAUSE}(?:(?:what|which|are|is|there|any|the|some|main|known|tell|me|about|show|list) )*"
_HARMS, _BENEFITS, _OPEN = (Intent.HARMS, Outcome.WORSE), (Intent.FIND, Outcome.BETTER), (Intent.FIND, None)
_FRAMES = (
    (rf"{_ASKS} {_OPERATION}{_ADVERBS} help or (?:hurt|harm)", _OPEN),
    (rf"{_NOUN_LEAD}(?:pros and cons|trade ?offs?) of {_OPERATION}{_END}", _OPEN),
    (rf"{_ASKS} {_OPERATION}{_ADVERBS} (?:{_BAD})", _HARMS),
    (rf"{_WONDERS} (?:can )?(?:hurt|harm|degrade|backfire|fail)s?", _HARMS),
    (
        rf"(?:is|are|can) {_OPERATION}{_ADVERBS} (?:be )?(?:bad|harmful|detrimental|risky)(?= for| to| [.,])",
        _HARMS,
    ),
    (rf"{_NOUN_LEAD}(?:{_DOWNSIDES}) (?:of|to|with) {_OPERATION}{_END}", _HARMS),
    (
        rf"what (?:(?:can )?go(?:es)? wrong|is the catch|do (?:i|we|you) lose) "
        rf"(?:with|by) {_OPERATION}{_END}",
        _HARMS,
    ),
    (rf"{_NOUN_LEAD}(?:harm|risks?|danger|downside|catch) (?:in|to|from) {_OPERATION}{_END}", _HARMS),
    (rf"(?<=^\. ){_OPERATION} (?:downsides|drawbacks|pitfalls|side effects)", _HARMS),
    (rf"(?:what|where|when) {_AUXILIARY} {_OPERATION}{_ADVERBS} (?:{_GOOD})", _BENEFITS),
    (rf"{_NOUN_LEAD}(?:benefits?|advantages?|gains) (?:of|from) {_OPERATION}{_END}", _BENEFITS),
    (rf"what (?:can|do|would) (?:i|we|you) (?:gain|get) from {_OPERATION}{_END}", _BENEFITS),
    (rf"{_ASKS} {_OPERATION}{_ADVERBS}(?: (?:{_GOOD}|{_NEUTRAL})|(?= (?:{_MOVING}) ))", _OPEN),
    (rf"{_WONDERS} (?:help|work|improve|affect)s", _OPEN),
    (
        rf"{_CLAUSE}(?:\w+ )?(?:is|are) {_OPERATION}{_ADVERBS} (?:good|used|useful|helpful|effective|worth)",
        _OPEN,
    ),
    (rf"{_CLAUSE}how (?:good|useful|helpful|effective) (?:is|are) {_OPERATION}(?:{_END}|(?= at ))", _OPEN),
    (rf"{_NOUN_LEAD}(?:effects?|impact|influence|uses) of {_OPERATION}{_END}", _OPEN),
    (rf"{_CLAUSE}(?:when )?should (?:i|we|you) (?:use|try) {_OPERATION}{_END}", _OPEN),
)
_SURVEY = (
    r"what (?:has |have )?(?:changed|happened)|what (?:is )?(?:new|different(?= about| now| in))"
    r"|(?<=^\. )(?:research |recent )?trends|trends (?:in|for|of)"
    r"|(?:survey|overview|landscape|(?<!dialogue )history|evolution|taxonomy) (?:of|on)"
    r"|(?<=^\. )survey(?! (?:responses|data|questions))|literature review (?:of|on)"
    r"|(?:recent|latest) (?:advances|progress|developments|trends)|state of (?:the field|research)"
    r"|(?:main|major|different|common) (?:ways|approaches|methods|techniques|families|directions)"
    r"|(?:kinds|families|types) of (?:methods|approaches|techniques)"
)
_EVOLVED = (
    r"how (?:has|have) (?:\S+ ){1,7}"
    r"(?P<verb>(?:evolved|changed|developed|progressed)(?: over (?:the )?\w+)?)"
)
_SMALL_TALK = (
    r"(?:quick|dumb|silly|stupid|basic|beginner|newbie) question|(?:most|all|half|some) (?:of )?the time"
    r"|at the (?:moment|same time)|in (?:advance|practice|general|particular|short)|for (?:example|instance)"
    r"|i am new to|(?:phd|grad|graduate|masters?) student|state of the art|best practices?|long story short"
)
_SUBORDINATE = {"how", "that", "which", "what", "if", "when", "i", "we", "is", "are"}


def _operation(sentence: Sentence, span: range) -> range | None:
    """The span without filler at its ends, unless it is a clause."""
    if _SUBORDINATE & {*sentence.plain[span.start : span.stop]}:
        return None
    stop = span.stop
    while sentence.is_bound(stop - 1) and sentence.is_bound(stop):  # "in" was part of a name
        stop += 1
    # In "does dropout in NMT help", the task is not part of the operation.
    ends = (at for at in span[1:] if sentence.plain[at] in ("in", "for") and not sentence.is_bound(at))
    stop = next((at for at in ends if sentence.methods_in(range(span.start, at))), stop)
    content = [
        at for at in range(span.start, stop) if sentence.is_bound(at) or sentence.plain[at] not in FILLERS
    ]
    if not content:
        return None
    is_of_a_model = sentence.plain[stop - 1] in ("model", "models")
    return range(content[0], stop if is_of_a_model else content[-1] + 1)


def _is_a_subject(sentence: Sentence, span: range) -> bool:
    """True in "why do LLMs fail at maths", which asks about no method."""
    names = sentence.methods_in(span)
    return bool(names) and all(
        method_kind(name) is MethodKind.MODEL and is_broad_method(name) for name in names
    )


def _has_a_verb(sentence: Sentence, span: range) -> bool:
    """Whether a verb ends the operation. If the next word was consumed, it must be a known method."""
    return sentence.free[span.stop] != TAKEN or method_named(sentence.typed(span)) is not None


def drop_small_talk(sentence: Sentence) -> None:
    for found in sentence.find_all(_SMALL_TALK):
        sentence.drop(found.span())


def take_frame(sentence: Sentence) -> Frame | None:
    if survey := sentence.find(_SURVEY):
        sentence.drop(survey.span())
        return Frame(Intent.SURVEY)
    if evolved := sentence.find(_EVOLVED):
        sentence.drop(evolved.span("verb"))
        return Frame(Intent.SURVEY)
    for pattern, (intent, outcome) in _FRAMES:
        for found in sentence.find_all(pattern):
            named = found.span("operation")
            span = _operation(sentence, named)
            if span and not _is_a_subject(sentence, span) and _has_a_verb(sentence, span):
                harmed = found.span("object") if "<object>" in pattern and found["object"] else range(0)
                sentence.drop(at for at in found.span() if at not in named and at not in harmed)
                return Frame(intent, sentence.take(span), outcome)
    return None
