"""An event as the model's input and target, and the model's answer as arguments."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from extractors.ape.events import Argument, Event, Stretch
from extractors.ape.recipe import Wording
from extractors.ape.roles import EntityType, type_of
from extractors.ape.slots import read_slots
from extractors.ape.templates import SHARED_TEMPLATE, RoleSlot, Template

Piece = str | EntityType

_TRIGGER_MARK = "**"
# The effect is marked in the text too. Otherwise the second of two metrics often gets the first's amount.
_KNOWN_MARKS = {"effect": ("{", "}")}
_LONGEST_WORD = 40
_PRONOUNS = {
    EntityType.PERSON: "someone",
    EntityType.LOCATION: "somewhere",
    EntityType.TIME: "sometime",
    EntityType.MONEY: "some money",
    EntityType.OBJECT: "something",
    EntityType.DEFINITION: "some matter",
}


def _plain(words: Sequence[str]) -> list[str]:
    """The words without inner spaces and cut in length, so that joining and splitting preserves them."""
    return ["_".join(word.split())[:_LONGEST_WORD] or "_" for word in words]


def _type_words(event_type: str) -> list[str]:
    """`Life.Die.Unspecified` and `life.die.n/a` are both "life die"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", event_type).lower()
    return [word for word in re.findall(r"n/a|[^\W_]+", spaced) if word not in ("n/a", "unspecified")]


def _moved(stretch: Stretch, by: int) -> Stretch:
    return Stretch(stretch.start + by, stretch.end + by)


@dataclass(frozen=True)
class Prompt:
    event: Event
    template: Template
    wording: Wording

    @classmethod
    def shared(cls, event: Event, wording: Wording) -> "Prompt":
        """The first phase's prompt, for which each argument's role is its entity type."""
        typed = {Argument(type_of(event.dataset, each.role).value, each.words) for each in event.arguments}
        arguments = tuple(sorted(typed, key=lambda each: (each.words, each.role)))
        return cls(replace(event, arguments=arguments), SHARED_TEMPLATE, wording)

    @cached_property
    def window(self) -> Stretch:
        start, end = self.event.trigger
        reach = self.wording.window
        return Stretch(max(0, start - reach), min(len(self.event.words), end + reach))

    def reaches(self, argument: Argument) -> bool:
        return self.window.start <= argument.words.start and argument.words.end <= self.window.end

    def _placeholder(self, entity_type: EntityType) -> Piece:
        return _PRONOUNS[entity_type] if self.wording.pronouns else entity_type

    def segments(self) -> list[list[Piece]]:
        """The template, what is known of the event, and the text. A separator follows each."""
        event = self.event
        template = [
            self._placeholder(part.type) if isinstance(part, RoleSlot) else part
            for part in self.template.parts
        ]
        trigger = [_TRIGGER_MARK, *_plain(event.at(event.trigger)), _TRIGGER_MARK]
        cue: list[Piece] = [*(_type_words(event.type) if self.wording.role_slots else ()), *trigger]
        for known in event.known:
            cue += [known.role, self._placeholder(type_of(event.dataset, known.role))]
            cue += _plain(event.at(known.words))
        return [template, cue, self._marked_text()]

    def _marked_text(self) -> list[Piece]:
        event = self.event
        words = {at: [word] for at, word in enumerate(_plain(event.at(self.window)), self.window.start)}
        marked = [(event.trigger, (_TRIGGER_MARK, _TRIGGER_MARK))] + [
            (each.words, _KNOWN_MARKS[each.role])
            for each in event.known
            if each.role in _KNOWN_MARKS and self.reaches(each)
        ]
        for stretch, (opening, closing) in marked:
            words[stretch.start].insert(0, opening)
            words[stretch.end - 1].append(closing)
        return [piece for pieces in words.values() for piece in pieces]

    def target(self) -> list[str]:
        offset = self.window.start
        arguments = [
            Argument(each.role, _moved(each.words, -offset))
            for each in self.event.arguments
            if self.reaches(each)
        ]
        return self.template.filled(arguments, _plain(self.event.at(self.window)))

    def read(self, sentence: Sequence[str]) -> list[Argument]:
        offset = self.window.start
        context = _plain(self.event.at(self.window))
        found = read_slots(self.template, sentence, context, _moved(self.event.trigger, -offset))
        return [Argument(each.role, _moved(each.words, offset)) for each in found]
