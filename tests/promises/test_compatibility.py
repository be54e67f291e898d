"""The comparison itself: it passes additions and catches each kind of break."""

from dataclasses import make_dataclass
from unittest import mock

import pytest

import kgctl
from tests.promises import interface, outputs
from tests.promises.compatibility import breaks


def described(value):
    with mock.patch.dict(vars(kgctl), {"__all__": ["f"], "f": value}):
        return interface.python_names()


def released(a, b=1, *, c=2): ...


@pytest.mark.parametrize(
    ("changed", "expected"),
    [
        (lambda a=0, b=1, c=2, d=3, *, e=4: 0, []),
        (lambda a, b=None, *, c=2: 0, []),
        (lambda a, b=1: 0, ["f: c is gone"]),
        (lambda a, d=0, b=1, *, c=2: 0, ["f: b is no longer at position 1"]),
        (lambda a, *, b=1, c=2: 0, ["f: b is no longer at position 1"]),
        (lambda a, /, b=1, *, c=2: 0, ["f: a lost 'keyword'"]),
        (lambda a, b, *, c=2: 0, ["f: b is now required"]),
        (lambda a, b=1, *, c=2, d: 0, ["f: d is new and required"]),
        (lambda a, b=5, *, c=2: 0, ["f: b no longer defaults to 1"]),
    ],
)
def test_arguments(changed, expected):
    assert breaks(described(released), described(changed)) == expected


def returning(name, *fields):
    def function(): ...

    kind = make_dataclass(name, [(field, int) for field in fields])
    kind.__module__ = "kgctl"
    function.__annotations__["return"] = tuple[kind, ...] | None
    return described(function)


def test_a_nested_type_may_be_renamed_but_keeps_its_fields():
    assert breaks(returning("Old", "x"), returning("New", "y", "x")) == []
    assert breaks(returning("Old", "x"), returning("Old", "y")) == ["f.x: is gone"]


def test_choices_and_bounds_may_only_widen():
    def command(**limits):
        return {"ask": {"arguments": {"--n": limits}}}

    old = command(choices=[1, 2], minimum=1, maximum=2)
    assert breaks(old, command(choices=[0, 1, 2], minimum=0)) == []
    assert len(breaks(old, command(choices=[1], minimum=2, maximum=1))) == 3


def test_json_keys_keep_their_names_and_types():
    def changes(output):
        return breaks(outputs.keys({"ask": {"hits": [{"score": 1}]}}), outputs.keys({"ask": output}))

    assert changes({"hits": [{"score": 0.5, "rank": 1}], "related": []}) == []
    assert changes({"hits": [{"score": "1"}]}) == ["ask: lost '.hits[].score is number'"]
    assert "ask: lost '.hits[].score'" in changes({"hits": [{"rank": 1}]})
