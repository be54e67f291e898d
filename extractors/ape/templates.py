"""Sentences with slots, and how arguments fill them."""

from collections.abc import Sequence
from dataclasses import dataclass

from extractors.ape.events import Argument
from extractors.ape.roles import EntityType

EMPTY = "none"
# In capitals, so that two arguments differ from one that contains "and".
JOINER = "AND"


@dataclass(frozen=True, slots=True)
class RoleSlot:
    role: str
    type: EntityType


@dataclass(frozen=True)
class Template:
    parts: tuple[str | RoleSlot, ...]  # words and slots; no two slots are neighbours

    @property
    def slots(self) -> list[RoleSlot]:
        return [part for part in self.parts if isinstance(part, RoleSlot)]

    @property
    def phrases(self) -> list[list[str]]:
        """The words before each slot, and last those after all slots."""
        phrases: list[list[str]] = [[]]
        for part in self.parts:
            if isinstance(part, RoleSlot):
                phrases.append([])
            else:
                phrases[-1].append(part)
        return phrases

    def filled(self, arguments: Sequence[Argument], words: Sequence[str]) -> list[str]:
        """Where a role has several slots, each takes one argument and the last takes the rest."""
        waiting = sorted(set(arguments), key=lambda each: each.words)
        sentence: list[str] = []
        for index, part in enumerate(self.parts):
            if not isinstance(part, RoleSlot):
                sentence.append(part)
                continue
            taken = [each for each in waiting if each.role == part.role]
            taken = taken[:1] if part in self.parts[index + 1 :] else taken
            waiting = [each for each in waiting if each not in taken]
            joined = [word for each in taken for word in (JOINER, *words[slice(*each.words)])]
            sentence += joined[1:] or [EMPTY]
        return sentence


_TYPE_SLOTS = {each.value: RoleSlot(each.value, each) for each in EntityType}
_SHARED = (
    "[person/organization] took part , at [location] , with [object] , about [definition] ,"
    " on [time] , for [money]"
)
SHARED_TEMPLATE = Template(tuple(_TYPE_SLOTS.get(word, word) for word in _SHARED.split()))
