import json
from dataclasses import replace

import pytest

from extractors.training.corpus.labels import read_labels
from kg.errors import InputError
from kg.records import Span
from kg.store.extractions import save_predictions, stored_prediction
from kg.store.intake import Intake
from kg.store.merging.records import Record
from kgctl.jobs.corrections import (
    add_mechanism,
    edit_mechanism,
    list_corrections,
    reject_mechanism,
    set_tasks,
    show_paper,
    undo_correction,
)
from kgctl.jobs.home import open_store
from tests.support import fill_store, kgctl, prediction

ABSTRACT = (
    "We propose sparse layer pruning for parsers. It reduces the decoding latency by 40% on PTB, "
    "and improves the accuracy. Distillation also lowers memory use."
)
LATENCY = ("sparse layer pruning", "decoding latency", "negative")
ACCURACY = ("sparse layer pruning", "accuracy", "positive")
MEMORY = {"operation": "Distillation", "effect": "memory use", "direction": "negative"}


def extract(home, *claims, abstract=ABSTRACT, tasks=("Machine Translation",)):
    fill_store(home, prediction("p", abstract, *claims, tasks=tasks, doi="10.1000/p"))


def claims(home, paper="p"):
    mechanisms = show_paper(paper, home=home).mechanisms
    return [(each.operation.text, each.effect.text, each.direction) for each in mechanisms]


def id_of(home, effect):
    return next(each.id for each in show_paper("p", home=home).mechanisms if each.effect.text == effect)


def tasks(home):
    return [task.name for task in show_paper("p", home=home).tasks]


@pytest.fixture(autouse=True)
def _extracted(home):
    extract(home, LATENCY, ACCURACY)


def test_a_rejection_survives_re_extraction_and_leaves_the_model_output_alone(home):
    reject_mechanism(id_of(home, "decoding latency"), home=home)
    extract(home, (*LATENCY[:2], "other"), ACCURACY)
    assert claims(home) == [ACCURACY]
    with open_store(home) as store:
        assert len(stored_prediction(store, show_paper("p", home=home).paper).claims) == 2


@pytest.mark.parametrize(
    "moved",
    [("layer pruning", "decoding latency"), ("sparse layer pruning for parsers", "latency")],
)
def test_a_rejection_holds_when_a_new_model_moves_the_boundaries(home, moved):
    reject_mechanism(id_of(home, "decoding latency"), home=home)
    other_operation = ("Distillation", "decoding latency", "negative")
    extract(home, moved, other_operation, ACCURACY)
    assert claims(home) == [other_operation, ACCURACY]


def test_rejecting_one_of_two_near_copies_spares_the_other(home):
    shorter = ("pruning", "latency", "negative")
    extract(home, LATENCY, shorter)
    reject_mechanism(id_of(home, "latency"), home=home)
    assert claims(home) == [LATENCY]
    moved = ("sparse layer pruning", "the decoding latency", "negative")
    extract(home, moved, shorter)
    assert claims(home) == [moved]


def test_an_edited_direction_beats_the_models_priority(home):
    made = edit_mechanism(id_of(home, "decoding latency"), direction="other", amount="40%", home=home)
    extract(home, LATENCY)
    [mechanism] = show_paper("p", home=home).mechanisms
    assert (mechanism.id, mechanism.direction, mechanism.confidence) == (made.mechanism_id, "other", 1)
    assert mechanism.amount == Span("40%", ABSTRACT.index("40%"), ABSTRACT.index("40%") + 3)


def test_edits_stack_and_undo_in_turn(home):
    first = edit_mechanism(id_of(home, "decoding latency"), effect="latency", dataset="ptb", home=home)
    assert show_paper("p", home=home).mechanisms[0].dataset.text == "PTB"
    second = edit_mechanism(first.mechanism_id, operation="pruning", dataset="", home=home)
    assert claims(home) == [("pruning", "latency", "negative"), ACCURACY]
    assert show_paper("p", home=home).mechanisms[0].dataset is None
    assert undo_correction(home=home) == second
    undo_correction(first.id, home=home)
    assert claims(home) == [LATENCY, ACCURACY]
    assert list_corrections(home=home) == ()


def test_an_addition_is_not_doubled_when_a_new_model_finds_it(home):
    add_mechanism("10.1000/P", **MEMORY, home=home)
    extract(home, ("Distillation", "memory", "other"))
    assert claims(home) == [tuple(MEMORY.values())]


def test_corrections_follow_their_words_through_a_changed_abstract(home):
    reject_mechanism(id_of(home, "decoding latency"), home=home)
    add_mechanism("p", **MEMORY, home=home)
    longer = "Parsers are slow. " + ABSTRACT.replace("memory use", "memory\n use")
    extract(home, ("layer pruning", "latency"), abstract=longer)
    [added] = show_paper("p", home=home).mechanisms
    assert longer[added.effect.start : added.effect.end] == added.effect.text == "memory\n use"

    extract(home, LATENCY, abstract=ABSTRACT.partition(" Distillation")[0])
    assert claims(home) == []
    assert [each.applies for each in list_corrections("p", home=home)] == [True, False]
    extract(home, LATENCY)
    assert claims(home) == [tuple(MEMORY.values())]


