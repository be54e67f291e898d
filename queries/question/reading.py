"""Parsing a question into slots by rules. Each step consumes the words that it recognises."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from kg.metrics import name_metric
from kg.text.terms import spaced_stems
from queries.matching.effects import EffectNames
from queries.matching.tasks import TaskNames
from queries.question.given import Remarks, given_metric, given_operation, given_tasks
from queries.question.records import Frame, Reading
from queries.question.sentence import Sentence
from queries.question.spelling import Speller
from queries.question.steps.aims import read_aim
from queries.question.steps.circumstances import drop_circumstances, take_data_size, take_stage
from queries.question.steps.comparisons import take_comparison
from queries.question.steps.costs import ignore_waived, take_conceded, take_kept
from queries.question.steps.descriptions import take_descriptions
from queries.question.steps.effects import (
    by_importance,
    fault_to_avoid,
    keep_comparatives,
    take_effects,
    take_unlisted_effect,
)
from queries.question.steps.exclusions import take_exclusions
from queries.question.steps.frames import drop_small_talk, take_frame
from queries.question.steps.scope import take_dataset, take_venue, take_years
from queries.question.steps.tasks import (
    narrowing_name,
    take_described_task,
    take_loose_task,
    take_means,
    take_task,
)
from queries.question.steps.thresholds import take_threshold
from queries.question.words import split_tokens
from queries.records import Constraints, Filters, Intent, Query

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
    drop_small_talk(sentence)
    venue, venue_year = take_venue(sentence)
    year = take_years(sentence) or venue_year
    descriptions = take_descriptions(sentence)
    drop_circumstances(sentence)
    take_stage(sentence)
    remarks.qualifiers += take_data_size(sentence)
    ignore_waived(sentence)
    kept = take_kept(sentence)
    at_least = take_threshold(sentence)
    without = take_exclusions(sentence)
    frame = take_comparison(sentence, tasks) or take_frame(sentence) or Frame()
    conceded = take_conceded(sentence)
    dataset = take_dataset(sentence)
    asked_operation = frame.operation or take_means(sentence)
    if mention := take_task(sentence, tasks):
        remarks.take_modifier(sentence, mention)
        remarks.qualifiers += narrowing_name(sentence, mention)
    asked = by_importance(take_effects(sentence), descriptions)
    if not (asked or metric):
        asked = fault_to_avoid(sentence, kept) or take_unlisted_effect(sentence, effects)
    if not task:
        task = mention.name if mention else take_described_task(sentence, descriptions, tasks)
        task, task_names = (task, (task,)) if task else take_loose_task(sentence, tasks)

    further = () if metric else tuple(each.metric for each in asked[1:])
    if asked and not metric:
        effect, metric = asked[0].metric.name, asked[0].metric
        if frame.intent is Intent.HARMS and effect == "accuracy":  # said loosely of any score
            further += (name_metric("performance"),)
    intent, outcome, movement = read_aim(
        sentence, frame, asked, metric, has_a_problem=bool(descriptions or kept)
    )
    keep_comparatives(sentence, asked)
    phrases = [sentence.typed(span) for span in sentence.phrases()]
    is_subject = not task and not descriptions and len(phrases) <= _FEW_PHRASES
    (remarks.topics if is_subject else remarks.qualifiers).extend(phrases)

    filters, overruled = _filled(
        query.filters, year=year, venue=venue, dataset=dataset, baseline=frame.baseline
    )
    text = " ".join([sentence.search_text(), *filter(None, given)]).strip()
    read = replace(
        query,
        effect=effect,
        task=task,
        operation=operation or asked_operation,
        outcome=query.outcome or (None if query.direction else outcome),
        movement=None if query.direction else movement,
        qualifiers=_distinct(query.qualifiers, remarks.topics, remarks.qualifiers),
        filters=filters,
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


def _filled(given: Filters, **asked: Any) -> tuple[Filters, list[str]]:
    """The filters with their open ones filled, and the question's values that lost to a given one."""
    filters = replace(given, **{name: getattr(given, name) or value for name, value in asked.items()})
    used = {str(getattr(filters, name)).lower() for name in asked}
    return filters, [value for value in asked.values() if value and value.lower() not in used]


def _distinct(*groups: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each for group in groups for each in group))
