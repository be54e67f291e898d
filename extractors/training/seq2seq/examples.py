"""Training examples: labelled abstracts as sequences of queries with their gold answers."""

import random
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from extractors.runtime.words import Passage, WordRange, WordTokenizer
from extractors.seq2seq.queries import (
    ARGUMENT_QUERIES,
    DIRECTION_QUERIES,
    DecoderQuery,
    Dialogue,
    SpanAnswer,
    Transcript,
    Turn,
    ask,
    mechanism_dialogue,
)
from extractors.seq2seq.spans import LONGEST_SPAN
from extractors.training.corpus.scierc import EntityDocument
from extractors.training.loop import thinned
from extractors.training.recipes import ExtractorRecipe
from kg.mechanisms import deduplicate
from kg.records import Claim, Prediction, Span
from kg.text.phrases import is_pronoun_phrase
from kg.text.sentences import split_sentences

_SCIERC_QUERIES = {
    "Task": DecoderQuery.SCIERC_TASK,
    "Method": DecoderQuery.SCIERC_METHOD,
    "Metric": DecoderQuery.SCIERC_METRIC,
    "Material": DecoderQuery.SCIERC_MATERIAL,
    "OtherScientificTerm": DecoderQuery.SCIERC_TERM,
    "Generic": DecoderQuery.SCIERC_GENERIC,
}
_MOST_ENTITIES = 8
_RESULT_WORDS = re.compile(
    r"perform|accura|improv|reduc|increas|achiev|degrad|quality|efficien|\d%"
    r"|\bwe (?:propose|introduce|present)",
    re.I,
)
_WORDS_BLANKED = 0.04

AnswerKey = Mapping[tuple[DecoderQuery, WordRange | None], Sequence[WordRange]]


@dataclass(frozen=True)
class DialogueExample:
    passage: Passage
    turns: Sequence[tuple[Turn, SpanAnswer]]
    by_authors: bool = False
    claims: Mapping[WordRange, Claim] = field(default_factory=dict)  # each effect's first, for its verdict


def _answered(passage: Passage, start: Callable[[Transcript], Dialogue], key: AnswerKey) -> DialogueExample:
    """Run a dialogue with gold answers (teacher forcing), up to the first query that has no label."""
    transcript = Transcript()
    dialogue = start(transcript)
    try:
        turn = next(dialogue)
        while (answers := key.get((turn.query, turn.effect))) is not None:
            turn = dialogue.send(
                SpanAnswer(next((words for words in answers if words not in turn.given), None))
            )
    except StopIteration:
        pass
    return DialogueExample(passage, transcript.turns)


def _pointable(passage: Passage, span: Span | None) -> WordRange | None:
    """A span's word range, cut to LONGEST_SPAN and to one sentence, as the decoder requires."""
    if span is None or (words := passage.locate(span)) is None:
        return None
    first, last = words
    last = min(last, first + LONGEST_SPAN - 1)
    while passage.words[last].sentence != passage.words[first].sentence:
        last -= 1
    return first, last


def _blanked(passage: Passage, blank: int, rng: random.Random) -> Passage:
    """Word dropout: the passage with a few words masked, against overfitting."""
    words = [
        replace(word, tokens=(blank,)) if rng.random() < _WORDS_BLANKED else word for word in passage.words
    ]
    return Passage(passage.abstract, words)


def _hard_negatives(abstract: str, rng: random.Random) -> list[Span]:
    """A random half of the sentences that look like a result or a method, for sentence dropout to keep."""
    return [
        each for each in split_sentences(abstract) if _RESULT_WORDS.search(each.text) and rng.random() < 0.5
    ]


def mechanism_examples(
    labels: Prediction, tokenizer: WordTokenizer, recipe: ExtractorRecipe, rng: random.Random
) -> Iterator[DialogueExample]:
    """An example for each of the abstract's windows, with sentences and words dropped afresh."""
    claims = deduplicate(claim for claim in labels.claims if not is_pronoun_phrase(claim.operation.text))
    if labels.claims and not claims:
        return
    names = ("operation", "effect", "definition", *ARGUMENT_QUERIES)
    spans = [span for claim in claims for name in names if (span := getattr(claim, name))]
    spans += _hard_negatives(labels.paper.abstract, rng)
    definitions = {claim.operation.text: claim.definition for claim in labels.claims if claim.definition}
    for whole in tokenizer.passages(labels.paper.abstract):
        passage = thinned(whole, whole.sentences_holding(spans), recipe.sentences_dropped, rng)
        if recipe.dropout:
            passage = _blanked(passage, tokenizer.blank, rng)
        first_claims: dict[WordRange, Claim] = {}
        effects: dict[str, WordRange] = {}
        key: dict[tuple[DecoderQuery, WordRange | None], list[WordRange]] = {}
        for claim in claims:
            effect, operation = _pointable(passage, claim.effect), _pointable(passage, claim.operation)
            if not (effect and operation):
                continue
            effect = effects.setdefault(claim.effect.text, effect)
            for direction, query in DIRECTION_QUERIES.items():
                key.setdefault((query, effect), []).extend(
                    [operation] if direction is claim.direction else []
                )
            # In labels without a trigger the arguments are unlabelled, not absent, so they aren't trained.
            for name, query in ARGUMENT_QUERIES.items() if claim.trigger else ():
                argument = _pointable(passage, getattr(claim, name))
                key.setdefault((query, effect), [argument] if argument else [])
            # Likewise, definitions are unlabelled where the outcome is.
            if claim.stated_outcome:
                definition = _pointable(passage, definitions.get(claim.operation.text))
                key[DecoderQuery.DEFINITION, operation] = [definition] if definition else []
            first_claims.setdefault(effect, claim)
        key[DecoderQuery.EFFECTS, None] = sorted(set(effects.values()))
        yield replace(_answered(passage, mechanism_dialogue, key), claims=first_claims)


def _entity_dialogue(transcript: Transcript) -> Dialogue:
    for query in _SCIERC_QUERIES.values():
        yield from ask(transcript, query, None, _MOST_ENTITIES)


def entity_examples(document: EntityDocument, tokenizer: WordTokenizer) -> Iterator[DialogueExample]:
    for passage in tokenizer.passages(document.text):
        key: AnswerKey = {
            (query, None): sorted(
                {
                    words
                    for kind, span in document.entities
                    if kind == name and (words := _pointable(passage, span))
                }
            )
            for name, query in _SCIERC_QUERIES.items()
        }
        yield _answered(passage, _entity_dialogue, key)
