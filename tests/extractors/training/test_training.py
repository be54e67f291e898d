"""Real training runs, on small backbones with random weights and the real tokenizers."""

import json
import random
from collections import Counter
from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoConfig, AutoModel

from extractors.pipeline import Extractors
from extractors.runtime.adapted import TrainedModel
from extractors.runtime.backbones import load_tokenizer
from extractors.runtime.cards import read_card
from extractors.runtime.words import WordTokenizer
from extractors.seq2seq.claims import find_candidates
from extractors.training.corpus.labels import labels_json
from extractors.training.corpus.mkg import read_split
from extractors.training.loop import fit
from extractors.training.recipes import DetectorRecipe, ExtractorRecipe
from extractors.training.seq2seq.protocol import protocol_scores
from extractors.training.seq2seq.sampling import epoch_examples
from kg.errors import InputError, ModelError
from kg.progress import SILENT, Progress
from kg.records import Outcome
from kgctl.jobs.training.models import train_model
from tests.support import kgctl

SMALL = {
    "facebook/bart-base": {"d_model": 64, "encoder_layers": 1, "decoder_layers": 1, "encoder_ffn_dim": 64}
    | {"decoder_ffn_dim": 64, "encoder_attention_heads": 2, "decoder_attention_heads": 2},
    "google-t5/t5-small": {
        "d_model": 64,
        "num_layers": 1,
        "num_decoder_layers": 1,
        "d_ff": 64,
        "num_heads": 2,
    },
    "sentence-transformers/all-MiniLM-L6-v2": {
        "hidden_size": 48,
        "num_hidden_layers": 1,
        "intermediate_size": 64,
    },
}


@pytest.fixture(scope="module")
def backbones(tmp_path_factory):
    folders = {}
    for name, sizes in SMALL.items():
        folders[name] = tmp_path_factory.mktemp("backbone")
        torch.manual_seed(0)
        AutoModel.from_config(AutoConfig.from_pretrained(name, **sizes)).save_pretrained(folders[name])
        load_tokenizer(name).save_pretrained(folders[name])
    folders["modernbert"] = tmp_path_factory.mktemp("backbone")
    tokenizer = load_tokenizer("sentence-transformers/all-MiniLM-L6-v2")
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    special = {f"{name}_token_id": 0 for name in ("pad", "bos", "eos", "cls", "sep")}
    config = AutoConfig.for_model("modernbert", vocab_size=len(tokenizer), **sizes, **special)
    AutoModel.from_config(config).save_pretrained(folders["modernbert"])
    tokenizer.save_pretrained(folders["modernbert"])
    return dict(zip(("bart", "t5", "bert", "modernbert"), folders.values(), strict=True))


def scores(kind, data, models):
    result = kgctl(
        "eval", kind, "--data", data, "--models", models, "--format", "json", "--errors", "--record"
    )
    assert result.returncode == 0, result.stderr
    return {score["name"]: score["value"] for score in json.loads(result.stdout)["scores"]}


@pytest.mark.parametrize("family", ["bart", "t5"])
def test_the_extractor_learns_its_labels(family, backbones, mkg_data, tmp_path):
    options = [
        "--backbone",
        backbones[family],
        "--epochs",
        40,
        "--rate",
        5e-3,
        "--rank",
        8,
        "--scierc-epochs",
        1,
    ]
    result = kgctl("train", "extractor", "--data", mkg_data, "--output", tmp_path, *options)
    assert result.returncode == 0, result.stderr
    learned = scores("mechanisms", mkg_data, tmp_path)
    assert learned["effect F1, paper's protocol"] == 100
    assert learned["operation and direction F1, paper's protocol"] > 90


def test_the_detector_learns_its_labels_and_its_card_says_how(backbones, mkg_data, tmp_path):
    options = ["--backbone", backbones["bert"], "--epochs", 10, "--rate", 1e-2, "--seed", 7]
    options += ["--augment", "sentences", "--augment", "swap", "--augment", "substitute"]
    assert kgctl("train", "detector", "--data", mkg_data, "--output", tmp_path, *options).returncode == 0
    assert scores("detection", mkg_data, tmp_path)["detector F1"] == 100
    card = read_card(tmp_path / "detector.safetensors")
    assert (card.seed, card.settings["augmentations"]) == (7, ["sentences", "swap", "substitute"])
    assert card.command.startswith("kgctl train detector --data")
    assert card.scores["dev: detector F1"] == 100
    assert card.data.startswith("15 abstracts, 12 with a mechanism")


def run(recipe, data, output, labels=(), command=""):
    options = {"labels": labels, "command": command, "device": "cpu", "progress": SILENT}
    return train_model(recipe, data=data, output=output, **options)


