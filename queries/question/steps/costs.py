"""Metrics to keep ("without losing BLEU"), and metrics that may get worse ("with worse BLEU")."""

from collections.abc import Iterator

from kg.metrics import Metric, name_metric
from kg.metrics.naming import find_metrics
from queries.question.sentence import DETERMINERS, Sentence

_HEDGE = (
    r"(?:(?:a|an|the|any|its|their|my|our|too|so|much|of|on|lot|big|large|major|real|really|overall|all|it|in"
    r"|significant|noticeable|substantial|\w+ly) )*"
)
_TOLERANCE = (
    r"(?P<tolerance>(?:less than|under|at most|(?:no )?more than|within) [0-9.]+(?: percent| points?)?)"
)
_NONE = (
    r"(?:without|(?:with |at )?(?:almost |virtually |little (?:or|to) )?(?:no|zero)"
    rf"|(?:with|at) (?:only )?(?:a )?(?:minimal|little|negligible|small|minor|tiny|{_TOLERANCE}))"
)
_NOT = r"(?:without|not(?: want to| afford to| willing to)?|never)"
_HARM = (
    r"(?:los(?:e|ing)|(?:hurt|harm|affect|impact|kill|tank|ruin|wreck|destroy|worsen)(?:ing)?"
    r"|(?:sacrific|compromis|compromiz|degrad|damag)(?:e|ing)|giv(?:e|ing) up|trad(?:e|ing) (?:off|away))"
)
_LOSS = (
    r"(?:loss(?:es)?|drops?|degradation|decrease|decline|penalty|hit|sacrifice|regressions?|increase|impact)"
)
_MOVE = r"(?:reducing|lowering|decreasing|dropping|increasing|raising|adding|inflating|blowing up)"
_KEEP = r"(?:keep|maintain|retain)(?:s|ing)?|preserv(?:e|es|ing)|stay(?:s|ing)?|remain(?:s|ing)?"
_MORE = r"(?:extra|additional|added|more|higher)"
# What precedes the metric, and whether words that the catalogue lacks may name one.
_BEFORE_KEPT = (
    (rf"{_NOT} (?:\w+ly )?{_HARM}(?: {_TOLERANCE})?", True),
    (rf"{_NONE} {_HEDGE}(?:{_LOSS}|cost) (?:in|of|to|on)", True),
    (rf"without (?:\w+ly )?{_MOVE}", False),
    (r"without making (?:the |my |our )?\w+(?: less| more)?", False),
    (r"(?:while|whilst) (?:still |also )?(?:keeping|maintaining|retaining|preserving)", True),
    (
        r"(?:while|whilst|but|and|yet|that|must|,) (?:still |also |(?:i |we )?(?:need|want) to )?"
        rf"(?:{_KEEP})",
        False,
    ),
    (
        r"(?:with|at|for|but|,) (?:the |about the )?(?:same|comparable|similar|equal)(?! time)(?: level of)?",
        False,
    ),
    (rf"{_NONE} (?:any )?{_MORE}(?! (?:training|labeled|annotated) (?!cost|time))", False),
    (r"without(?! (?:any )?(?:training|labeled|annotated|human|manual) )", False),
)
_AROUND_KEPT = (
    rf"{_NONE} {_HEDGE}(?P<metric>(?:\w+ )??\w+) {_LOSS}",
    r"(?:as long as|provided|while|but) (?:the )?(?P<metric>(?:\w+ )??\w+) "
    r"(?:(?:must |should |has to )?(?:stays?|remains?|holds?)(?: the same"
    r"| high)?|(?:does|must|should) not \w+)",
)
_FIXED = (
    (r"without slowing(?: \w+)? down|without (?:a |any )?slowdown", "speed"),
    (
        r"without making (?:the |my |our )?\w+ (?:bigger|larger)"
        r"|without (?:a )?(?:bigger|larger) model",
        "model size",
    ),
    (rf"without (?:any |much )?(?:loss|degradation)|{_NONE} degradation|losslessly", "performance"),
)
_SKIPPED = DETERMINERS | {"too", "so", "much", "of", "on", "in", "lot", "good", "model", "overall", "same"}
_LONGEST_METRIC = 4  # words


