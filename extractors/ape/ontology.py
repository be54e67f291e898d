"""Each event type's template: PAIE's, one made from a list of roles, or a user's own."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from extractors.ape.events import Event
from extractors.ape.roles import EntityType, role_types, type_of
from extractors.ape.templates import RoleSlot, Template
from kg.errors import InputError
from kg.files.reading import read_text

_WORD = r"\w+(?:-\w+)*|[^\w\s]"
_PAIE_LINE = re.compile(r"(?P<type>[^:]+):\s*prompt start\s*,(?P<sentence>.*),\s*end")
_REPEAT = re.compile(r"\(\s*and\b[^)]*\)")
# In "Origin Place" and "Instrument Means" the second word describes the first.
_DESCRIPTIONS = ("place", "means")
_USERS_SLOT = re.compile(r"\{([^{}]*)\}")


def _paie_template(sentence: str, roles: Mapping[str, EntityType]) -> Template:
    parts: list[str | RoleSlot] = []
    for word in re.findall(_WORD, _REPEAT.sub(" ", sentence)):
        before = parts[-1] if parts else None
        if word not in roles or before == "a":
            parts.append(word)
            continue
        if isinstance(before, RoleSlot):
            parts.append(word.lower())
            if word == before.role or word.lower() in _DESCRIPTIONS:
                continue
        parts.append(RoleSlot(word, roles[word]))
    return Template(tuple(parts))


def read_paie_templates(path: Path, dataset: str) -> dict[str, Template]:
    templates = {}
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if not line.strip():
            continue
        if not (match := _PAIE_LINE.fullmatch(line.strip())):
            raise InputError(
                f"{path}, line {number} is not a template.",
                "Each line is `TYPE:prompt start, SENTENCE ,end`.",
            )
        templates[match["type"]] = _paie_template(match["sentence"], role_types(dataset))
        if not templates[match["type"]].slots:
            raise InputError(f"{path}, line {number} names no role of {dataset}.")
    return templates


def listed_templates(events: Iterable[Event]) -> dict[str, Template]:
    """For a dataset without templates: "agent SLOT , theme SLOT", from the roles seen with each type."""
    slots: defaultdict[str, set[RoleSlot]] = defaultdict(set)
    for event in events:
        slots[event.type] |= {
            RoleSlot(each.role, type_of(event.dataset, each.role)) for each in event.arguments
        }
    templates = {}
    for event_type, seen in slots.items():
        parts: list[str | RoleSlot] = []
        for slot in sorted(seen, key=lambda each: each.role):
            parts += [",", *slot.role.lower().split("_"), slot]
        templates[event_type] = Template(tuple(parts[1:]))
    return templates


def _users_slot(text: str, roles: Mapping[str, EntityType]) -> RoleSlot:
    role, _, type_name = (part.strip() for part in text.partition(":"))
    types = {each.name.lower(): each for each in EntityType}
    known = {name.lower(): entity_type for name, entity_type in roles.items()}
    entity_type = (
        types.get(type_name.lower()) if type_name else known.get(role.lower(), types.get(role.lower()))
    )
    if not role or not entity_type:
        raise InputError(
            f"The slot {{{text}}} has no known type.", f"Write {{ROLE:TYPE}} with one of {', '.join(types)}."
        )
    return RoleSlot(role, entity_type)


def parse_template(text: str, roles: Mapping[str, EntityType]) -> Template:
    """From "{killer} killed {prey:object}". A role that isn't among `roles` names its type."""
    parts: list[str | RoleSlot] = []
    for index, piece in enumerate(_USERS_SLOT.split(text)):
        if index % 2 == 0:
            parts += re.findall(_WORD, piece)
        elif parts and isinstance(parts[-1], RoleSlot):
            raise InputError(f"The slot {{{piece}}} directly follows another.", "Put a word between them.")
        else:
            parts.append(_users_slot(piece, roles))
    template = Template(tuple(parts))
    if not template.slots or {"{", "}"} & set(parts):
        fault = "an unmatched brace" if {"{", "}"} & set(parts) else "no slot"
        raise InputError(
            f"The template has {fault}.", 'Write it like "{attacker} attacked {target} at {place}".'
        )
    return template