def test_the_authors_conventions_are_on_in_their_protocol_and_off_for_users(backbones, mkg_data, tmp_path):
    authors = read_split(mkg_data, "train")
    records = [labels_json(each) for each in authors]
    for mechanism in (each for record in records for each in record["mechanisms"]):
        mechanism["effect"] = mechanism["effect"]["text"] + " on test data"
    others = tmp_path / "others.jsonl"
    others.write_text("".join(json.dumps(record) + "\n" for record in records * 2))

    def effect_f1(**changes):
        recipe = ExtractorRecipe(backbone=str(backbones["bart"]), epochs=20, rate=5e-3, rank=8, **changes)
        run(recipe, mkg_data, tmp_path, [others])
        return protocol_scores(Extractors("cpu", tmp_path).extractor, authors)[0].value

    assert effect_f1() < 50
    assert effect_f1(authors_conventions=True) == 100
    [found] = read(tmp_path, [authors[0].paper.abstract])
    assert {(each.effect.text, each.stated_outcome) for each in found} == {("accuracy on test data", None)}


def read(folder, abstracts):
    model = Extractors("cpu", folder).extractor
    passages = [next(model.tokenizer.passages(abstract)) for abstract in abstracts]
    return [[each.claim for each in found] for found in find_candidates(model, passages)]


def test_an_encoder_with_a_small_decoder_learns_outcomes_and_definitions(backbones, tmp_path):
    results = [("cuts", "cost", "better"), ("hurts", "recall", "worse")]
    records = [
        {
            "abstract": f"{name} is a {kind}. It {verb} {effect}.",
            "mechanisms": [
                {"operation": name, "effect": effect, "trigger": verb, "direction": "negative"}
                | {"outcome": outcome, "definition": kind}
            ],
        }
        for name, kind in (("Zed", "sparse parser"), ("Quill", "tagger"))
        for verb, effect, outcome in results
    ]
    # More copies without outcomes, which must not teach that these have no definition.
    older = json.loads(json.dumps(records * 2))
    for record in older:
        del record["mechanisms"][0]["outcome"], record["mechanisms"][0]["definition"]
    (labels := tmp_path / "labels.jsonl").write_text("\n".join(map(json.dumps, records + older)))
    options = {"epochs": 25, "batch": 12, "rate": 2e-3, "rank": 4, "dropout": False, "decay_share": 0.3}
    run(ExtractorRecipe(backbone=str(backbones["modernbert"]), **options), None, tmp_path, [labels])
    found = read(tmp_path, [record["abstract"] for record in records])
    assert [(each.stated_outcome, each.definition.text) for [each] in found] == [
        (outcome, kind) for kind in ("sparse parser", "tagger") for *_, outcome in results
    ]


def test_the_detector_learns_which_sentences_hold_a_claim(backbones, tmp_path):
    claim = {"operation": "Zed", "effect": "cost", "trigger": "cuts", "direction": "negative"}
    filler, method, result = "Parsing is old.", "Zed is a parser.", "It cuts cost."
    orders = ([filler, method, result], [method, filler, result], [method, result, filler])
    records = [{"abstract": " ".join(each), "mechanisms": [claim | {"outcome": "better"}]} for each in orders]
    (labels := tmp_path / "labels.jsonl").write_text("\n".join(map(json.dumps, records * 4)))
    recipe = DetectorRecipe(backbone=str(backbones["bert"]), epochs=20, rate=1e-2, dropout=False)
    run(recipe, None, tmp_path, [labels])
    found = Extractors("cpu", tmp_path).detector.detect([record["abstract"] for record in records])
    assert [[number for number, each in one.relevance.items() if each < 0.5] for one in found] == [
        [0],
        [1],
        [2],
    ]


def test_a_detector_trained_without_outcomes_leaves_no_sentence_out(backbones, mkg_data, tmp_path):
    run(DetectorRecipe(backbone=str(backbones["bert"]), rate=1e-2), mkg_data, tmp_path)
    [found] = Extractors("cpu", tmp_path).detector.detect(["We study parsing. Yes. Zed improves accuracy."])
    assert found.relevance == pytest.approx({0: 0.5, 1: 0.5, 2: 0.5})


def test_an_encoder_keeps_its_lowest_layers_also_when_training_goes_on(backbones, mkg_data, tmp_path):
    def recipe(family, layers):
        return ExtractorRecipe(backbone=str(backbones[family]), rank=4, layers=layers, steps=1)

    run(recipe("modernbert", 1), mkg_data, tmp_path / "first")
    run(ExtractorRecipe(start_from=str(tmp_path / "first"), steps=1), mkg_data, tmp_path)
    assert len(Extractors("cpu", tmp_path).extractor.backbone.layers) == 1
    with pytest.raises(InputError, match="has only 2 layers"):
        run(recipe("modernbert", 3), mkg_data, tmp_path)
    with pytest.raises(InputError, match="has a decoder"):
        run(recipe("bart", 1), mkg_data, tmp_path)