def _metrics_from(sentence: Sentence, at: int, *, unlisted: bool) -> Iterator[tuple[range, Metric]]:
    """The metrics of a list such as "BLEU or fluency" that starts here."""
    while not sentence.is_content(at) and not sentence.is_a_metric(range(at, at + 1)):
        if sentence.words[at].is_punctuation or sentence.free[at] not in _SKIPPED:
            return
        at += 1
    span = range(at, max(at + 1, min(sentence.phrase_from(at).stop, at + _LONGEST_METRIC)))
    found = find_metrics(sentence.plain[span.start : span.stop])
    if found and (unlisted or not sentence.methods_in(span)):
        span = range(span.start, span.start + found[-1].end)
    elif not unlisted:
        return
    yield span, name_metric(sentence.text(span))
    if sentence.free[span.stop] in ("and", "or", "nor"):
        yield from _metrics_from(sentence, span.stop + 1, unlisted=False)


def take_kept(sentence: Sentence) -> list[Metric]:
    kept: dict[int, Metric] = {}

    def take(lead: range, span: range, metric: Metric, tolerance: range | None) -> None:
        if tolerance:
            sentence.ignore(tolerance)
        sentence.drop(lead)
        sentence.take(span)
        kept[span.start] = metric

    for pattern in _AROUND_KEPT:
        for found in sentence.find_all(pattern):
            if sentence.is_a_metric(span := found.span("metric")):
                tolerance = found.span("tolerance") if "<tolerance>" in pattern else None
                take(found.span(), span, name_metric(found["metric"]), tolerance)
    for pattern, unlisted in _BEFORE_KEPT:
        for found in sentence.find_all(pattern):
            tolerance = found.span("tolerance") if "<tolerance>" in pattern else None
            for span, metric in list(_metrics_from(sentence, found.span().stop, unlisted=unlisted)):
                take(found.span(), span, metric, tolerance)
                tolerance = None
    for pattern, name in _FIXED:
        for found in sentence.find_all(pattern):
            sentence.drop(found.span())
            kept[found.span().start] = name_metric(name)
    return [kept[at] for at in sorted(kept)]


# What precedes the metric, and the polarity for which that is a loss.
_BEFORE_CONCEDED = (
    (
        r"(?:with|but) (?:a |slightly |somewhat )*(?:worse|poorer|degraded)|at the (?:cost|expense|price) of",
        None,
    ),
    (r"(?:with|but) (?:a |some |slightly )*(?:lower|reduced|less|(?:loss|drop) (?:in|of))", True),
    (r"(?:with|but) (?:slightly )?(?:higher|increased)", False),
    (
        r"(?:while|by|but|even if (?:it|i|we|that)) (?:los(?:e|es|ing)|hurt(?:s|ing)?|sacrific\w+)(?: some)?",
        None,
    ),
)
_WORSENS = r"(?:drops?|suffers?|falls?|degrades?|go(?:es)? down|(?:gets?|be|is) (?:a bit |slightly )?worse)"
_AROUND_CONCEDED = (
    rf"(?:even if|ok if|okay if|fine if) (?:the |my |our )?(?P<metric>(?:\w+ )??\w+) {_WORSENS}",
    rf"(?:but|,) (?:the |my |our )?(?P<metric>(?:\w+ )??\w+) (?:can|may) {_WORSENS}",
)
_BEFORE_WAIVED = r"not (?:really )?(?:care|worry|worried) about|regardless of|never mind|no matter"
_AFTER_WAIVED = r"(?:does not matter|is not (?:important|an issue|a concern|a problem)|is no object)"


def ignore_waived(sentence: Sentence) -> None:
    """In "faster, and I don't care about BLEU", BLEU is neither an effect nor a cost."""
    for found in sentence.find_all(_BEFORE_WAIVED):
        for span, _ in list(_metrics_from(sentence, found.span().stop, unlisted=False)):
            sentence.drop(found.span())
            sentence.ignore(span)
    for found in sentence.find_all(_AFTER_WAIVED):
        if sentence.is_a_metric(span := sentence.phrase_before(found.span().start)):
            sentence.drop(found.span())
            sentence.ignore(span)


def take_conceded(sentence: Sentence) -> list[str]:
    conceded = []
    for pattern in _AROUND_CONCEDED:
        for found in sentence.find_all(pattern):
            if sentence.is_a_metric(span := found.span("metric")):
                sentence.drop(found.span())
                sentence.take(span)
                conceded.append(name_metric(found["metric"]).name)
    for pattern, polarity in _BEFORE_CONCEDED:
        for found in sentence.find_all(pattern):
            for span, metric in list(_metrics_from(sentence, found.span().stop, unlisted=False)):
                if polarity in (None, metric.higher_is_better):
                    sentence.drop(found.span())
                    sentence.take(span)
                    conceded.append(metric.name)
    return conceded
