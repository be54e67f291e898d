"""What an export of an answer holds, in sentences: the conditions in force, and how much of the answer."""

from dataclasses import asdict

from kg.text.wording import counted
from queries.records import Answer, Query

_SLOTS = ("operation", "effect", "direction", "outcome", "task", "qualifiers")
# The wording of each slot, filter and constraint. One that is missing here is given as "name: value".
_WORDINGS = {
    "effect": "metric: {}",
    "qualifiers": "about: {}",
    "min_confidence": "confidence of at least {}",
    "has_amount": "with a stated amount",
    "outside_collection": "outside the collection: {}",
    "baseline": "compared with: {}",
    "keep": "no worse in: {}",
    "at_least": "amount of at least {}",
}


def conditions(query: Query) -> str | None:
    """Such as "Conditions: metric: BLEU; year: 2019-2021; without: Pruning."."""
    slots = {name: getattr(query, name) for name in _SLOTS}
    named = [
        _WORDINGS.get(name, f"{name}: {{}}").format(", ".join(value) if isinstance(value, tuple) else value)
        for name, value in (slots | asdict(query.filters) | asdict(query.constraints)).items()
        if value
    ]
    return f"Conditions: {'; '.join(named)}." if named else None


def ignored_words(query: Query) -> str | None:
    return f"Not searched for: {', '.join(query.ignored)}." if query.ignored else None


def _held(answer: Answer) -> str:
    hits = [hit for family in answer.families for hit in family.hits] or answer.hits
    held = len({hit.paper.id for hit in hits})
    if not held:
        return "No paper has a matching claim."
    if held >= answer.papers:
        return (
            "This holds the one matching paper." if held == 1 else f"This holds all {held:,} matching papers."
        )
    if answer.families:
        return (
            f"This holds {held:,} of {answer.papers:,} matching papers:"
            f" the best in {counted(len(answer.families), 'group')} of methods."
        )
    return f"This holds the best {held:,} of {answer.papers:,} matching papers."


def coverage(answer: Answer) -> str:
    """How many of an answer's papers an export holds. None of the user's text is in it."""
    if not answer.related:
        return _held(answer)
    return f"{_held(answer)} Left out: {counted(len(answer.related), 'related paper')} with no fitting claim."
