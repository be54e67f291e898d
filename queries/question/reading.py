"""A question's path from words to slots. Each step takes the words that it understands."""

from collections.abc import Iterable
from dataclasses import replace

from kg.metrics import Aspect, Metric, name_metric
from kg.metrics.cues import Cue
from kg.records import Direction, Outcome
from kg.text.terms import spaced_stems
from queries.matching.effects import EffectNames
from queries.matching.tasks import TaskNames
from queries.question.given import Remarks, given_metric, given_operation, given_tasks
from queries.question.records import Frame, Intent, Reading
from queries.question.sentence import Sentence
from queries.question.spelling import Speller
from queries.question.steps.comparisons import take_comparison
from queries.question.steps.costs import take_conceded, take_kept
from queries.question.steps.descriptions import Description, Meaning, take_descriptions
from queries.question.steps.effects import Effect, aim, by_importance, general_cue, take_effects
from queries.question.steps.exclusions import take_exclusions
from queries.question.steps.frames import take_frame
from queries.question.steps.scope import take_dataset, take_venue, take_years
from queries.question.steps.tasks import take_loose_task, take_means, take_task
from queries.question.steps.thresholds import take_threshold
from queries.question.words import split_tokens
from queries.records import Constraints, Query

_FEW_PHRASES = 2  # with more, some are only the asker's circumstances


def read_query(query: Query, speller: Speller, effects: EffectNames, tasks: TaskNames) -> Reading:
    """Whatever the caller gave wins over the question. Constraints from both apply."""
    remarks = Remarks(speller)
    effect, task, operation = (
        (text or "").strip() or None for text in (query.effect, query.task, query.operation)
    )
    metric = given_metric(effect, effects, remarks) if effect else None
    task_names = given_tasks(task, tasks, remarks) if task else ()
    operation = operation and given_operation(operation, remarks)
    given = [effect, task, operation, *query.qualifiers]

    sentence = Sentence(remarks.mended(split_tokens(query.question or "")))
    venue, venue_year = take_venue(sentence)
    year = take_years(sentence) or venue_year
    descriptions = take_descriptions(sentence)
    kept = take_kept(sentence)
    at_least = take_threshold(sentence)
    without = take_exclusions(sentence)
    frame = take_comparison(sentence, tasks) or take_frame(sentence) or Frame()
    conceded = take_conceded(sentence)
    dataset = take_dataset(sentence)
    asked_operation = frame.operation or take_means(sentence)
    if mention := take_task(sentence, tasks):
        remarks.take_modifier(sentence, mention)
    asked = by_importance([*take_effects(sentence), *_described_effects(descriptions)])
    if not (asked or metric):
        asked = _fault_to_avoid(kept) or _unlisted_effect(sentence, effects, tasks)
    if not task:
        task = mention.name if mention else _described_task(sentence, descriptions, tasks)
        task, task_names = (task, (task,)) if task else take_loose_task(sentence, tasks)

    further = () if metric else tuple(each.metric for each in asked[1:])
    if asked and not metric:
        effect, metric = asked[0].metric.name, asked[0].metric
    intent, outcome, movement = _wish(sentence, frame, asked, metric, is_described=bool(descriptions or kept))
    phrases = [sentence.typed(span) for span in sentence.phrases()]
    is_subject = not task and not descriptions and len(phrases) <= _FEW_PHRASES
    (remarks.topics if is_subject else remarks.qualifiers).extend(phrases)

    from_question = {"year": year, "venue": venue, "dataset": dataset, "baseline": frame.baseline}
    filters = {name: getattr(query.filters, name) or value for name, value in from_question.items()}
    overruled = [
        value
        for name, value in from_question.items()
        if value and str(filters[name]).lower() != value.lower()
    ]
    text = " ".join([sentence.search_text(), *filter(None, given)]).strip()
    read = replace(
        query,
        effect=effect,
        task=task,
        operation=operation or asked_operation,
        outcome=query.outcome or (None if query.direction else outcome),
        movement=None if query.direction else movement,
        qualifiers=_distinct(query.qualifiers, remarks.topics, remarks.qualifiers),
        filters=replace(query.filters, **filters),
        constraints=Constraints(
            keep=_distinct(query.constraints.keep, (each.name for each in kept if each != metric)),
            without=_distinct(query.constraints.without, without),
            at_least=query.constraints.at_least or at_least,
        ),
        ignored=_distinct(query.ignored, sentence.ignored, overruled),
    )
    terms = [term for each in descriptions for term in each.concept.terms]
    return Reading(
        query=read,
        metric=metric,
        tasks=task_names,
        topics=(*remarks.topics,),
        typos=(*remarks.typos,),
        intent=intent,
        sides=frame.sides,
        further_metrics=further,
        conceded=(*conceded,),
        text=text,
        implied=tuple(term for term in _distinct(terms) if spaced_stems(term) not in spaced_stems(text)),
    )


def _distinct(*groups: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each for group in groups for each in group))


def _described_effects(descriptions: list[Description]) -> list[Effect]:
    described = (each for each in descriptions if each.concept.meaning is Meaning.EFFECT)
    return [Effect(name_metric(each.concept.name), each.places[0], Cue.RELIEF) for each in described]


def _described_task(sentence: Sentence, descriptions: list[Description], tasks: TaskNames) -> str | None:
    for each in descriptions:
        is_free = all(map(sentence.is_free, (range(at, at + 1) for at in each.places)))
        if each.concept.meaning is Meaning.TASK and is_free and tasks.has_papers(each.concept.name):
            for at in each.places:
                sentence.take(range(at, at + 1))
            return each.concept.name
    return None


def _fault_to_avoid(kept: list[Metric]) -> list[Effect]:
    """With no other effect, "summaries without hallucinations" asks for fewer of them."""
    faults = (each for each in kept if each.aspect is Aspect.PROPERTY and each.higher_is_better is False)
    return [Effect(each, 0, Cue.RELIEF) for each in faults][:1]


def _unlisted_effect(sentence: Sentence, effects: EffectNames, tasks: TaskNames) -> list[Effect]:
    """The object of "improve" or "reduce", if the graph's claims use it as an effect."""
    for at in range(len(sentence.free)):
        if (cue := sentence.cue_at(at)) and (span := sentence.phrase_from(at + 1)):
            text = sentence.typed(span)
            is_a_modifier = not sentence.is_free(range(span.stop, span.stop + 1))
            if is_a_modifier or sentence.methods_in(span) or tasks.like(text):
                break
            if effects.is_an_effect(metric := name_metric(text)):
                sentence.take(span)
                return [Effect(metric, span.start, cue)]
            break
    return []


def _wish(
    sentence: Sentence, frame: Frame, asked: list[Effect], metric: Metric | None, *, is_described: bool
) -> tuple[Intent, Outcome | None, Direction | None]:
    cue = asked[0].cue if asked else None
    if frame.operation:
        # "Does retrieval increase latency?" asks about a harm too.
        if frame.intent is Intent.FIND and aim(sentence, cue, metric)[0] is Outcome.WORSE:
            return Intent.HARMS, Outcome.WORSE, None
        return frame.intent, frame.outcome, None
    if cue is None and asked:
        cue = Cue.GOOD if general_cue(sentence) else None
    elif cue is None:
        cue = general_cue(sentence)
    outcome, movement = aim(sentence, cue or (Cue.GOOD if is_described else None), metric)
    return frame.intent, frame.outcome or outcome, movement
