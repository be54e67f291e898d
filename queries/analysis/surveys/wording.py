"""The sentences that go with a survey's counts, wherever they are shown."""

import re

from kg.records import Mechanism, Outcome
from kg.text.wording import counted
from queries.analysis.surveys.records import Survey
from queries.exports.wording import claimed_result, movement
from queries.records import Hit

TALLIED = (Outcome.BETTER, Outcome.PRESERVED, Outcome.WORSE)
COUNTING = (
    "Each paper is in one family, that of its most telling method. Outcomes count the papers with such a"
    " claim, so a paper may count under several, or under none if it states no change."
)
CAVEAT = "These are the authors' claims, as a model read them from abstracts, which under-report losses."
# These narrow what an amount is of: 1,000 times fewer trainable parameters is not a smaller model.
_QUALIFIER = re.compile(
    r"\b(?:trainable|tunable|learnable|trained|tuned|updated|active|activated|additional|extra|task-specific"
    r"|embedding|attention|peak|GPU|CPU|training|fine-tuning|inference|decoding)(?= )",
    re.IGNORECASE,
)


def family_count(survey: Survey) -> str:
    named = sum(family.area is not None for family in survey.families) + survey.folded
    return f"{named:,} method {'family' if named == 1 else 'families'}"


def extent(survey: Survey) -> str:
    held = sum(survey.held_by_year.values())
    return f"{counted(survey.papers, 'paper')} of the {held:,} held, in {family_count(survey)}."


def uncounted(survey: Survey) -> str:
    if not survey.without_claim:
        return ""
    return f"Not counted: {counted(len(survey.without_claim), 'paper')} on the topic with no fitting claim."


def _qualified_metric(claim: Mechanism) -> str:
    before, found, _ = claim.effect.text.partition(claim.metric)
    qualifiers = _QUALIFIER.findall(before) if found and " and " not in before else []
    return " ".join([*qualifiers, claim.metric])


def finding(hit: Hit) -> str:
    """Such as "reduces latency (by 40%; over BERT; on SQuAD)"."""
    result = claimed_result(hit.paper.abstract, hit.mechanism)
    return f"{movement(hit.mechanism)} {_qualified_metric(hit.mechanism)}" + (result and f" ({result})")
