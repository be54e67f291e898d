"""The metrics that are known by name. `catalogue.txt` lists them, and says how to add one."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path

from kg.text.spelling import plain_words, singular


class Aspect(StrEnum):
    """What kind of thing a metric measures."""

    GENERIC = "generic"  # "performance": says that results were good, and not by what measure
    SCORE = "score"  # how well the task itself is done
    EFFICIENCY = "efficiency"
    PROPERTY = "property"  # any other quality, and every unseen metric


@dataclass(frozen=True, slots=True)
class Metric:
    name: str
    higher_is_better: bool | None = None
    aspect: Aspect = Aspect.PROPERTY
    broader: tuple[str, ...] = ()  # asking for one of these finds this metric too
    is_known: bool = False


@dataclass(frozen=True, slots=True)
class CatalogueEntry:
    metric: Metric  # its name may hold \1, for what the pattern captures
    pattern: re.Pattern[str]
    keeps_modifiers: bool  # "reading time" is a metric of its own, under "time"


_POLARITY = {"+": True, "-": False, "?": None}


@cache
def catalogue() -> tuple[CatalogueEntry, ...]:
    entries = []
    aspect = Aspect.PROPERTY
    for line in Path(__file__).with_name("catalogue.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            aspect = Aspect(line.strip("[]"))
        elif line and not line.startswith("#"):
            names, _, others = line[2:].partition(" = ")
            name, _, broader = names.partition(" < ")
            keeps_modifiers, name = name.startswith("* "), name.removeprefix("* ")
            own = [] if "\\" in name else [re.escape(" ".join(map(singular, plain_words(name))))]
            pattern = "|".join([*filter(None, [others]), *own])
            metric = Metric(name, _POLARITY[line[0]], aspect, tuple(filter(None, broader.split(", "))), True)
            entries.append(
                CatalogueEntry(metric, re.compile(rf"(?<!\S)(?:{pattern})s?(?!\S)"), keeps_modifiers)
            )
    return tuple(entries)
