"""The slots, filters and constraints in force in a search, each with the link that removes it."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from difflib import get_close_matches
from typing import Any

from kg.records import Direction
from kgctl.jobs.ask import Searcher
from kgctl.web.parameters.search import SearchRequest
from kgctl.web.rendering.templates import link
from queries.records import Answer, Intent, Slot

_LABELS = {
    "operation": "Operation",
    "effect": "Effect",
    "direction": "Direction",
    "outcome": "Outcome",
    "movement": "Change",
    "task": "Task",
    "about": "About",
    "metric": "Exact metric",
    "method": "Method",
    "baseline": "Compared with",
    "dataset": "Dataset",
    "keep": "No worse in",
    "without": "Without",
    "at_least": "At least",
    "year": "Year",
    "venue": "Venue",
    "collection": "In the collection",
    "outside_collection": "Not in the collection",
    "min_confidence": "Least confidence",
    "has_amount": "Amount",
}
_MOVEMENTS = {Direction.POSITIVE: "raised", Direction.NEGATIVE: "reduced"}
# The filters that take a name from the graph, and where those names are listed.
_NAMED = {
    "venue": Slot.VENUE,
    "dataset": Slot.DATASET,
    "method": Slot.METHOD,
    "baseline": Slot.BASELINE,
    "metric": Slot.EFFECT,
    "collection": Slot.COLLECTION,
    "outside_collection": Slot.COLLECTION,
}
_NAMES_COMPARED, _NAMES_OFFERED = 2000, 4


@dataclass(frozen=True, slots=True)
class Condition:
    label: str
    value: str
    url: str  # of the search without it or, for a correction, with it
    is_given: bool = True  # as a parameter, and not read from the question


def _values_in_force(answer: Answer) -> dict[str, Any]:
    query = answer.query
    slots = {name: getattr(query, name) for name in ("operation", "effect", "direction", "outcome", "task")}
    slots |= {"movement": not query.outcome and query.movement, "about": query.qualifiers}
    return slots | asdict(query.filters) | asdict(query.constraints)


def _worded(name: str, value: Any, answer: Answer | None) -> str:
    if name == "operation" and answer and len(answer.sides) > 1:
        return " or ".join(answer.sides)
    if name == "outcome" and answer and answer.intent is Intent.HARMS and answer.query.operation:
        return f"{value} first"  # the method's other results follow
    if name == "movement":
        return _MOVEMENTS.get(value, value)
    return "stated" if value is True else str(value)


def conditions(search: SearchRequest, answer: Answer | None) -> Iterator[Condition]:
    """The conditions of the answer's query or, if bad input left no answer, of the URL."""
    given = search.given
    in_force = _values_in_force(answer) if answer else given

    def changed(name: str, value: object) -> str:
        return link("/", given | {name: value})

    def dropping(part: str) -> str:
        return changed("drop", [*given.get("drop", ()), part])

    for name, label in _LABELS.items():
        values = in_force.get(name)
        if isinstance(values, tuple | list):
            own = [each.strip() for each in given.get(name, ())]
            for each in values:
                rest = [other for other in own if other != each]
                url = changed(name, rest) if each in own else dropping(f"{name}:{each}")
                yield Condition(label, each, url, each in own)
        elif values:
            url = changed(name, None) if name in given else dropping(name)
            yield Condition(label, _worded(name, values, answer), url, name in given)


def corrected_filters(given: dict[str, Any], searcher: Searcher, path: str = "/") -> Iterator[Condition]:
    """For each filter whose name the graph lacks: the nearest names, or else the commonest."""
    for name in filter(given.__contains__, _NAMED):
        offers = searcher.complete(_NAMED[name], limit=_NAMES_COMPARED)
        known, typed = {each.text.casefold(): each.text for each in offers}, given[name].strip().casefold()
        if typed not in known:
            for each in get_close_matches(typed, known) or [*known][:_NAMES_OFFERED]:
                yield Condition(_LABELS[name], known[each], link(path, given | {name: known[each]}))
