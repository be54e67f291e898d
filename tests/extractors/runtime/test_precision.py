import os
import subprocess
import sys

import pytest
import torch
from transformers import DynamicCache, EncoderDecoderCache

from extractors.runtime.attention import attend_by_products
from extractors.runtime.backbones import load_backbone
from extractors.runtime.conversions import load_converted
from extractors.runtime.cross_attention import drop_cross_attention_caches
from extractors.runtime.int8 import Int8Encoder
from extractors.runtime.packing import PackedLinear, pack_linear_layers
from extractors.runtime.precision import choose_hardware, for_inference
from extractors.runtime.rotated import RotatedLinear, rotate_linear_layers
from kg.errors import ModelError

BACKBONES = ["sentence-transformers/all-MiniLM-L6-v2", "facebook/bart-base"]
TEXTS = [
    "Pruning cuts latency by 40%.",
    "We propose lexicon dropout, which improves BLEU by 1.4 points on WMT14.",
]


@pytest.mark.parametrize("name", BACKBONES)
def test_int8_states_are_close_to_float32_and_the_same_in_any_batch(name, monkeypatch):
    pytest.importorskip("ctranslate2")
    monkeypatch.setenv("KGCTL_PRECISION", "int8")
    model, tokenizer = load_backbone(name)

    def encoder(backbone):
        return backbone.encoder if backbone.config.is_encoder_decoder else backbone

    @torch.inference_mode()
    def states(backbone, texts):
        given = tokenizer(texts, padding=True, return_tensors="pt")
        output = encoder(backbone)(input_ids=given.input_ids, attention_mask=given.attention_mask)
        return output.last_hidden_state[given.attention_mask.bool()]

    exact = states(model, TEXTS)
    fast = for_inference(model, choose_hardware("cpu"), classifier=True)
    assert isinstance(encoder(fast), Int8Encoder)
    together = states(fast, TEXTS)
    assert torch.cosine_similarity(together, exact).mean() > 0.99
    assert torch.equal(together, torch.cat([states(fast, [text]) for text in TEXTS]))


def test_by_default_only_the_small_encoders_run_on_ctranslate2(monkeypatch):
    pytest.importorskip("ctranslate2")
    monkeypatch.delenv("KGCTL_PRECISION", raising=False)
    small, bart = (
        for_inference(load_backbone(name)[0], choose_hardware("cpu"), classifier=True) for name in BACKBONES
    )
    assert (isinstance(small, Int8Encoder), isinstance(bart.encoder, Int8Encoder)) == (True, False)


def test_loading_an_int8_encoder_leaves_torch_its_threads():
    pytest.importorskip("ctranslate2")
    before = torch.get_num_threads()
    torch.set_num_threads(3)
    try:
        Int8Encoder(load_backbone(BACKBONES[0])[0])
        assert torch.get_num_threads() == 3
    finally:
        torch.set_num_threads(before)


@torch.inference_mode()
def test_cross_attention_without_a_cache_gives_barts_own_states():
    model, tokenizer = load_backbone("facebook/bart-base")
    given = tokenizer(TEXTS, padding=True, return_tensors="pt")
    answers = given.input_ids[:, :4]
    exact = model(**given, decoder_input_ids=answers).last_hidden_state
    drop_cross_attention_caches(model)
    cache = EncoderDecoderCache(DynamicCache(), DynamicCache())
    steps = [
        model(**given, decoder_input_ids=part, cache=cache, use_cache=True).last_hidden_state
        for part in answers.split([2, 1, 1], 1)
    ]
    torch.testing.assert_close(torch.cat(steps, 1), exact, atol=1e-3, rtol=1e-3)
    assert cache.cross_attention_cache.get_seq_length() == 0


@pytest.mark.parametrize("name", [BACKBONES[0], "answerdotai/ModernBERT-base"])
@torch.inference_mode()
def test_attention_by_products_gives_the_fused_kernels_states(name):
    model, tokenizer = load_backbone(name, layers=3)
    # Padding longer than ModernBERT's sliding window leaves some tokens nothing to attend to.
    given = tokenizer([TEXTS[0], TEXTS[1] * 8], padding=True, return_tensors="pt")
    inputs, real = (given.input_ids, given.attention_mask), given.attention_mask.bool()
    exact = model(*inputs).last_hidden_state
    attend_by_products(model)
    assert model.config._attn_implementation != "sdpa"
    torch.testing.assert_close(model(*inputs).last_hidden_state[real], exact[real], atol=1e-3, rtol=1e-3)


def test_float32_can_be_asked_for_and_a_wrong_setting_is_named(monkeypatch):
    monkeypatch.setenv("KGCTL_PRECISION", "float32")
    assert choose_hardware("cpu").precision_name == "float32"
    assert (
        for_inference(load_backbone(BACKBONES[0])[0], choose_hardware("cpu"), classifier=True).dtype
        == torch.float32
    )
    monkeypatch.setenv("KGCTL_PRECISION", "int4")
    with pytest.raises(ModelError, match="KGCTL_PRECISION is 'int4'"):
        choose_hardware("cpu")


