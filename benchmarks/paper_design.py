"""The MKG paper's pipeline in plain transformers, at float32 and batch 8, with random weights.

Its output is noise, so the labels decide which queries are asked and how long their answers are.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from transformers import BartConfig, BartForConditionalGeneration, BertConfig, BertForSequenceClassification

from extractors.runtime.backbones import load_tokenizer
from extractors.runtime.packing import PackedLinear
from kg.records import Direction, Prediction

_BATCH = 8
_TASKS = 2328
_LONGEST_ANSWER = 20
_EMPTY = "non entity"
_EFFECT_QUERY = "Which measurable and comparable metrics are named?"


def _queries(labels: Prediction) -> Iterator[tuple[str, str]]:
    """The 1 + 3 x effects queries of an abstract that has a mechanism, each with its answer."""
    effects = list(dict.fromkeys(claim.effect.text for claim in labels.claims))
    if effects:
        yield _EFFECT_QUERY, " <> ".join(effects)
    for effect in effects:
        for direction in Direction:
            operations = [
                claim.operation.text
                for claim in labels.claims
                if (claim.effect.text, claim.direction) == (effect, direction)
            ]
            yield f"Which operations affect {effect} in a {direction} way?", " <> ".join(operations) or _EMPTY


def _in_batches(items: Sequence[Any]) -> Iterator[Sequence[Any]]:
    return (items[start : start + _BATCH] for start in range(0, len(items), _BATCH))


def _use_onednn(model: torch.nn.Module) -> None:
    for name, layer in list(model.named_modules()):
        if type(layer) is torch.nn.Linear:
            model.set_submodule(name, PackedLinear(layer))


class PaperDesign:
    def __init__(self, device: torch.device, *, onednn: bool = False) -> None:
        """`onednn` takes the linear layers from MKL, which runs at under half speed on some AMD CPUs."""
        self._device = device
        # MiniLM has BERT-base's vocabulary, and bart-base has distilbart's.
        self._bert_tokenizer = load_tokenizer("sentence-transformers/all-MiniLM-L6-v2")
        self._bart_tokenizer = load_tokenizer("facebook/bart-base")
        self._detector, self._tasks = (
            BertForSequenceClassification(BertConfig(num_labels=labels)).to(device).eval()
            for labels in (2, _TASKS)
        )
        distilbart = BartConfig(vocab_size=50264, encoder_layers=12, decoder_layers=6)
        self._extractor = BartForConditionalGeneration(distilbart).to(device).eval()
        for model in (self._detector, self._tasks, self._extractor) if onednn else ():
            _use_onednn(model)

    @torch.inference_mode()
    def _classify(self, model: Any, labelled: Sequence[Prediction]) -> None:
        for batch in _in_batches([labels.paper.abstract for labels in labelled]):
            inputs = self._bert_tokenizer(
                batch, padding=True, truncation=True, max_length=512, return_tensors="pt"
            )
            model(**inputs.to(self._device)).logits.tolist()

    def detect(self, labelled: Sequence[Prediction]) -> None:
        self._classify(self._detector, labelled)

    def name_tasks(self, labelled: Sequence[Prediction]) -> None:
        self._classify(self._tasks, labelled)

    @torch.inference_mode()
    def extract(self, labelled: Sequence[Prediction]) -> None:
        """Greedy, which favours this design: distilbart's own setting is four beams."""
        asked = [(*query, labels.paper.abstract) for labels in labelled for query in _queries(labels)]
        for batch in _in_batches(asked):
            queries, answers, abstracts = map(list, zip(*batch, strict=True))
            inputs = self._bart_tokenizer(
                queries, abstracts, padding=True, truncation=True, max_length=1024, return_tensors="pt"
            )
            length = min(_LONGEST_ANSWER, max(map(len, self._bart_tokenizer(answers).input_ids)))
            self._extractor.generate(
                **inputs.to(self._device), min_new_tokens=length, max_new_tokens=length, num_beams=1
            ).tolist()
