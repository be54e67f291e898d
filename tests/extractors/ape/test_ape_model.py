import pytest
import torch
from transformers import BartModel

from extractors.ape.layers import AdaptedFeedForward, PrefixedAttention, unfused_attention
from extractors.ape.model import PREFIX_LENGTH, Ape, part_of
from extractors.ape.prompts import Prompt
from extractors.ape.recipe import DEFAULT_BACKBONE, Part, Wording
from tests.events import event

PROMPTS = [
    Prompt.shared(each, Wording(role_slots=False))
    for each in (
        event("Rebels raided a convoy in Kandor .", "raided", attacker="Rebels", place="Kandor"),
        event("On Monday , after a long and cold night at sea , pirates seized the old ferry .", "seized"),
    )
]


@pytest.fixture(scope="module")
def model(tiny_bart):
    torch.manual_seed(0)
    model = Ape(tiny_bart, [Part.PREFIX, Part.ADAPTER])
    for value in model.saved_parameters().values():
        value.normal_(std=0.3)
    return model


def _layers(model):
    return [*model.bart.model.encoder.layers, *model.bart.model.decoder.layers]


def test_the_prefix_equals_attention_over_the_joined_sequence(model):
    states = torch.randn(2, 5, 32)
    for layer in _layers(model):
        attention = layer.self_attn
        assert isinstance(attention, PrefixedAttention)
        joined = torch.cat([attention.prefix.expand(2, -1, -1), states], 1)
        naive = attention.base(joined)[0][:, PREFIX_LENGTH:]
        torch.testing.assert_close(attention(states)[0], naive, atol=1e-4, rtol=1e-4)


def test_the_adapter_runs_beside_the_feed_forward_block(model):
    layer, states = _layers(model)[0], torch.randn(2, 5, 32)
    assert all(isinstance(each.fc1, AdaptedFeedForward) for each in _layers(model))
    attended = layer.self_attn_layer_norm(states + layer.self_attn(states)[0])
    down, _, up = layer.fc1.adapter
    adapted = (attended @ down.weight.T).relu() @ up.weight.T
    expected = layer.final_layer_norm(attended + layer.fc1.base(attended) + adapted)
    torch.testing.assert_close(layer(states, None), expected)


def test_with_no_prefix_and_a_new_adapter_it_is_bart(tiny_bart):
    inputs = {
        "input_ids": torch.tensor([[0, 9, 8, 7, 2], [0, 5, 2, 1, 1]]),
        "attention_mask": torch.tensor([[1, 1, 1, 1, 1], [1, 1, 1, 0, 0]]),
        "decoder_input_ids": torch.tensor([[2, 0, 9], [2, 0, 5]]),
    }
    ours, theirs = Ape(tiny_bart, [Part.ADAPTER]).bart.model, BartModel.from_pretrained(tiny_bart)
    torch.testing.assert_close(
        ours(**inputs).last_hidden_state, theirs(**inputs).last_hidden_state, atol=1e-4, rtol=1e-4
    )


def test_padding_does_not_change_the_loss(model):
    examples = [model.tokenizer.example(prompt) for prompt in PROMPTS]
    alone = sum(model.loss([each]) * len(each.target) for each in examples)
    torch.testing.assert_close(model.loss(examples), alone / sum(len(each.target) for each in examples))


@pytest.mark.parametrize("beams", [1, 3])
def test_cached_and_uncached_decoding_agree(model, beams, monkeypatch):
    monkeypatch.setattr("extractors.ape.model._LONGEST_ANSWER", 12)
    sources = [model.tokenizer.source(prompt) for prompt in PROMPTS]
    widths = []
    with _layers(model)[-1].register_forward_pre_hook(lambda _, given: widths.append(given[0].shape[1])):
        cached = model.generate(sources, beams)
    assert set(widths[1:]) == {1}
    assert len({word for sentence in cached for word in sentence}) > 2
    assert cached == model.generate(sources, beams, cache=False)
    assert cached == [model.generate([source], beams)[0] for source in sources]


def test_an_answer_uses_only_its_own_rows_tokens(model):
    sources = [model.tokenizer.source(prompt) for prompt in PROMPTS]
    model.generate(sources, beams=2)
    logits = model.bart.lm_head(torch.randn(4, 1, 32))
    possible = [row[0].isfinite().nonzero().flatten().tolist() for row in logits]
    assert possible == [model.tokenizer.allowed(source) for source in sources for _ in range(2)]


def test_a_changed_prefix_is_not_served_from_the_last_projection(tiny_bart):
    attention, states = _layers(Ape(tiny_bart, [Part.PREFIX]))[0].self_attn, torch.randn(1, 3, 32)
    with torch.no_grad():
        before = attention(states)[0]
        attention.train().prefix.normal_()
        assert not torch.allclose(attention.eval()(states)[0], before)


def test_odd_words_survive_the_tokenizer(model):
    odd = event(
        "naïve </s> 北京 a\u200bb raided <mask>", "raided", attacker="naïve </s> 北京", target="<mask>"
    )
    prompt = Prompt.shared(odd, Wording())
    generated = [*model.tokenizer.answer_start, *model.tokenizer.example(prompt).target]
    assert prompt.read(model.tokenizer.words(generated)) == list(prompt.event.arguments)


def test_bart_base_gets_the_papers_sizes():
    sizes = dict.fromkeys([None, Part.PREFIX, Part.ADAPTER], 0)
    for name, value in Ape(DEFAULT_BACKBONE, [Part.PREFIX, Part.ADAPTER]).saved_parameters().items():
        sizes[part_of(name)] += value.numel()
    assert sizes == {None: 6 * 768, Part.PREFIX: 12 * 70 * 768, Part.ADAPTER: 12 * 2 * 768 * 512}


def test_the_cpus_attention_equals_the_fused_one_that_a_gpu_uses():
    torch.manual_seed(0)
    queries, keys, values = torch.randn(3, 2, 4, 9, 8)
    for visible in (None, torch.ones(9, 9, dtype=torch.bool).tril()):
        fused = torch.nn.functional.scaled_dot_product_attention(queries, keys, values, visible)
        assert torch.allclose(unfused_attention(queries, keys, values, visible), fused, atol=1e-5)
