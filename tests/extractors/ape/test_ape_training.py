import json
from contextlib import contextmanager
from unittest.mock import Mock

import pytest
import torch
from safetensors.torch import load_file

from extractors.ape.events import Dataset
from extractors.ape.model import part_of
from extractors.ape.recipe import OVERLAP, SPECIFIC, ApePreset, Part, Phase, changed, preset_recipe
from extractors.ape.weights import Weights
from extractors.runtime.cards import SHIPPED
from extractors.runtime.precision import choose_hardware
from extractors.training.ape import train
from extractors.training.ape.benchmarks import read_prompts
from extractors.training.ape.train import Material, sampled, train_phase
from extractors.training.corpus.labels import labels_json
from extractors.training.scoring.intervals import Score
from kg.progress import SILENT, Progress
from tests.events import write_lines
from tests.support import claim, kgctl, prediction


@pytest.fixture(autouse=True)
def _short_answers(monkeypatch):
    monkeypatch.setattr("extractors.ape.model._LONGEST_ANSWER", 16)


@pytest.fixture(scope="module")
def run(tiny_bart, benchmarks):
    def run(recipe, output, base=None, scores=(), progress=SILENT, **changes):
        recipe = changed(recipe, **{"backbone": tiny_bart, "steps": 2, "batch": 2} | changes)
        prompts = read_prompts(benchmarks, Dataset.RAMS, "train", recipe.wording)
        reached = iter(scores)
        material = Material(
            source="rams",
            train=prompts,
            dev=prompts[: bool(scores)],
            score=lambda *_: Score("given", next(reached, 0), 0, 0),
        )
        options = {"command": "test", "hardware": choose_hardware("cpu"), "progress": progress}
        return train_phase(recipe, material, base=base, output=output, **options)

    return run


@pytest.fixture(scope="module")
def prefix(run, tmp_path_factory):
    return run(OVERLAP, tmp_path_factory.mktemp("prefix"))


def _same(one, other):
    first, second = load_file(one.path), load_file(other.path)
    return all(torch.equal(value, second[name]) for name, value in first.items())


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (Part.PREFIX, Part.ADAPTER),
        (Part.ADAPTER, Part.PREFIX),
        (Part.BART, Part.ADAPTER),
        (Part.PREFIX, Part.BART),
    ],
)
def test_each_phase_changes_only_its_own_parameters(run, tmp_path, monkeypatch, first, second):
    moved, fit = [], train.fit

    def watched_fit(model, *arguments, **options):
        before = {name: value.detach().clone() for name, value in model.named_parameters()}
        fitted = fit(model, *arguments, **options)
        after = model.named_parameters()
        moved.append(
            {part_of(name) for name, value in after if not value.equal(before[name].to(value.dtype))}
        )
        return fitted

    monkeypatch.setattr(train, "fit", watched_fit)
    base = run(OVERLAP, tmp_path, tune=first)
    both = run(SPECIFIC, tmp_path, base, tune=second)
    assert moved == [{first, None}, {second}]
    assert _same(base, both)
    assert Weights.at(tmp_path) == both


class _Interrupting(Progress):
    @contextmanager
    def stage(self, name, total=None, unit=""):
        yield Mock(side_effect=[None, None, None, KeyboardInterrupt])


def test_a_resumed_run_ends_with_the_same_weights(run, prefix, tmp_path):
    settings = {"steps": 6, "check_every": 2, "dropout": 0.1}
    whole = run(SPECIFIC, tmp_path / "whole", prefix, **settings)
    with pytest.raises(KeyboardInterrupt):
        run(SPECIFIC, tmp_path, prefix, progress=_Interrupting(), **settings)
    assert (tmp_path / "adapter.checkpoint").exists()
    assert _same(run(SPECIFIC, tmp_path, prefix, **settings), whole)


def test_the_best_weights_on_dev_are_kept_through_an_interruption(run, tmp_path):
    settings = {"steps": 6, "check_every": 2}
    early = run(OVERLAP, tmp_path / "early", scores=[9, 5, 7], **settings)
    late = run(OVERLAP, tmp_path / "late", scores=[1, 5, 7], **settings)
    with pytest.raises(KeyboardInterrupt):
        run(OVERLAP, tmp_path, scores=[9], progress=_Interrupting(), **settings)
    resumed = run(OVERLAP, tmp_path, scores=[5, 7], **settings)
    assert [each.runs[0].kept_step for each in (early, late, resumed)] == [2, 6, 2]
    assert _same(early, resumed)
    assert not _same(early, late)


def test_fewer_shots_are_among_more_and_differ_by_seed():
    assert sampled(range(100), 5, 0) == sampled(range(100), 20, 0)[:5] != sampled(range(100), 5, 1)


def test_the_papers_preset_has_the_papers_rates():
    assert [preset_recipe(ApePreset.PAPER, phase).rate for phase in Phase] == [1e-3, 1e-4]
    assert preset_recipe(ApePreset.PAPER, Phase.SPECIFIC, Part.PREFIX).rate == 1e-3


