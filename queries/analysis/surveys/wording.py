"""The sentences that go with a survey's counts, wherever they are shown."""

from kg.records import Outcome
from kg.text.wording import counted
from queries.analysis.surveys.records import Survey
from queries.exports.wording import claimed_effect, claimed_result
from queries.records import Hit

TALLIED = (Outcome.BETTER, Outcome.PRESERVED, Outcome.WORSE)
COUNTING = (
    "Each paper is in one family, that of its most telling method. Outcomes count the papers with such a"
    " claim, so a paper may count under several, or under none if it states no change."
)
CAVEAT = "These are the authors' claims, as a model read them from abstracts, which under-report losses."


def family_count(survey: Survey) -> str:
    named = sum(family.area is not None for family in survey.families)
    return f"{named:,} method {'family' if named == 1 else 'families'}"


def extent(survey: Survey) -> str:
    held = sum(survey.held_by_year.values())
    return f"{counted(survey.papers, 'paper')} of the {held:,} held, in {family_count(survey)}."


def uncounted(survey: Survey) -> str:
    if not survey.without_claim:
        return ""
    return f"Not counted: {counted(len(survey.without_claim), 'paper')} on the topic with no fitting claim."


def finding(hit: Hit) -> str:
    """Such as "reduces latency (by 40%; over BERT; on SQuAD)"."""
    result = claimed_result(hit.paper.abstract, hit.mechanism)
    return claimed_effect(hit.mechanism) + (result and f" ({result})")
