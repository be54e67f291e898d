"""What publishers and databases add to an abstract: a label before it, and legal notices after it."""

import re

_LABEL = re.compile(
    r"(?:Abstract|ABSTRACT)(?:\s*[:.—–]\s*|\s+-\s+)|ABSTRACT\s+(?=[A-Z][a-z ])"
    r"|Abstract\s+(?=(?:We|The|This|In|An?) )"
)
_YEAR = r"(?:19|20)\d\d"
_SIGN = r"(?:©|Ⓒ|ⓒ|\([cC]\))"
_NOTICE = re.compile(
    r"(?:^|(?<=[.!?)\]”\"])\s*|\s+(?=©))(?:"
    rf"(?:Crown )?(?:Copyright|COPYRIGHT):?\s*(?:{_SIGN}|{_YEAR}\b(?! [a-z]))"
    rf"|[©Ⓒⓒ]\s*(?:{_YEAR}|[A-Z])|{_SIGN}\s*(?:{_YEAR},? (?:[A-Z]|by )|The Authors?\b)"
    r"|Copyright of .{1,200} is the property of"
    r"|[\[(](?:ABSTRACT FROM \w+|PUBLICATION ABSTRACT|Copyright &|Psyc(?:INFO|Info) Database Record)"
    r"|This article is protected by copyright|All rights reserved\b"
    rf"|{_YEAR},? (?:[A-Z][\w.&,()]* ){{1,6}}All [Rr]ights [Rr]eserved"  # Embase and Ovid lose the sign
    r"|Published by (?:Elsevier|Oxford|Wiley|Springer)"
    r")"
)
_LONGEST_NOTICE = 700
_OWNER = (
    r"(?:Authors?(?:\(s\))?|Ltd|Inc|LLC|B\.V|AG|GmbH|IEEE|ACM|Society|Press"
    r"|Group|Media|Nature|[Rr]eserved|Francis)"
)
# Scopus's older exports put the notice first, sometimes with no space after it.
_OPENING_NOTICE = re.compile(
    rf"(?:Copyright )?{_SIGN}\s*(?:{_YEAR}|The Author)"
    rf".{{0,150}}?(?:\b{_OWNER}\.?|[a-z)\d]{{2}}\.|(?=(?:We|Our|This|The|In) [a-z]))\s*"
    r"(?:(?:Published by .{1,60}?\.|All [Rr]ights [Rr]eserved\.)\s*)*(?=[A-Z][\w-]*[,:]? [a-z]|[A-Z][a-z]+:)"
)


def without_notices(abstract: str) -> str:
    if opening := _OPENING_NOTICE.match(abstract):
        abstract = abstract[opening.end() :]
    if label := _LABEL.match(abstract):
        abstract = abstract[label.end() :]
    for notice in _NOTICE.finditer(abstract, max(0, len(abstract) - _LONGEST_NOTICE)):
        # At the very start it may be followed by the abstract, unless it is too short for that.
        if notice.start() or len(abstract) < 200 or abstract.startswith("Copyright of"):
            return abstract[: notice.start()].rstrip()
    return abstract
