"""Which words a correction attaches to, what it may not collide with, and outcomes and links."""

import json
from dataclasses import replace

import pytest

from kg.errors import InputError
from kg.records import Outcome, Span
from kgctl.jobs.corrections import (
    CorrectionConflict,
    add_mechanism,
    edit_mechanism,
    list_corrections,
    set_tasks,
    show_paper,
    undo_correction,
)
from kgctl.jobs.export import export, export_text
from kgctl.jobs.importing import import_graph
from tests.support import claim, fill_store, kgctl, prediction, span

TEXT = (
    "We present Zorb, a kind of knowledge distillation. Zorb lifts BLEU to 28.2 on WMT14, over BERT. "
    "Pruning costs 1,500 steps and 40ms. With pruning, BLEU falls by 0.4 on WMT14. Zorb leaves BLEU in doubt."
)
FOUND = replace(
    claim(
        TEXT, "Zorb", "BLEU", definition="a kind of knowledge distillation", dataset="WMT14", baseline="BERT"
    ),
    stated_outcome=Outcome.PRESERVED,
)


@pytest.fixture
def found(home):
    fill_store(home, prediction("p", TEXT, FOUND, tasks=["Machine Translation"]))
    return first(home)


def first(home):
    return show_paper("p", home=home).mechanisms[0]


@pytest.mark.usefixtures("found")
def test_added_words_attach_where_they_stand_together(home):
    words = {"operation": "Pruning", "effect": "bleu", "amount": "0.4", "dataset": "WMT14"}
    added = add_mechanism("p", **words, direction="negative", home=home).after
    sentence = span(TEXT, "With pruning, BLEU falls by 0.4 on WMT14.")
    assert all(getattr(added, name).overlaps(sentence) for name in words)


def test_a_span_names_one_mention_and_unchanged_words_stay_put(home, found):
    last = Span.of(TEXT, TEXT.rindex("BLEU"), TEXT.rindex("BLEU") + 4)
    edit_mechanism(found.id, effect=last, operation="Zorb", dataset="WMT14", home=home)
    assert (first(home).effect, first(home).operation, first(home).dataset) == (
        last,
        FOUND.operation,
        FOUND.dataset,
    )


@pytest.mark.parametrize("amount", ["8.2", "28", "2", "500", "1", "4", "ifts", span(TEXT, "8.2")])
def test_part_of_a_number_or_word_is_not_found(home, found, amount):
    with pytest.raises(InputError, match="not in the abstract"):
        edit_mechanism(found.id, amount=amount, home=home)


def test_a_number_is_found_before_its_unit(home, found):
    assert edit_mechanism(found.id, amount="40", home=home).after.amount == span(TEXT, "40")


def test_a_collision_is_refused_and_points_to_the_other_claim(home, found):
    other = add_mechanism("p", operation="pruning", effect="BLEU", direction="negative", home=home)
    for attempt in (
        lambda: edit_mechanism(other.mechanism_id, operation="zorb", home=home),
        lambda: add_mechanism("p", operation="Zorb", effect="BLEU", direction="other", home=home),
    ):
        with pytest.raises(CorrectionConflict, match=found.id) as refused:
            attempt()
        assert refused.value.mechanism_id == found.id
    assert (first(home), list_corrections(home=home)) == (found, (other,))


@pytest.mark.parametrize(
    ("edit", "stated"),
    [
        ({"direction": "negative"}, None),
        ({"effect": "steps"}, None),
        ({"outcome": ""}, None),
        ({"amount": "28.2"}, "preserved"),
        ({"direction": "negative", "outcome": "better"}, "better"),
    ],
)
def test_an_edit_keeps_no_stale_outcome(home, found, edit, stated):
    edit_mechanism(found.id, **edit, home=home)
    assert (first(home).stated_outcome, first(home).outcome == "preserved") == (stated, stated == "preserved")


def test_another_operation_drops_the_definition(home, found):
    assert edit_mechanism(found.id, operation="pruning", home=home).after.definition is None


def test_links_outlive_later_edits_and_the_models(home, found):
    linked = edit_mechanism(found.id, methods=["lora"], datasets=["Our Own Set"], baselines=[], home=home)
    edit_mechanism(found.id, amount="28.2", home=home)
    fill_store(home, prediction("p", TEXT, FOUND))
    assert (first(home).methods, first(home).datasets, first(home).baselines) == (
        ("LoRA",),
        ("Our Own Set",),
        (),
    )
    undo_correction(linked.id, home=home)
    assert first(home) == replace(found, amount=span(TEXT, "28.2"), confidence=1)
    with pytest.raises(InputError, match="mean 'Knowledge Distillation'"):
        edit_mechanism(found.id, methods=["knowlege distilation"], home=home)


@pytest.mark.parametrize("corrected", [False, True])
def test_an_export_carries_outcomes_definitions_and_links(home, found, tmp_path, corrected):
    if corrected:
        edit_mechanism(found.id, outcome="worse", definition="knowledge distillation", methods="", home=home)
    export(tmp_path / "graph.jsonl", home=home)
    import_graph(tmp_path / "graph.jsonl", home=tmp_path / "other")
    assert first(tmp_path / "other") == first(home)
    assert export_text("jsonl", home=tmp_path / "other") == export_text("jsonl", home=home)


def test_the_commands_set_links_and_the_log_names_papers_and_tasks(home, found):
    options = ("--outcome", "worse", "--methods", "LoRA", "--methods", "pruning", "--baselines", "")
    assert kgctl("correct", "edit", found.id, *options, "--home", home).returncode == 0
    assert "BLEU: worse; methods: LoRA, Pruning" in kgctl("correct", "show", "p", "--home", home).stdout
    set_tasks("p", ["Question Answering"], home=home)
    assert (
        "p (Paper p): set the tasks to Question Answering"
        " (added the task Question Answering; removed the task Machine Translation)."
    ) in kgctl("correct", "list", "--home", home).stdout
    [labels] = json.loads(kgctl("correct", "export", "--home", home).stdout)["mechanisms"]
    assert (labels["outcome"], labels["definition"]["start"]) == ("worse", FOUND.definition.start)
