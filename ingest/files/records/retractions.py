"""The ways in which a record says that its paper is retracted or withdrawn."""

import re

_TITLE = re.compile(
    r"\W{0,2}(?:(?:editorial |partial )?retract(?:ed|ion)|withdrawn|withdrawal notice|removed)"
    r"(?: (?:article|paper|chapter|manuscript|note|notice|statement))?\s*(?:[:\])—–]|- |\.?$)"
    r"|(?:retracted|withdrawn) on [\w ,./-]{4,20}\d:"
    r"|(?:notice|statement) of (?:retraction|withdrawal)\b"
    r"|retraction(?: (?:note|notice|statement))? (?:to|for|of|on):? ?[:\"“‘']"
    r"|retraction (?:note|notice|statement) (?:to|for)\b"
    r"|(?-i:(?:RETRACTED|WITHDRAWN)(?: ARTICLE)? [A-Z](?:[a-z]| [a-z]))",
    re.IGNORECASE,
)
# Web of Science's "(Retracted article. See vol. 5)", and PubMed's "[retracted in: ...]".
_TITLE_END = re.compile(
    r"[(\[](?:retracted(?: article| in)?|withdrawn(?: publication)?"
    r"|retraction)\s*(?:[.:)\]]|of vol)|: retraction\.?$",
    re.IGNORECASE,
)
_ABSTRACT = re.compile(
    r"\s*(?:This|The above) (?:paper|article|submission|manuscript|preprint|chapter) (?:has been|was|is)"
    r" (?:withdrawn|retracted)"
)
_KIND = re.compile(r"retract(?:ed|ion)|withdrawn", re.IGNORECASE)
_YES = frozenset({"true", "1", "1.0", "yes", "y", "t", "x", "retracted", "wahr", "vrai", "verdadero"})


def is_retracted(title: str, abstract: str, kind: str, flag: object) -> bool:
    """`kind` is the publication type, and `flag` the value of a column such as is_retracted."""
    return bool(
        _TITLE.match(title)
        or _TITLE_END.search(title)
        or _ABSTRACT.match(abstract)
        or _KIND.search(kind)
        or str(flag).strip().lower() in _YES
    )