def _succeeding(*arguments):
    result = kgctl(*arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_an_adapter_learns_a_benchmark_and_reads_a_users_text(benchmarks, prefix, tmp_path):
    data = ["--data", benchmarks, "--dataset", "wikievents"]
    shared = ["train", "ape", "adapter", *data, "--output", tmp_path, "--dev-events", 0]
    _succeeding(*shared, "--prefix", prefix.path, "--steps", 1, "--shots", 2, "--window", 4)
    _succeeding(*shared, "--start-from", tmp_path, "--steps", 120, "--rate", 0.03, "--seed", 3)
    report = _succeeding("eval", "events", tmp_path, "--data", benchmarks, "--beams", 2, "--record")
    # "Port Ember" and "Elk Vale" end one word beyond the window.
    assert "2 of 9 arguments are outside the window" in report
    assert "Arg-C    87.5" in report
    assert "120 steps of 8" in report and "seed 3" in report and "not with a parser" in report
    card = json.loads((tmp_path / "adapter.json").read_text())
    assert card["settings"]["total_steps"] == 2 + 1 + 120
    assert card["scores"]["wikievents dev: Arg-C"] == 87.5

    text = "Sad news. Then rebels raided a convoy in Kandor."
    options = ["--trigger", "raided", "--type", "Conflict.Attack", "--format", "json", "--adapter", tmp_path]
    (found,) = json.loads(
        _succeeding("events", text, "--template", "{attacker} hit {prey:person} in {place}", *options)
    )
    assert found["arguments"]["prey"] == [{"text": "convoy", "start": 31, "end": 37}]


def test_the_result_event_gives_each_metric_its_own_amount(tiny_bart, tmp_path):
    abstract = "We study parsing. Zed lifts BLEU by 2.1 and recall by 3% over Marian."
    shared = {"trigger": "lifts", "baseline": "Marian"}
    claims = [
        claim(abstract, "Zed", effect, amount=by, **shared)
        for effect, by in (("BLEU", "2.1"), ("recall", "3%"))
    ]
    labels = write_lines(tmp_path / "labels.jsonl", [labels_json(prediction("p", abstract, *claims))])
    options = ["--labels", labels, "--dev-labels", labels, "--backbone", tiny_bart, "--output", tmp_path]
    _succeeding("train", "ape", "adapter", "--prefix", "random", "--steps", 120, "--rate", 0.03, *options)
    (result,) = json.loads(_succeeding("eval", "events", tmp_path, "--labels", labels, "--format", "json"))[
        "results"
    ]
    assert [score["value"] for score in result["scores"]] == [100, 100, 0]
    known = ["--known", "operation=Zed", "--known", "effect=recall"]
    assert "amount: 3%" in _succeeding(
        "events", abstract[18:], "--adapter", tmp_path, "--trigger", "lifts", *known
    )


def test_one_command_runs_both_phases_and_keeps_what_is_finished(tiny_bart, benchmarks, tmp_path):
    command = ["train", "ape", "all", "--preset", "paper", "--data", benchmarks, "--dataset", "ace05"]
    command += ["--seed", 4, "--epochs", 1, "--backbone", tiny_bart, "--output", tmp_path]
    _succeeding(*command)
    adapter = Weights.at(tmp_path / "seed-4/ace05")
    assert [(each.phase, each.seed) for each in adapter.runs] == [("prefix", 4), ("adapter", 4)]
    written = adapter.path.stat().st_mtime_ns
    _succeeding(*command)
    assert adapter.path.stat().st_mtime_ns == written


def test_the_joint_task_and_pronouns_are_options(tiny_bart, benchmarks, tmp_path):
    options = [
        "--data",
        benchmarks,
        "--dataset",
        "geneva",
        "--steps",
        1,
        "--dev-events",
        0,
        "--output",
        tmp_path,
    ]
    _succeeding("train", "ape", "prefix", "--joint", "--pronouns", "--backbone", tiny_bart, *options)
    _succeeding("train", "ape", "adapter", "--prefix", tmp_path, *options)
    assert Weights.at(tmp_path, Phase.OVERLAP).wording.role_slots
    assert Weights.at(tmp_path).wording.pronouns


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("train ape adapter --output OUT --data DATA --dataset rams", "either --prefix or --start-from"),
        ("train ape adapter --output OUT --prefix none", "one source of training events"),
        ("train ape adapter --output OUT --prefix OUT/typo --data DATA --dataset rams", "no weights"),
        (
            "train ape adapter --output OUT --prefix PREFIX --data DATA --dataset rams --shots 9",
            "only 3 training",
        ),
        ("train ape adapter --output OUT --prefix PREFIX --data DATA --dataset rams --backbone x", "not x"),
        ("train ape prefix --output OUT --data DATA --dataset rams --steps 1 --epochs 1", "Give one of them"),
        ("eval events PREFIX", "one source of events"),
        ("events text --trigger text --adapter PREFIX", "is from `kgctl train ape prefix`"),
    ],
)
def test_misuse_is_explained(benchmarks, prefix, tmp_path, command, cause):
    places = {"OUT": tmp_path, "OUT/typo": tmp_path / "typo", "DATA": benchmarks, "PREFIX": prefix.path}
    result = kgctl(*(places.get(word, word) for word in command.split()))
    assert result.returncode == 1
    assert cause in result.stderr


def test_an_adapter_trains_on_the_shipped_prefix(benchmarks, tmp_path):
    options = ["--data", benchmarks, "--dataset", "ace05", "--dev-events", 0, "--output", tmp_path]
    _succeeding("train", "ape", "adapter", "--prefix", "shipped", "--steps", 1, "--batch", 1, *options)
    shipped, trained = load_file(SHIPPED / "prefix.safetensors"), load_file(Weights.at(tmp_path).path)
    torch.testing.assert_close({name: trained[name] for name in shipped}, shipped, rtol=0, atol=0)
