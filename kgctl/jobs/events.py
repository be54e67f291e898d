"""Running a trained adapter on a user's own text, trigger and template."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from extractors.ape.events import RESULTS, Argument, Event, Stretch
from extractors.ape.ontology import parse_template
from extractors.ape.prompts import Prompt
from extractors.ape.recipe import Phase
from extractors.ape.results import RESULT_TEMPLATE, RESULT_TYPE
from extractors.ape.roles import EntityType, role_types
from extractors.ape.text import SplitText
from extractors.ape.weights import Weights
from extractors.runtime.cards import weights_path
from extractors.runtime.precision import choose_hardware
from kg.errors import InputError
from kg.records import Span


@dataclass(frozen=True)
class FoundEvent:
    trigger: Span
    arguments: dict[str, list[Span]]  # by role, for every slot of the template


def _occurrences(text: SplitText, phrase: str, name: str) -> list[Stretch]:
    if not (found := text.occurrences(phrase)):
        raise InputError(f"The {name} {phrase!r} is not in the text.", "Give it as whole words of the text.")
    return found


def _known(given: str, roles: Mapping[str, EntityType], text: SplitText, trigger: Stretch) -> Argument:
    role, equals, phrase = given.partition("=")
    if not equals or role not in roles:
        raise InputError(f"--known {given!r} names no role of this adapter.", "Write it like effect=BLEU.")
    return Argument(role, min(_occurrences(text, phrase, role), key=trigger.distance))


def find_arguments(
    text: str,
    *,
    adapter: Path | None,
    trigger: str,
    template: str | None,
    event_type: str | None,
    known: Sequence[str],
    beams: int,
    device: str,
) -> list[FoundEvent]:
    """An event for each occurrence of the trigger. The result event's adapter needs no template."""
    if not text.strip():
        raise InputError("The text is empty.")
    weights = Weights.at(adapter or weights_path("adapter"), Phase.SPECIFIC)
    dataset = weights.datasets[0]
    if template is None and dataset != RESULTS:
        raise InputError(
            f"An adapter for {dataset} needs a template.",
            'Give one like --template "{attacker} attacked {target} at {place}".',
        )
    roles = role_types(dataset)
    slots = RESULT_TEMPLATE if template is None else parse_template(template, roles)
    split = SplitText.of(text, [Span.of(text, 0, len(text))])
    words = split.words
    events = [
        Event(
            dataset=dataset,
            document="",
            type=event_type or (RESULT_TYPE if dataset == RESULTS else ""),
            words=words,
            trigger=place,
            known=tuple(_known(each, roles, split, place) for each in known),
        )
        for place in _occurrences(split, trigger, "trigger")
    ]
    model = weights.load(choose_hardware(device))
    found = model.extract([Prompt(event, slots, weights.wording) for event in events], beams)
    return [
        FoundEvent(
            split.span(event.trigger),
            {
                slot.role: [split.span(each.words) for each in arguments if each.role == slot.role]
                for slot in slots.slots
            },
        )
        for event, arguments in zip(events, found, strict=True)
    ]
