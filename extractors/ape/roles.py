"""The six entity types, and the table that gives every role one of them."""

import tomllib
from collections.abc import Mapping
from enum import Enum
from functools import cache
from pathlib import Path

from kg.errors import InputError


class EntityType(Enum):
    """An argument's entity type. Each has a special token, and saved embeddings follow this order."""

    PERSON = "[person/organization]"
    LOCATION = "[location]"
    TIME = "[time]"
    MONEY = "[money]"
    OBJECT = "[object]"
    DEFINITION = "[definition]"


@cache
def role_types(dataset: str) -> Mapping[str, EntityType]:
    tables = tomllib.loads(Path(__file__).with_name("roles.toml").read_text(encoding="utf-8"))
    return {role: EntityType[name.upper()] for name, roles in tables[dataset].items() for role in roles}


def type_of(dataset: str, role: str) -> EntityType:
    if role not in role_types(dataset):
        raise InputError(f"{role!r} is not a role of {dataset}.", "Check that the file is of that dataset.")
    return role_types(dataset)[role]
