"""The catalogue of methods: a tree of areas, families, techniques and named models."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path

from kg.entities.lexicon import Lexicon

_FILE = Path(__file__).with_name("data") / "methods.txt"
_FILLER = re.compile(
    r"\b(?:an?|the|our|its|their|proposed|novel|new|simple|standard|vanilla|plain|original|conventional"
    r"|traditional|regular|strong|popular|existing|using|use of|applying|based|(?:mini|turbo|instruct|chat)"
    r"|x*l(?:arge)?|base|small|\d+(?:\.\d+)?[bm]|(?:model|method|approach|technique|algorithm|baseline"
    r"|framework|system|architecture|strateg)(?:e?s|y|ies)?)\b|\([^()]*\)",
    re.IGNORECASE,
)
_FOR_EFFICIENCY = {"Model Compression", "Efficient Inference", "Parameter-Efficient Tuning"}


class MethodKind(StrEnum):
    AREA = "area"  # a root that only groups families, such as "Model Compression"; no claim links to one
    TECHNIQUE = "technique"
    MODEL = "model"  # a named model, or a class of them such as "Pretrained Encoders"


@dataclass(frozen=True, slots=True)
class _Method:
    kind: MethodKind
    parents: tuple[str, ...]
    wordings: tuple[str, ...]
    broad: bool
    since: int = 0


@cache
def _catalogue() -> tuple[dict[str, _Method], Lexicon]:
    methods: dict[str, _Method] = {}
    hiding: list[str] = []
    path: list[str] = []
    for line in _FILE.read_text(encoding="utf-8").splitlines():
        if line.startswith("! "):
            hiding += line[2:].split(", ")
        elif line and not line.startswith("#"):
            depth = (len(line) - len(line.lstrip())) // 2
            head, _, aliases = line.strip().partition(": ")
            head, _, since = head.partition(" @")
            marked, *more_parents = head.split(" < ")
            own = marked.lstrip("*~")
            name = own.lstrip("=^")
            kind = MethodKind.MODEL if "*" in marked else MethodKind.TECHNIQUE
            path[depth:] = [name]
            methods[name] = _Method(
                kind if depth else MethodKind.AREA,
                (*path[-2:-1], *more_parents),
                (own if depth else "^" + name, *filter(None, aliases.split(", "))),
                "~" in marked,
                int(since or 0),
            )
    wordings = [(wording, name) for name, method in methods.items() for wording in method.wordings]
    return methods, Lexicon([*wordings, *((wording, "") for wording in hiding)])


def method_lexicon() -> Lexicon:
    return _catalogue()[1]


@cache
def hint_lexicon() -> Lexicon:
    return Lexicon.read(_FILE.with_name("hints.txt"))


def _method(name: str) -> _Method:
    """A name from another version's catalogue is a technique without relatives."""
    return _catalogue()[0].get(name) or _Method(MethodKind.TECHNIQUE, (), (name,), False)


def method_names() -> tuple[str, ...]:
    return tuple(_catalogue()[0])


def method_named(text: str) -> str | None:
    """The method that the whole text names: "the vanilla BERT-base model" is "BERT"."""
    lexicon = method_lexicon()
    if name := lexicon.named(text):
        return name
    # Filler may be part of a name, as in "the diffusion model", so names are matched before it is removed.
    for found in lexicon.find(text):
        if not any(map(str.isalnum, _FILLER.sub("", f"{text[: found.start]} {text[found.end :]}"))):
            return found.name
    return lexicon.named(_FILLER.sub("", text).strip(" -"))


def methods_in(text: str) -> tuple[str, ...]:
    """The methods that a text mentions, in its order."""
    found = tuple(dict.fromkeys(each.name for each in method_lexicon().find(text)))
    return found or tuple(filter(None, [method_lexicon().named(text)]))


def is_the_method(operation_text: str, name: str) -> bool:
    """True where an operation is the method itself, not a variant of it or something built on it."""
    return "based" not in operation_text.lower() and method_named(operation_text) == name


def method_aliases(name: str) -> tuple[str, ...]:
    """The other wordings of a method."""
    return tuple(wording.lstrip("=^") for wording in _method(name).wordings[1:])


def method_kind(name: str) -> MethodKind:
    return _method(name).kind


def is_broad_method(name: str) -> bool:
    """Whether a method is too common to characterise a paper, as "Fine-Tuning" is."""
    return _method(name).broad or method_kind(name) is MethodKind.AREA


def is_efficiency_method(name: str) -> bool:
    """True of the techniques whose very purpose is to save time or memory."""
    return method_kind(name) is MethodKind.TECHNIQUE and not _FOR_EFFICIENCY.isdisjoint(
        (name, *method_ancestors(name))
    )


def method_parents(name: str) -> tuple[str, ...]:
    return _method(name).parents


@cache
def method_ancestors(name: str) -> tuple[str, ...]:
    """A method's ancestors, parents first, without the method itself."""
    parents = method_parents(name)
    return tuple(dict.fromkeys([*parents, *(each for one in parents for each in method_ancestors(one))]))


@cache
def method_since(name: str) -> int:
    """The first year in which a paper can mean this method, or 0 for any."""
    return max(_method(each).since for each in (name, *method_ancestors(name)))


def method_descendants(name: str) -> tuple[str, ...]:
    """A method's descendants, without the method itself."""
    return tuple(each for each in method_names() if name in method_ancestors(each))


def method_family(name: str) -> str | None:
    """The survey row of a method: itself or its ancestor just below an area. An area has none."""
    if method_kind(name) is MethodKind.AREA:
        return None
    parents = method_parents(name)
    return (method_family(parents[0]) if parents else None) or name
