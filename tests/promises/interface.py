"""Describes the Python names, the commands and the routes in one form, which `compatibility` compares.

Each is a dict from a name to an entry. An entry's `has` lists facts that must stay true. Its `arguments`
each have a `has` of their own, and may have a `position`, `required`, a `default`, `choices` and bounds.
"""

import dataclasses
import inspect
import typing
from enum import Enum
from pathlib import PurePath
from unittest import mock

from typer.core import TyperGroup

import kgctl
from tests.promises.running import run

_PACKAGES = {"kg", "ingest", "extractors", "queries", "kgctl"}


def _default(value):
    """Only plain values: another object's repr may change freely."""
    if isinstance(value, Enum):
        value = value.value
    if isinstance(value, PurePath):
        value = value.as_posix()
    return {"default": value} if isinstance(value, str | int | float) else {}


def _python_arguments(function):
    arguments = {}
    for position, each in enumerate(inspect.signature(function).parameters.values()):
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            arguments["*" if each.kind is each.VAR_POSITIONAL else "**"] = {}
            continue
        argument = {"required": True} if each.default is each.empty else _default(each.default)
        if each.kind is not each.KEYWORD_ONLY:
            argument["position"] = position
        if each.kind is not each.POSITIONAL_ONLY:
            argument["has"] = ["keyword"]
        arguments[each.name] = argument
    return arguments


def _is_ours(kind):
    return inspect.isclass(kind) and kind.__module__.partition(".")[0] in _PACKAGES


def _exported_names(kind):
    return [name for name in kgctl.__all__ if getattr(kgctl, name) in kind.__mro__]


def _classes_in(hint):
    if isinstance(hint, list):  # a Callable's arguments
        return [kind for each in hint for kind in _classes_in(each)]
    origin = typing.get_origin(hint) or hint
    return [origin] * _is_ours(origin) + _classes_in(list(typing.get_args(hint)))


def _holding(path, hint, parents):
    """A type that isn't exported may be renamed, so its members go under the path that reaches it."""
    kinds = _classes_in(hint)
    entries = {path: {"has": sorted({f"gives {name}" for kind in kinds for name in _exported_names(kind)})}}
    for kind in kinds:
        if kind not in parents and not any(getattr(kgctl, name) is kind for name in kgctl.__all__):
            entries |= _members(path, kind, parents)
    return entries


def _function(path, function, parents=()):
    entries = _holding(path, typing.get_type_hints(function).get("return"), parents)
    entries[path]["arguments"] = _python_arguments(function)
    return entries


def _members(path, kind, parents=()):
    """Fields and properties are described alike, since a caller can't tell them apart."""
    entries, parents = {}, (*parents, kind)
    if issubclass(kind, Enum):
        entries = {f"{path}.{name}": {"has": [f"is {each.value}"]} for name, each in kind.__members__.items()}
    hints = typing.get_type_hints(kind)
    names = {name for base in kind.__mro__ if _is_ours(base) for name in vars(base)} | hints.keys()
    for name in sorted(names):
        if name.startswith("_") or (at := f"{path}.{name}") in entries:
            continue
        member = getattr(kind, name, None)
        if getter := getattr(member, "fget", None) or getattr(member, "func", None):
            entries |= _holding(at, typing.get_type_hints(getter).get("return"), parents)
        elif inspect.isfunction(member) or inspect.ismethod(member):
            entries |= _function(at, member, parents)
        else:
            entries |= _holding(at, hints.get(name), parents)
    return entries


def _class(name, kind):
    builtins = [base.__name__ for base in kind.__mro__[:-1] if base.__module__ == "builtins"]
    facts = [f"is a {base}" for base in _exported_names(kind) + builtins if base != name]
    entry = {"has": facts + ["is a dataclass"] * dataclasses.is_dataclass(kind)}
    if not issubclass(kind, Enum):
        entry["arguments"] = _python_arguments(kind)
    return {name: entry} | _members(name, kind)


def python_names():
    entries = {}
    for name in kgctl.__all__:
        value = getattr(kgctl, name)
        if inspect.isclass(value):
            entries |= _class(name, value)
        else:
            entries |= _function(name, value) if callable(value) else {name: {}}
    return entries


def _choices(parameter):
    if hasattr(parameter, "type"):  # older versions of typer use click's types
        return [getattr(each, "value", each) for each in getattr(parameter.type, "choices", ())]
    enums = [kind for kind in _classes_in(parameter.type_descriptor.annotation) if issubclass(kind, Enum)]
    return [member.value for kind in enums for member in kind]


def _parameter(parameter):
    described = {"required": True} if parameter.required else _default(parameter.default)
    described["has"] = ["is a switch" if getattr(parameter, "is_flag", False) else "takes a value"]
    described["has"] += ["repeats"] * (parameter.multiple or parameter.nargs == -1)
    if choices := _choices(parameter):
        described["choices"] = choices
    kind = getattr(parameter, "type", parameter)
    bounds = {"minimum": getattr(kind, "min", None), "maximum": getattr(kind, "max", None)}
    return described | {name: bound for name, bound in bounds.items() if bound is not None}


def _commands(path, command):
    positional = [each for each in command.params if each.param_type_name == "argument"]
    arguments = {f"argument {number}": _parameter(each) for number, each in enumerate(positional, 1)}
    for option in command.params:
        if option not in positional:
            arguments |= {flag: _parameter(option) for flag in (*option.opts, *option.secondary_opts)}
    entries = {path: {"arguments": arguments}}
    if isinstance(command, TyperGroup):
        context = command.context_class(command)
        for name in command.list_commands(context):
            entries |= _commands(f"{path} {name}", command.get_command(context, name))
    return entries


def commands():
    # `main` adds options of its own, so take the command that it is about to run.
    with mock.patch.object(TyperGroup, "main", autospec=True) as main:
        run()
    return _commands("kgctl", main.call_args.args[0])


def _alternatives(schema, spec):
    if "$ref" in schema:
        return _alternatives(spec["components"]["schemas"][schema["$ref"].rpartition("/")[2]], spec)
    if "anyOf" in schema:
        return [each for option in schema["anyOf"] for each in _alternatives(option, spec)]
    return [schema]


def _route_argument(schema, required, spec):
    options = _alternatives(schema, spec)
    described = {"required": True} if required else _default(schema.get("default"))
    described["has"] = sorted({f"takes {each['type']}" for each in options if "type" in each})
    for each in options:
        described |= {name: each[name] for name in ("minimum", "maximum") if name in each}
        described |= {"choices": each["enum"]} if "enum" in each else {}
    return described


def _route_arguments(operation, spec):
    arguments = {
        f"?{each['name']}": _route_argument(each["schema"], each.get("required"), spec)
        for each in operation.get("parameters", ())
        if each["in"] != "path"
    }
    if body := operation.get("requestBody"):
        arguments["body"] = {"required": True} if body.get("required") else {}
        for schema in _alternatives(body["content"]["application/json"]["schema"], spec):
            for name, field in schema.get("properties", {}).items():
                arguments[f"body.{name}"] = _route_argument(field, name in schema.get("required", ()), spec)
    return arguments


def routes(request):
    spec = request("GET", "/openapi.json").json()
    entries = {}
    for path, operations in spec["paths"].items():
        # A caller never sees the names of a path's parameters.
        unnamed = "/".join("ID" if part.startswith("{") else part for part in path.split("/"))
        for method, operation in operations.items():
            entries[f"{method.upper()} {unnamed}"] = {"arguments": _route_arguments(operation, spec)}
    return entries