def test_a_batch_split_among_cores_gives_the_whole_batchs_step(tmp_path):
    class Line(TrainedModel):
        def __init__(self):
            super().__init__()
            self.slope = torch.nn.Parameter(torch.tensor([0.5, -1.0]))

    def trained(in_parallel):
        model, batches = Line(), [[1.0, 2.0, 4.0], [3.0], [0.1, 0.2, 0.3, 5.0, 7.0]]

        def loss(batch):
            return ((torch.tensor(batch)[:, None] * model.slope - 1) ** 2).mean()

        options = {"checkpoint": tmp_path / f"{in_parallel}", "data": None, "progress": SILENT}
        fit(model, [batches] * 3, loss, DetectorRecipe(rate=0.1), in_parallel=in_parallel, **options)
        return model.slope.detach()

    assert trained(True)[1] > -0.9
    torch.testing.assert_close(trained(True), trained(False))


def test_an_epoch_repeats_harms_and_has_no_empty_abstract_under_the_authors_switch(mkg_data):
    authors = read_split(mkg_data, "train")
    positive = next(each for each in authors if each.claims)
    harm = replace(positive, claims=(replace(positive.claims[0], stated_outcome=Outcome.WORSE),))
    recipe = ExtractorRecipe(negative_share=1, harm_repeats=3, authors_conventions=True)
    tokenizer = WordTokenizer(load_tokenizer(recipe.backbone), 512)
    examples = epoch_examples(authors, [harm, positive], tokenizer, recipe, random.Random(0))
    assert Counter(example.by_authors for example in examples) == {True: 12, False: 4}


def test_frozen_layers_keep_their_adapters_and_are_saved(backbones, mkg_data, tmp_path):
    recipe = ExtractorRecipe(backbone=str(backbones["bart"]), rank=4, frozen_layers=1, steps=3)
    saved = load_file(run(recipe, mkg_data, tmp_path))
    moved = {(name.split(".")[1], bool(value.any())) for name, value in saved.items() if "lora_B" in name}
    assert moved == {("encoder", False), ("decoder", True)}


def test_a_run_goes_on_from_finished_weights(backbones, mkg_data, tmp_path):
    first = run(
        DetectorRecipe(backbone=str(backbones["bert"]), rank=4), mkg_data, tmp_path / "a", command="a"
    )
    second = run(
        DetectorRecipe(start_from=str(first.parent), rate=0, seed=1), mkg_data, tmp_path, command="b"
    )
    torch.testing.assert_close(load_file(second), load_file(first), rtol=0, atol=0)
    card = read_card(second)
    assert (card.command, card.backbone, card.settings["rank"]) == ("a && b", str(backbones["bert"]), 4)
    with pytest.raises(ModelError, match="Can't read the card"):
        run(ExtractorRecipe(start_from=str(first.parent)), mkg_data, tmp_path)


class StopAfterFirstEpoch(Progress):
    def note(self, message):
        raise KeyboardInterrupt


@pytest.mark.parametrize("family", ["bart", "bert"])
def test_an_interrupted_run_resumes_to_the_same_weights_and_only_with_the_same_recipe(
    family, backbones, mkg_data, tmp_path
):
    def train(folder, progress=SILENT, seed=0):
        recipe = ExtractorRecipe(backbone=str(backbones[family]), epochs=3, rank=4, seed=seed)
        options = {"labels": [], "command": "", "device": "cpu"}
        return train_model(recipe, data=mkg_data, output=tmp_path / folder, progress=progress, **options)

    with pytest.raises(KeyboardInterrupt):
        train("broken", StopAfterFirstEpoch())
    with pytest.raises(InputError, match="other data or settings"):
        train("broken", seed=1)
    resumed, unbroken = load_file(train("broken")), load_file(train("unbroken"))
    torch.testing.assert_close(resumed, unbroken, rtol=0, atol=0)
    assert not list(tmp_path.glob("*/*.checkpoint"))


def test_training_errors_name_their_cause(mkg_data, tmp_path):
    train = ("train", "extractor", "--output", tmp_path)
    assert "Give --data DIR, --labels FILE or both" in kgctl(*train).stderr
    assert "no device called 'tpu'" in kgctl(*train, "--data", mkg_data, "--device", "tpu").stderr
    assert "is not available" in kgctl(*train, "--data", mkg_data, "--device", "cuda:99").stderr
