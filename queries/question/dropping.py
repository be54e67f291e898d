"""Leaving out parts that were read from a question, where the reader says that they were not meant."""

from dataclasses import replace
from typing import Any

from kg.text.terms import stems
from queries.question.records import Reading
from queries.records import Intent, Query


def without_dropped(given: Query, reading: Reading) -> Reading:
    """Apply `given.dropped`: names such as "task", or "keep:BLEU" for one of several values.

    Whatever the caller gave outside the question stays.
    """
    if not given.dropped:
        return reading
    read = reading.query
    removed: set[str] = set()  # the stems of the dropped values

    def reset(own: object, parsed: object, *names: str) -> dict[str, Any]:
        changed = [n for n in names if n in given.dropped and getattr(own, n) != getattr(parsed, n)]
        removed.update(word for name in changed for word in stems(str(getattr(parsed, name))))
        return {name: getattr(own, name) for name in changed if not getattr(own, name)}

    def remaining(name: str, own: tuple[str, ...], parsed: tuple[str, ...]) -> tuple[str, ...]:
        gone = [each for each in parsed if f"{name}:{each}" in given.dropped and each not in own]
        removed.update(word for each in gone for word in stems(each))
        return tuple(each for each in parsed if each not in gone)

    query = replace(
        read,
        **reset(given, read, "effect", "task", "operation", "outcome", "movement"),
        qualifiers=remaining("about", given.qualifiers, read.qualifiers),
        filters=replace(
            read.filters, **reset(given.filters, read.filters, "year", "venue", "dataset", "baseline")
        ),
        constraints=replace(
            read.constraints,
            **reset(given.constraints, read.constraints, "at_least"),
            keep=remaining("keep", given.constraints.keep, read.constraints.keep),
            without=remaining("without", given.constraints.without, read.constraints.without),
        ),
    )
    if query.outcome != read.outcome:
        query = replace(query, movement=given.movement)
    keeps_its_form = (query.operation, query.filters.baseline) == (read.operation, read.filters.baseline)
    return replace(
        reading,
        query=query,
        metric=reading.metric if query.effect else None,
        further_metrics=reading.further_metrics if query.effect else (),
        tasks=reading.tasks if query.task else (),
        topics=tuple(each for each in reading.topics if each in query.qualifiers),
        intent=reading.intent if keeps_its_form else Intent.FIND,
        sides=reading.sides if keeps_its_form else (),
        text=" ".join(word for word in reading.text.split() if removed.isdisjoint(stems(word))),
    )
