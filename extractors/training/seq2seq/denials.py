"""Counterfactual examples: a labelled result reworded as denied, questioned or someone else's."""

import random
import re
from dataclasses import replace

from kg.records import Claim, Direction, Prediction, Span
from kg.text.sentences import sentences_holding

_REPORTING = re.compile(
    r"\b(?:show|demonstrate|indicate|find|reveal|suggest|confirm|observe)(?:s|ed)? that,? "
)
_FIRST_PERSON = re.compile(r"\b(?:we|our|proposed)\b", re.IGNORECASE)
_PRESENT_TENSE = re.compile(r"(improve|reduce|increase|boost|enhance|lower|raise|yield|outperform|lead)(s?)")
_DOUBTS = (
    *("We find no evidence that", "There is little evidence that", "We cannot confirm that"),
    *("Nothing in our results suggests that", "We could not show that", "It is not the case that"),
    *("We ask whether", "We investigate whether", "This paper tests if", "It remains unclear whether"),
    *("An open question is whether", "We hope that", "We expect that", "Future work will examine whether"),
)
_OTHERS = (
    *("{name} et al. ({year}) reported that", "{name} et al. showed that", "{name} ({year}) found that"),
    *("According to {name} et al. ({year}),", "Prior work claims that", "Earlier studies have shown that"),
    *("It is widely believed that", "It has been reported that", "A recent paper argues that"),
)
_NAMES = ("Adler", "Chen", "Garcia", "Novak", "Kumar", "Okafor", "Wang")
_NEGATIONS = (
    *("{do} not {verb}", "{do} not {verb}", "did not {verb}", "{do} not reliably {verb}", "cannot {verb}"),
    *("fail{s} to {verb}", "never {verb}{s}", "neither {verb}{s} nor changes", "{do} little to {verb}"),
    *("{do} not lead to any gain in", "bring{s} no significant improvement in"),
)


def _rewordings(sentence: Span, claim: Claim, is_only_claim: bool, rng: random.Random) -> list[str]:
    text, rewordings = sentence.text, []
    if (reporting := _REPORTING.search(text)) and sentence.start + reporting.end() <= claim.effect.start:
        clause = text[reporting.end() :]
        rewordings.append(f"{rng.choice(_DOUBTS)} {clause}")
        if not _FIRST_PERSON.search(clause):
            source = rng.choice(_OTHERS).format(name=rng.choice(_NAMES), year=rng.randrange(2015, 2025))
            rewordings.append(f"{source} {clause}")
    trigger = claim.trigger
    # A negated harm would be a claim that something is preserved.
    is_gain = claim.direction is Direction.POSITIVE
    if is_only_claim and is_gain and trigger and (verb := _PRESENT_TENSE.fullmatch(trigger.text)):
        before, after = text[: trigger.start - sentence.start], text[trigger.end - sentence.start :]
        negated = rng.choice(_NEGATIONS).format(do="does" if verb[2] else "do", verb=verb[1], s=verb[2])
        before = re.sub(r"(?:(?:\w+ly|further|also) )+$", "", before)
        if not re.search(r"\b(?:to|can|could|may|will|not|and|but) $", before):
            rewordings.append(before + negated + after)
    return rewordings


def denied(labels: Prediction, rng: random.Random) -> Prediction | None:
    """The sentences of an abstract's first claim, reworded to claim nothing. None if no rewording fits."""
    if not labels.claims:
        return None
    abstract, claim = labels.paper.abstract, labels.claims[0]
    sentence = sentences_holding(abstract, claim.effect)[0]
    if not (claim.trigger and sentence.overlaps(claim.trigger)):
        return None
    is_only_claim = sum(sentence.overlaps(each.effect) for each in labels.claims) == 1
    if not (rewordings := _rewordings(sentence, claim, is_only_claim, rng)):
        return None
    introduction = [
        each.text
        for each in sentences_holding(abstract, claim.operation)
        if not any(each.overlaps(other.effect) for other in labels.claims)
    ]
    return Prediction(replace(labels.paper, abstract=" ".join([*introduction, rng.choice(rewordings)])))
