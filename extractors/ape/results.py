"""The result event: by how much an operation moves an effect, over what, and on which data."""

import re
from collections.abc import Container, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from extractors.ape.events import RESULTS, Argument, Event
from extractors.ape.listed_amounts import with_listed_amounts
from extractors.ape.model import Ape
from extractors.ape.ontology import parse_template
from extractors.ape.own_amounts import with_own_amounts
from extractors.ape.prompts import Prompt
from extractors.ape.recipe import Phase, Wording
from extractors.ape.roles import role_types
from extractors.ape.text import SplitText
from extractors.ape.weights import Weights
from extractors.runtime.memory import release_dropped_weights
from extractors.runtime.precision import Hardware
from extractors.runtime.revisions import is_downloaded
from kg.errors import InputError
from kg.progress import SILENT, Progress
from kg.records import Claim, Prediction, Span
from kg.text.sentences import sentences_holding, split_sentences

RESULT_TYPE = "result"
RESULT_TEMPLATE = parse_template("by {amount} , over {baseline} , on {dataset}", role_types(RESULTS))
ASKED_ROLES = tuple(slot.role for slot in RESULT_TEMPLATE.slots)
_KNOWN_ROLES = ("operation", "effect")
_SPEAKS_OF_DATA = re.compile(
    r"data ?set|corp(?:us|ora)|benchmark|experiment|evaluat|test|treebank|shared task|results on", re.I
)
_HAS_A_NAME = re.compile(r"\s[(\"“]?[a-z]*[A-Z]")
_DATA_SENTENCES = 2
_CONTRAST_REPEATS = 3


def _context(abstract: str, claim: Claim, trigger: Span) -> list[Span]:
    """The evidence sentences, and the nearest that may name a dataset, as 30% of datasets are elsewhere."""
    evidence = sentences_holding(abstract, claim.operation, claim.effect, trigger)
    others = [
        sentence
        for sentence in split_sentences(abstract)
        if sentence not in evidence
        and _SPEAKS_OF_DATA.search(sentence.text)
        and _HAS_A_NAME.search(sentence.text)
    ]
    others.sort(key=lambda sentence: max(trigger.start - sentence.end, sentence.start - trigger.end))
    return sorted([*evidence, *others[:_DATA_SENTENCES]], key=lambda sentence: sentence.start)


def _arguments(claim: Claim, roles: Sequence[str], text: SplitText) -> tuple[Argument, ...]:
    located = {role: text.locate(span) for role in roles if (span := getattr(claim, role))}
    return tuple(Argument(role, words) for role, words in located.items() if words)


def result_prompt(abstract: str, claim: Claim, wording: Wording, paper: str = "") -> tuple[Prompt, SplitText]:
    """A claim's prompt and its text split into words. A claim without a trigger uses its effect as one."""
    trigger = claim.trigger or claim.effect
    text = SplitText.of(abstract, _context(abstract, claim, trigger))
    if not (trigger_words := text.locate(trigger)):
        raise InputError(f"The trigger {trigger.text!r} of {paper or 'a mechanism'} holds no word.")
    event = Event(
        dataset=RESULTS,
        document=paper,
        type=RESULT_TYPE,
        words=text.words,
        trigger=trigger_words,
        arguments=_arguments(claim, ASKED_ROLES, text),
        known=_arguments(claim, _KNOWN_ROLES, text),
    )
    return Prompt(event, RESULT_TEMPLATE, wording), text


def result_prompts(labelled: Sequence[Prediction], wording: Wording) -> list[Prompt]:
    return [
        result_prompt(each.paper.abstract, claim, wording, each.paper.id)[0]
        for each in labelled
        for claim in each.claims
    ]


def with_contrasts_repeated(labelled: Sequence[Prediction]) -> list[Prediction]:
    """Oversample abstracts with several amounts, which teach the model to match amounts to metrics."""
    contrasts = [each for each in labelled if len({claim.amount for claim in each.claims} - {None}) > 1]
    return [*labelled, *contrasts * (_CONTRAST_REPEATS - 1)]


def _without_amount(abstract: str, claim: Claim) -> str | None:
    """The abstract with the claim's amount blanked out. None if it has none, or it overlaps the trigger."""
    amount = claim.amount
    if amount is None or amount.overlaps(claim.trigger or claim.effect):
        return None
    return abstract[: amount.start] + " " * len(amount.text) + abstract[amount.end :]


class ResultReader:
    """A trained adapter for the result event."""

    def __init__(self, path: Path, hardware: Hardware) -> None:
        self.weights = Weights.at(path, Phase.SPECIFIC)
        if RESULTS not in self.weights.datasets:
            raise InputError(
                f"{self.weights.path} is for {' and '.join(self.weights.datasets)}, not the result event.",
                "Name an adapter from `kgctl train ape adapter --labels FILE`.",
            )
        self._hardware = hardware
        if not is_downloaded(self.weights.backbone):
            _ = self._model  # so that a first run online is enough for later ones offline

    @cached_property
    def _model(self) -> Ape:
        """Loaded on demand, since a small ingest often has no claim to ask about."""
        model = self.weights.load(self._hardware)
        release_dropped_weights()
        return model

    def fill(
        self,
        claims: Sequence[tuple[str, Claim]],
        beams: int = 1,
        progress: Progress = SILENT,
        roles: Sequence[str] = ASKED_ROLES,
    ) -> list[Claim]:
        """Each claim, given with its abstract, with these roles as the model fills them.

        Decoding stops after the last of their slots.
        """
        if not claims:
            return []
        until = RESULT_TEMPLATE.phrases[max(map(ASKED_ROLES.index, roles)) + 1]
        asked = [result_prompt(abstract, claim, self.weights.wording) for abstract, claim in claims]
        found = self._model.extract([prompt for prompt, _ in asked], beams, progress, until)
        filled = []
        for (_, claim), (_, text), arguments in zip(claims, asked, found, strict=True):
            first = {
                each.role: text.span(each.words)
                for each in reversed(arguments)
                if text.is_unbroken(each.words)
            }
            spans: dict[str, Any] = {role: first.get(role) for role in roles}
            filled.append(replace(claim, **spans))
        return filled

    def read(
        self,
        abstracts: Sequence[str],
        claims: Sequence[Sequence[Claim]],
        settled: Container[Claim] = (),
        roles: Sequence[str] = ASKED_ROLES,
    ) -> list[tuple[Claim, ...]]:
        """Each abstract's claims with their arguments. The model is not run on those in `settled`.

        A claim that got another metric's amount is run again with that amount blanked out.
        """
        papers = list(zip(abstracts, claims, strict=True))
        asked = [(abstract, claim) for abstract, own in papers for claim in own if claim not in settled]
        answers = iter(self.fill(asked, roles=roles))
        filled = [
            with_listed_amounts(abstract, [claim if claim in settled else next(answers) for claim in own])
            for abstract, own in papers
        ]
        again = {
            (paper, number): (text, kept)
            for paper, (abstract, own) in enumerate(zip(abstracts, filled, strict=True))
            for number, kept in enumerate(with_own_amounts(abstract, own))
            if kept.amount is None and (text := _without_amount(abstract, own[number]))
        }
        seconds = self.fill(list(again.values()), roles=("amount",))
        for (paper, number), second in zip(again, seconds, strict=True):
            amount = second.amount
            if amount and amount.text == abstracts[paper][amount.start : amount.end]:
                filled[paper][number] = replace(filled[paper][number], amount=amount)
        return [tuple(with_own_amounts(*each)) for each in zip(abstracts, filled, strict=True)]
