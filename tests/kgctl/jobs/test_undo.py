"""Undo takes back exactly one correction, or refuses and names the later one that depends on it."""

import random
from collections import Counter

import pytest

from kgctl.jobs.corrections import (
    CorrectionConflict,
    add_mechanism,
    edit_mechanism,
    list_corrections,
    reject_mechanism,
    set_tasks,
    show_paper,
    undo_correction,
)
from kgctl.jobs.export import export
from kgctl.jobs.importing import import_graph
from tests.support import claim, fill_store, prediction

TEXT = "Sparse layer pruning and caching cut decoding latency by 40% or 7 ms on PTB and GLUE, and memory use."
VALUES = {
    "operation": ["Sparse layer pruning", "layer pruning", "caching"],
    "effect": ["decoding latency", "latency", "memory use"],
    "direction": ["positive", "negative", "other"],
    "trigger": ["cut", ""],
    "amount": ["40%", "7 ms", ""],
    "dataset": ["PTB", "GLUE", ""],
}
FOUND = [
    dict(zip(VALUES, values, strict=True))
    for values in (
        ("Sparse layer pruning", "decoding latency", "negative", "cut", "40%", "PTB"),
        ("layer pruning", "latency", "negative", "cut", "7 ms", "GLUE"),
    )
]
TASKS = ["Machine Translation", "Question Answering", "Dependency Parsing", "Language Modelling"]


@pytest.fixture(autouse=True)
def _extracted(home):
    fill_store(home, prediction("p", TEXT, *(claim(TEXT, **each) for each in FOUND), tasks=TASKS[:1]))


def parts(mechanism):
    values = {name: getattr(mechanism, name) for name in VALUES}
    return {name: str(getattr(value, "text", value or "")) for name, value in values.items()}


def state(home):
    shown = show_paper("p", home=home)
    return sorted(map(parts, shown.mechanisms), key=str), [task.name for task in shown.tasks]


def id_of(home, wanted):
    return next(each.id for each in show_paper("p", home=home).mechanisms if parts(each) == wanted)


def test_undoing_the_first_of_two_added_tasks(home):
    first, second = (set_tasks("p", add=[name], home=home) for name in TASKS[1:3])
    assert undo_correction(first.id, home=home).description == "added the task Question Answering"
    assert state(home)[1] == [TASKS[0], TASKS[2]]
    assert [(each.id, each.added_tasks) for each in list_corrections(home=home)] == [(second.id, (TASKS[2],))]


@pytest.mark.parametrize("first", [{"amount": "7 ms"}, {"operation": "caching"}])
def test_undoing_the_first_of_two_edits(home, first):
    made = edit_mechanism(id_of(home, FOUND[0]), **first, home=home)
    edit_mechanism(made.mechanism_id, dataset="GLUE", home=home)
    undo_correction(made.id, home=home)
    assert state(home)[0] == [FOUND[0] | {"dataset": "GLUE"}, FOUND[1]]


def test_an_older_export_brings_back_neither_the_undone_edit_nor_a_twin(home, tmp_path):
    made = edit_mechanism(id_of(home, FOUND[0]), operation="caching", home=home)
    edit_mechanism(made.mechanism_id, dataset="GLUE", home=home)
    export(tmp_path / "old.jsonl", home=home)
    undo_correction(made.id, home=home)
    before = state(home)
    assert (import_graph(tmp_path / "old.jsonl", home=home).corrections, state(home)) == (0, before)


def replay(intents):
    """The reference: what the user asked for, applied to plain dicts. Claims are keyed by their origin."""
    claims, tasks = dict(enumerate(FOUND)), TASKS[:1]
    for kind, key, value in intents:
        if kind == "add":
            claims[key] = value
        elif kind == "edit":
            claims[key] = claims[key] | ({"trigger": ""} if "direction" in value else {}) | value
        elif kind == "reject":
            del claims[key]
        else:
            tasks = {"tasks": value, "add": tasks + value, "remove": [t for t in tasks if t not in value]}[
                key
            ]
            tasks = list(dict.fromkeys(tasks))
    return claims, tasks


def correct_at_random(home, chance, claims, tasks):
    kind = chance.choice(["add", "tasks", *(["edit"] * 4 + ["reject"] if claims else [])])
    if kind == "add":
        new = {name: chance.choice(values) for name, values in VALUES.items()}
        made = add_mechanism("p", **new, home=home)
        return made, (kind, f"added by {made.id}", new)
    if kind == "tasks":
        name = chance.choice(TASKS)
        how = chance.choice(["tasks", "add", *["remove" if name in tasks else "add"] * 4])
        return set_tasks("p", **{how: [name]}, home=home), (kind, how, [name])
    key = chance.choice(list(claims))
    if kind == "reject":
        return reject_mechanism(id_of(home, claims[key]), home=home), (kind, key, None)
    name = chance.choice(list(VALUES))
    edit = {name: chance.choice([value for value in VALUES[name] if value != claims[key][name]])}
    return edit_mechanism(id_of(home, claims[key]), **edit, home=home), (kind, key, edit)


@pytest.mark.parametrize("seed", range(2))
def test_random_corrections_and_undos_match_a_replay_without_the_undone_ones(home, seed):
    chance, intents, seen = random.Random(seed), {}, Counter()
    for _ in range(70):
        undone = chance.choice(list(intents)) if chance.random() < len(intents) / 9 else None
        try:
            if undone:
                undo_correction(undone, home=home)
                seen["undid an earlier one"] += undone < max(intents)
                del intents[undone]
            else:
                made, intents[made.id] = correct_at_random(home, chance, *replay(intents.values()))
        except CorrectionConflict as conflict:
            if undone:
                assert conflict.correction_id in intents and conflict.correction_id > undone
                assert f"correction {conflict.correction_id} " in str(conflict)
            else:
                assert conflict.mechanism_id in {each.id for each in show_paper("p", home=home).mechanisms}
        claims, tasks = replay(intents.values())
        assert state(home) == (sorted(claims.values(), key=str), tasks)
    assert seen["undid an earlier one"]
    for _ in intents:
        undo_correction(home=home)
    assert state(home) == (FOUND, TASKS[:1])
