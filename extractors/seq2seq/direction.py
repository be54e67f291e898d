"""A second look at each claim's direction, from its trigger and effect in their own sentence.

The direction queries are asked before the trigger is known, and get about one direction in six wrong.
"""

from collections.abc import Sequence

import torch

from extractors.runtime.batching import map_batches
from extractors.runtime.words import Passage
from extractors.seq2seq.model import SpanDecoder
from kg.records import Claim, Direction, Prediction

_DIRECTIONS = list(Direction)
_TOKENS_IN_A_BATCH = 3000
# What the query that found a claim adds to its direction's logit. It decides where the head is untrained.
_QUERY_BONUS = 0.5
_FEWEST_OF_EACH_DIRECTION = 20
_INVERSE_PENALTY = 0.02

Placed = tuple[Passage, Claim]  # a claim, and a passage that holds its effect


def _in_its_sentence(passage: Passage, claim: Claim) -> tuple[Passage, int, int, int]:
    """The effect's sentence, with the trigger's first word and the effect's first and last."""
    number = next(word.sentence for word in passage.words if word.end > claim.effect.start)
    sentence = Passage(passage.abstract, tuple(word for word in passage.words if word.sentence == number))
    effect = sentence.locate(claim.effect) or (0, len(sentence.words) - 1)
    trigger = (claim.trigger and sentence.locate(claim.trigger)) or effect
    return sentence, trigger[0], *effect


@torch.no_grad()
def _features(model: SpanDecoder, placed: Sequence[Placed]) -> torch.Tensor:
    if not placed:
        return torch.zeros(0, model.direction.in_features, device=model.device)
    located = [_in_its_sentence(*each) for each in placed]
    sentences = list(dict.fromkeys(sentence for sentence, *_ in located))  # claims often share one
    states = map_batches(
        lambda batch: zip(*model.word_states(batch)[2:], strict=True),
        sentences,
        length=lambda sentence: sentence.length,
        tokens=_TOKENS_IN_A_BATCH,
        device=model.device,
    )
    states_of = dict(zip(sentences, states, strict=True))
    features = []
    for sentence, trigger, first, last in located:
        firsts, lasts = states_of[sentence]
        features.append(torch.cat([firsts[trigger], firsts[first], lasts[last]]))
    return torch.stack(features).float()


def judge_directions(model: SpanDecoder, placed: Sequence[Placed]) -> list[tuple[Direction, float]]:
    """Each claim's likeliest direction, with its probability."""
    logits = model.direction(_features(model, placed)).detach().cpu()
    logits[range(len(placed)), [_DIRECTIONS.index(claim.direction) for _, claim in placed]] += _QUERY_BONUS
    probabilities, choices = logits.softmax(-1).max(-1)
    return [(_DIRECTIONS[n], p) for n, p in zip(choices.tolist(), probabilities.tolist(), strict=True)]


def fit_directions(model: SpanDecoder, labelled: Sequence[Prediction]) -> None:
    """Fit the head on the trained encoder's states. With too few labelled triggers it stays at zero."""
    from sklearn.linear_model import LogisticRegression

    placed = [
        (passage, claim)
        for labels in labelled
        for passage in model.tokenizer.passages(labels.paper.abstract)
        for claim in {claim.effect: claim for claim in labels.claims}.values()
        if claim.trigger and passage.locate(claim.effect)
    ]
    targets = [_DIRECTIONS.index(claim.direction) for _, claim in placed]
    if min(map(targets.count, range(len(_DIRECTIONS)))) < _FEWEST_OF_EACH_DIRECTION:
        return
    with model.mixed_precision():
        features = _features(model, placed).cpu().numpy()
    fitted = LogisticRegression(C=_INVERSE_PENALTY, max_iter=300).fit(features, targets)
    model.direction.load_state_dict(
        {"weight": torch.tensor(fitted.coef_), "bias": torch.tensor(fitted.intercept_)}
    )