@pytest.mark.skipif(not choose_hardware("cpu").bfloat16, reason="this CPU has no bfloat16")
@torch.inference_mode()
def test_packed_layers_compute_what_plain_ones_do():
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(64, 96), torch.nn.Linear(96, 32, bias=False)).bfloat16()
    states = torch.randn(3, 7, 64).bfloat16()
    plain = model(states), model(states[:, -1:])
    pack_linear_layers(model)
    assert all(isinstance(layer, PackedLinear) for layer in model)
    torch.testing.assert_close((model(states), model(states[:, -1:])), plain, atol=0.01, rtol=0.02)


def _error(found, exact):
    return float((found - exact).norm() / exact.norm())


@torch.inference_mode()
def test_rotated_int8_keeps_barts_states_though_some_channels_are_huge():
    model, tokenizer = load_backbone("facebook/bart-base")
    tokens = tokenizer(TEXTS[1], return_tensors="pt").input_ids
    exact = model.encoder(input_ids=tokens).last_hidden_state
    rotate_linear_layers(model.encoder)
    assert not any(isinstance(layer, torch.nn.Linear) for layer in model.encoder.modules())
    assert _error(model.encoder(input_ids=tokens).last_hidden_state, exact) < 0.03


def test_a_rotated_layer_passes_gradients_and_treats_each_row_alone():
    torch.manual_seed(0)
    plain = torch.nn.Linear(64, 96)
    rotated = RotatedLinear(plain, for_training=True)
    states = (torch.randn(4, 3, 64) * torch.tensor([0, 1e-4, 1, 1e4])[:, None, None]).requires_grad_()
    weights = torch.randn(4, 3, 96)
    outputs = [layer(states) for layer in (rotated, plain)]
    gradients = [torch.autograd.grad(output, states, weights)[0] for output in outputs]
    for found, exact in (*zip(*outputs, strict=True), gradients):
        assert _error(found.detach(), exact.detach()) < 0.015
    torch.testing.assert_close(rotated(states[2]), outputs[0][2])
    assert rotated(states[:, :0]).shape == (4, 0, 96)


def test_a_layer_whose_width_the_rotation_does_not_divide_stays_as_it_is():
    model = torch.nn.Sequential(torch.nn.Linear(32, 64), torch.nn.Linear(64, 3), torch.nn.Linear(3, 32))
    rotate_linear_layers(model)
    assert [type(layer) for layer in model] == [RotatedLinear, torch.nn.Linear, torch.nn.Linear]


class Converter:
    def __init__(self):
        self.conversions = 0

    def convert(self, folder):
        self.conversions += 1
        (folder / "model.bin").write_text("weights")

    def load(self, key="a"):
        return load_converted(key, self.convert, lambda folder: (folder / "model.bin").read_text())


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("KGCTL_CACHE", str(tmp_path))
    return tmp_path / "int8"


@pytest.mark.parametrize(
    "damage",
    [
        lambda entry: (entry / "model.bin").write_text("weigh"),
        lambda entry: (entry / "model.bin").write_text("wEights"),
        lambda entry: (entry / "model.bin").unlink(),
        lambda entry: (entry / "checksum").unlink(),
    ],
)
def test_a_model_is_converted_once_and_again_if_its_copy_is_damaged(cache, damage):
    converter = Converter()
    assert (converter.load(), converter.load(), converter.conversions) == ("weights", "weights", 1)
    damage(cache / "a")
    assert (converter.load(), converter.load(), converter.conversions) == ("weights", "weights", 2)


def test_a_cache_that_cannot_be_written_only_costs_time(cache):
    cache.write_text("a file where the folder should be")
    converter = Converter()
    assert (converter.load(), converter.load(), converter.conversions) == ("weights", "weights", 2)


def test_the_cache_keeps_the_eight_models_last_used(cache):
    converter = Converter()
    for age, key in enumerate("abcdefgh"):
        converter.load(key)
        os.utime(cache / key, (age, age))
    converter.load("a")
    converter.load("i")
    assert sorted(path.name for path in cache.iterdir()) == list("acdefghi")


def test_threads_stay_within_the_cpus_allowed():
    script = (
        "import torch; from extractors.runtime.devices import choose_device;"
        "torch.set_num_threads(8); choose_device('cpu'); print(torch.get_num_threads())"
    )
    # joblib counts this limit together with the affinity mask and the container's quota.
    env = os.environ | {"LOKY_MAX_CPU_COUNT": "1"}
    assert subprocess.check_output([sys.executable, "-c", script], env=env, text=True) == "1\n"