def test_corrections_follow_a_paper_that_a_merge_renames(tmp_path):
    home = tmp_path / "merging"
    mine = prediction("p", ABSTRACT, LATENCY, ACCURACY, doi="10.1000/p")
    with open_store(home, create=True) as store:
        Intake(store).add([Record(mine.paper, "my file")])
        save_predictions(store, [mine], "test-models")
    reject_mechanism(id_of(home, "accuracy"), home=home)
    published = replace(mine.paper, id="2021.acl-long.1", acl_id="2021.acl-long.1", source="anthology")
    with open_store(home) as store:
        Intake(store).add([Record(published, "anthology")])
    assert claims(home, published.id) == [LATENCY]
    assert [each.paper_id for each in list_corrections(home=home)] == [published.id]


def test_tasks_are_named_as_in_the_hierarchy_and_outlive_the_models(home):
    set_tasks("p", add=["dependency parsing"], remove=["machine translation"], home=home)
    extract(home, LATENCY, tasks=["Question Answering"])
    assert tasks(home) == ["Dependency Parsing"]
    set_tasks("p", [], home=home)
    assert tasks(home) == []
    undo_correction(home=home)
    undo_correction(home=home)
    assert tasks(home) == ["Question Answering"]


def test_corrected_tasks_keep_their_order(home):
    set_tasks("p", ["Question Answering", "Machine Translation"], home=home)
    set_tasks("p", add=["Dependency Parsing"], home=home)
    names = [task.name for task in show_paper("p", home=home).tasks]
    assert names == ["Question Answering", "Machine Translation", "Dependency Parsing"]


def test_each_correction_and_undo_marks_its_paper_for_the_projections(home):
    for change in (lambda: add_mechanism("p", **MEMORY, home=home), lambda: undo_correction(home=home)):
        with open_store(home) as store:
            before = store.revision
            change()
            assert [paper for _, paper in store.changed_since(before)] == ["p"]


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda home: reject_mechanism("' OR 1=1 --", home=home), "no mechanism"),
        (lambda home: add_mechanism("\udcff", **MEMORY, home=home), "no paper"),
        (lambda home: add_mechanism("p", **MEMORY | {"effect": "speed"}, home=home), "not in the abstract"),
        (lambda home: add_mechanism("p", **MEMORY | {"effect": " "}, home=home), "not in the abstract"),
        (lambda home: add_mechanism("p", **MEMORY | {"effect": Span("It", 0, 2)}, home=home), "'It' at 0"),
        (lambda home: add_mechanism("p", **MEMORY | {"direction": "up"}, home=home), "no direction"),
        (lambda home: edit_mechanism(id_of(home, "accuracy"), home=home), "changes nothing"),
        (lambda home: set_tasks("p", ["Dependancy Parsnig"], home=home), "mean 'Dependency Parsing'"),
        (lambda home: set_tasks("p", remove=["Question Answering"], home=home), "doesn't have"),
        (lambda home: undo_correction(10**30, home=home), "no correction"),
    ],
)
def test_a_bad_correction_names_its_cause_and_changes_nothing(home, attempt, cause):
    with pytest.raises(InputError, match=cause):
        attempt(home)
    assert (claims(home), list_corrections(home=home)) == ([LATENCY, ACCURACY], ())


def test_the_commands_and_the_training_labels(home, tmp_path):
    def correct(*arguments):
        done = kgctl("correct", *arguments, "--home", home)
        assert done.returncode == 0, done.stderr
        return done.stdout

    fill_store(home, prediction("untouched", ABSTRACT, LATENCY))
    assert id_of(home, "accuracy") in correct("show", "p")
    assert "undo 1" in correct(
        "reject", id_of(home, "accuracy"), "--note", "[red]no\x1b[2J'); DROP TABLE papers"
    )
    correct("edit", id_of(home, "decoding latency"), "--amount", "40%")
    correct("add", "p", *(part for name, words in MEMORY.items() for part in (f"--{name}", words)))
    correct("tasks", "p", "--none")
    assert "set the tasks to none" in correct("undo")
    correct("tasks", "p", "dependency parsing")
    assert "[red]no\ufffd[2J'); DROP TABLE papers" in correct("list")
    listed = json.loads(correct("list", "p", "--format", "json"))
    assert [(each["id"], each["kind"]) for each in listed] == [
        (1, "reject"),
        (2, "edit"),
        (3, "add"),
        (5, "tasks"),
    ]

    correct("export", "-o", tmp_path / "labels.jsonl")
    [labels] = read_labels(tmp_path / "labels.jsonl")
    assert [claim.effect.text for claim in labels.claims] == ["decoding latency", "memory use"]
    assert (labels.claims[0].amount.text, labels.tasks[0].name) == ("40%", "Dependency Parsing")
