"""Greedy decoding that drops finished rows and never builds the whole vocabulary's logits."""

from typing import Any

import torch
from transformers import DynamicCache, EncoderDecoderCache

from extractors.ape.layers import Choices

# Dropping finished rows copies the cache, so it waits until this share has finished.
_FINISHED_SHARE = 0.4


def decode_greedily(
    bart: Any, encoded: dict[str, Any], choices: Choices, start: list[int], stop: list[int], longest: int
) -> list[list[int]]:
    """Each row's generated token ids, beginning with `start`. A row also ends with the tokens `stop`."""
    states, mask = encoded["encoder_outputs"].last_hidden_state, encoded["attention_mask"]
    end = bart.generation_config.eos_token_id
    answers = [list(start) for _ in states]
    rows = list(range(len(answers)))
    running = set(rows)
    tokens = torch.tensor(answers, device=states.device)
    cache = EncoderDecoderCache(DynamicCache(), DynamicCache())
    for _ in range(longest):
        decoded = bart.model.decoder(
            input_ids=tokens,
            encoder_hidden_states=states,
            encoder_attention_mask=mask,
            cache=cache,
            use_cache=True,
        )
        tokens = choices.best(decoded.last_hidden_state[:, -1:])
        for row, token in zip(rows, tokens[:, 0].tolist(), strict=True):
            if row in running:
                answers[row].append(token)
                if token == end or (stop and answers[row][-len(stop) :] == stop):
                    running.remove(row)
        if not running:
            break
        if len(running) <= (1 - _FINISHED_SHARE) * len(rows):
            keep = torch.tensor([at for at, row in enumerate(rows) if row in running], device=states.device)
            rows = [row for row in rows if row in running]
            tokens, states, mask, choices = tokens[keep], states[keep], mask[keep], choices.rows(keep)
            cache.batch_select_indices(keep)
    return answers
