"""Frozen sentence embeddings of papers and of task names."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from extractors.runtime.backbones import load_backbone
from extractors.runtime.devices import padded
from extractors.runtime.int8 import Int8Encoder
from extractors.runtime.precision import Hardware, for_inference
from kg.records import Paper
from kg.text.controls import encodable

Floats = NDArray[np.float32]

_WINDOW = 256
_LONGEST_TITLE = 64
_WIDTH_STEP = 16  # few distinct shapes, each of which costs a kernel
_BATCH = 128


def unit(vectors: Floats) -> Floats:
    """Scaled to length 1 along the last axis. Zero stays zero."""
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9), np.float32)


class Encoder:
    def __init__(self, backbone: str, hardware: Hardware) -> None:
        self.backbone, device = backbone, hardware.device
        model, self._tokenizer = load_backbone(backbone)
        # bfloat16 rounds differently from one batch shape to the next. A CPU loses little by taking
        # one window at a time, as int8 does anyway; a GPU takes batches, in float32.
        on_cpu = device.type == "cpu"
        self._model = for_inference(model, hardware, classifier=True) if on_cpu else model.to(device).eval()
        self._batch = 1 if on_cpu and not isinstance(self._model, Int8Encoder) else _BATCH
        self._device = device
        self.width: int = model.config.hidden_size

    def _tokens(self, text: str) -> list[int]:
        tokens: list[int] = self._tokenizer.encode(encodable(text), add_special_tokens=False, verbose=False)
        return tokens

    @torch.inference_mode()
    def _sums(self, windows: Sequence[tuple[list[int], int]], batch: int) -> Floats:
        """Two sums of token states for each window: over all its tokens, and over its first n."""
        sums = np.zeros((len(windows), 2, self.width), np.float32)
        rows = [
            [self._tokenizer.cls_token_id, *tokens, self._tokenizer.sep_token_id] for tokens, _ in windows
        ]
        by_width = defaultdict(list)
        for index, row in enumerate(rows):
            by_width[-(-len(row) // _WIDTH_STEP)].append(index)
        for alike in by_width.values():
            for start in range(0, len(alike), batch):
                chosen = alike[start : start + batch]
                ids = padded(
                    [rows[i] for i in chosen], self._device, self._tokenizer.pad_token_id, _WIDTH_STEP
                )
                ends = torch.tensor([(len(rows[i]), windows[i][1] + 1) for i in chosen], device=self._device)
                masks = torch.arange(ids.shape[1], device=self._device) < ends[:, :, None]
                states = self._model(input_ids=ids, attention_mask=masks[:, 0].long()).last_hidden_state
                sums[chosen] = (masks.float() @ states.float()).cpu().numpy()
        return sums

    def papers(self, papers: Sequence[Paper]) -> Floats:
        """Two mean-pooled vectors for each paper: of its whole text, and of its title's tokens in context.

        A paper without a title gets the first vector twice.
        """
        windows, owners = [], []
        for index, paper in enumerate(papers):
            title = self._tokens(paper.title)[:_LONGEST_TITLE]
            tokens = title + self._tokens(paper.abstract)
            count = max(1, -(-len(tokens) // (_WINDOW - 2)))
            for number in range(count):
                window = tokens[number * len(tokens) // count : (number + 1) * len(tokens) // count]
                titled = (len(title) if number == 0 else -1) if title else len(window) + 1
                windows.append((window, titled))
                owners.append(index)
        vectors = np.zeros((len(papers), 2, self.width), np.float32)
        np.add.at(vectors, owners, self._sums(windows, self._batch))
        return unit(vectors)

    def names(self, names: Sequence[str]) -> Floats:
        windows = [(self._tokens(name)[:_LONGEST_TITLE], 0) for name in names]
        return unit(self._sums(windows, _BATCH)[:, 0])
