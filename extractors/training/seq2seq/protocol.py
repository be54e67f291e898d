"""The paper's protocol: the effect query, and operation queries built from each gold effect."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from extractors.runtime.words import Passage, WordRange
from extractors.seq2seq.claims import find_candidates
from extractors.seq2seq.decoding import converse
from extractors.seq2seq.model import SpanDecoder
from extractors.seq2seq.queries import DecoderQuery, given_effect_dialogue
from extractors.training.scoring.intervals import Score
from extractors.training.scoring.mechanisms import Answered, protocol_f1
from kg.mechanisms import deduplicate
from kg.records import Claim, Direction, Prediction

CONVENTIONS_NOTE = "The authors' conventions are on for the paper's protocol, and off for all other scores."


def _effect_queries(model: SpanDecoder, labelled: Sequence[Prediction]) -> list[list[Answered]]:
    windows = [
        (number, passage)
        for number, labels in enumerate(labelled)
        for passage in model.tokenizer.passages(labels.paper.abstract)
    ]
    found: list[list[str]] = [[] for _ in labelled]
    for (number, passage), transcript in zip(
        windows, converse(model, [each for _, each in windows], by_authors=True), strict=True
    ):
        found[number] += [
            passage.span(each.words).text for each in transcript.answers(DecoderQuery.EFFECTS) if each.words
        ]
    return [
        [Answered(sorted(set(effects)), sorted({claim.effect.text for claim in labels.claims}))]
        for effects, labels in zip(found, labelled, strict=True)
    ]


def _operations(claims: Sequence[Claim], direction: Direction) -> list[str]:
    return sorted({claim.operation.text for claim in claims if claim.direction is direction})


def _operation_queries(model: SpanDecoder, labelled: Sequence[Prediction]) -> list[list[Answered]]:
    asked: list[tuple[int, Passage, WordRange, list[Claim]]] = []
    for number, labels in enumerate(labelled):
        by_effect: dict[str, list[Claim]] = defaultdict(list)
        for claim in labels.claims:
            by_effect[claim.effect.text].append(claim)
        passages = list(model.tokenizer.passages(labels.paper.abstract))
        for claims in by_effect.values():
            passage, effect = next((each, at) for each in passages if (at := each.locate(claims[0].effect)))
            asked.append((number, passage, effect, claims))
    found = find_candidates(
        model,
        [passage for _, passage, _, _ in asked],
        [partial(given_effect_dialogue, at) for _, _, at, _ in asked],
        by_authors=True,
    )
    papers: list[list[Answered]] = [[] for _ in labelled]
    for (number, _, _, claims), candidates in zip(asked, found, strict=True):
        predicted = deduplicate(each.claim for each in candidates)
        for direction in Direction:
            if gold := _operations(claims, direction):
                papers[number].append(Answered(_operations(predicted, direction), gold))
    return papers


def protocol_scores(model: SpanDecoder, labelled: Sequence[Prediction]) -> list[Score]:
    positives = [labels for labels in labelled if labels.claims]
    return [
        protocol_f1("effect F1, paper's protocol", _effect_queries(model, positives)),
        protocol_f1("operation and direction F1, paper's protocol", _operation_queries(model, positives)),
    ]
