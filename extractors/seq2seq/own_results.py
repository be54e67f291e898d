"""A rule-based filter for claims that are plainly not the paper's own results."""

import re

from kg.records import Claim, Direction
from kg.text.sentences import sentences_holding

_SHOWN = r"(?:show[sn]?|showed|demonstrate[sd]?|found|report(?:s|ed)?|suggest(?:s|ed)?|prove[dn]|established)"
_NOT_OURS = re.compile(
    rf"\b(?:previous|prior|recent|earlier|past|existing) (?:\w+ )?(?:works?|stud(?:y|ies)|research)"
    rf" (?:\w+ ){{0,3}}{_SHOWN} (?:that|how)\b"
    r"|\bwe hope\b",
    re.IGNORECASE,
)
# These name no source, so the result is this paper's own if the sentence speaks of the paper at all.
_HEARSAY = re.compile(
    rf"\b(?:has|have) (?:\w+ )?been (?:\w+ly )?{_SHOWN} (?:to|that)\b"
    r"|\b(?:is|are) (?:well[- ])?known (?:to|that)\b"
)
_OURS = re.compile(r"\b(?:we|our|proposed|this (?:paper|work))\b", re.IGNORECASE)
_NEGATION = re.compile(r"(?:\b(?:not|cannot|never|fail(?:s|ed)? to)|n['’]t) (?:(?!only )(?:\w+ly|always) )?$")


def is_own_result(abstract: str, claim: Claim) -> bool:
    """False for earlier work's findings, for hopes, and for a change that is said not to happen."""
    stated = claim.trigger or claim.effect
    before = abstract[sentences_holding(abstract, stated)[0].start : stated.start]
    if claim.direction is not Direction.OTHER and _NEGATION.search(before):
        return False
    if _HEARSAY.search(before) and not _OURS.search(before):
        return False
    return all(_OURS.search(before, cue.end()) for cue in _NOT_OURS.finditer(before))
