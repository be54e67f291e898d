"""Which way a question wants its effect to go."""

from kg.metrics import Metric
from kg.metrics.cues import Cue
from kg.records import Direction, Outcome
from queries.question.records import Frame, Intent
from queries.question.sentence import Sentence
from queries.question.steps.effects import Effect

_COMPLAINT = (
    r"my|our|too|fix|why|stop|avoid\w*|prevent\w*|mitigat\w+|recover\w*|after|keeps?|problem|less slow\w*"
)
_ASKS_HOW = r"how|ways?|make|methods|techniques|tricks|tips|too|need|want|fix\w*|help|less|get|ideas"


def _general_cue(sentence: Sentence) -> Cue | None:
    """Which way a question wants things to go, where no word is attached to a metric."""
    cues = (sentence.cue_at(at) for at in range(len(sentence.free)) if not (at and sentence.is_a_means(at)))
    return next(filter(None, cues), Cue.GOOD if sentence.find(_ASKS_HOW) else None)


def _aim(
    sentence: Sentence, cue: Cue | None, metric: Metric | None
) -> tuple[Outcome | None, Direction | None]:
    """The outcome that a question asks for, and the way that its effect then moves."""
    if cue is None:
        return None, None
    higher_is_better = metric.higher_is_better if metric else True
    if cue in (Cue.UP, Cue.DOWN) and (metric is None or higher_is_better is None):
        return None if metric else Outcome.BETTER, Direction.POSITIVE if cue is Cue.UP else Direction.NEGATIVE
    if higher_is_better is None:
        higher_is_better = cue is not Cue.RELIEF
    is_worse = cue in (Cue.BAD, Cue.DOWN if higher_is_better else Cue.UP)
    # Whoever says "my accuracy drops" wants it back.
    if is_worse and not sentence.find(_COMPLAINT) and (metric or sentence.find("what|which")):
        return Outcome.WORSE, Direction.NEGATIVE if higher_is_better else Direction.POSITIVE
    return Outcome.BETTER, Direction.POSITIVE if higher_is_better else Direction.NEGATIVE


def read_aim(
    sentence: Sentence, frame: Frame, asked: list[Effect], metric: Metric | None, *, has_a_problem: bool
) -> tuple[Intent, Outcome | None, Direction | None]:
    cue = asked[0].cue if asked else None
    if frame.operation:
        # "Does retrieval increase latency?" asks about a harm too.
        if frame.intent is Intent.FIND and _aim(sentence, cue, metric)[0] is Outcome.WORSE:
            return Intent.HARMS, Outcome.WORSE, None
        return frame.intent, frame.outcome, None
    if cue is None and (general := _general_cue(sentence)):
        cue = Cue.GOOD if asked else general  # a word far from the metric may be about something else
    # "My model hallucinates" is a complaint.
    has_a_problem |= bool(metric and metric.higher_is_better is False and sentence.find(_COMPLAINT))
    outcome, movement = _aim(sentence, cue or (Cue.GOOD if has_a_problem else None), metric)
    return frame.intent, frame.outcome or outcome, movement
