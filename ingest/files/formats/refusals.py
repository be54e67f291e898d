"""Text that is neither a readable export nor prose, and would be stored as junk if read as abstracts."""

import re
from collections import Counter

from kg.errors import InputError

EXPORT_AGAIN = "Export the library as RIS, BibTeX or CSV, with abstracts."

_LINES_TO_LOOK_AT = 400
_NAMED_EXPORTS = (
    (
        r"^(?:PMID: ?\d+(?: \[.*\])?|Author information:)\s*$|^\d+: .*(?:\n.+){0,8}?\sPMID:\s\d+[.;]",
        "PubMed's Abstract or Summary text",
        "In PubMed, choose Save and the format PubMed.",
    ),
    (
        r"\A\s*Scopus\s*\nEXPORT DATE|^SOURCE: Scopus\s*$|^https://www\.scopus\.com/inward/record",
        "Scopus's plain text",
        EXPORT_AGAIN,
    ),
    (r"^RECORD \d+\s*\nTITLE\s*$|^AUTHOR NAMES\s*$", "Embase's plain text", EXPORT_AGAIN),
    (r"^<\d+>\s*\n(?:[A-Z]{2} +-|Accession Number|Unique Identifier|VN )", "Ovid's text", EXPORT_AGAIN),
    (r"^ProQuest document ID:|^Document \d+ of \d+\s*$", "ProQuest's text", EXPORT_AGAIN),
    (r"^Record #\d+ of \d+\s*$", "the Cochrane Library's text", EXPORT_AGAIN),
    (r"^URL: https?://ieeexplore\.ieee\.org/", "IEEE Xplore's plain text", EXPORT_AGAIN),
    (r"^\(https://www\.sciencedirect\.com/science/article/", "ScienceDirect's text", EXPORT_AGAIN),
    (r"^\\\\\s*\narXiv:\d", "arXiv's mailing", "Ingest the papers by their ids, with --s2-ids."),
    (r"^\{(?:Reference Type|Title)\}: ", "NoteExpress's tagged text", EXPORT_AGAIN),
    (r"^Reference Type: .*\n(?:Record Number|Author): ", "EndNote's Show All style", EXPORT_AGAIN),
    (r"^\\(?:documentclass|bibitem)\b", "LaTeX source", "Ingest its .bib file or its PDF."),
)
_TAG = re.compile(r"(%\S) |([A-Z][A-Z0-9]{1,3}) *[-:] |([A-Z][A-Z0-9]) +\S")
_FIELD_LABEL = re.compile(
    r"\s*(authors?(?:\(s\))?|author names|source|journal|year|doi|issn|isbn"
    r"|publisher|volume|pages|url|affiliations?"
    r"|(?:document|publication|reference) type|publication (?:year|date)|accession number)\s*(?::|$)",
    re.IGNORECASE,
)
_CITATION = re.compile(
    r"\s*(?:\[\d+\]|\d+\.)?\s*"
    r"(?:[A-Z][\w'’-]+,? (?:[A-Z]\.?[ -]?){1,3}[,.(&]|(?:[A-Z]\.[ -]?){1,3} ?[A-Z][\w'’-]+(?:,| and | et al)"
    r"|[A-Z][\w'’-]+, [A-Z][a-z]+(?: [A-Z]\.?)?(?:, (?:and |et al|[A-Z])|\. )"
    r"|[A-Z][a-z]+ [A-Z][\w'’-]+(?:, | and )[A-Z][^:]{3,300}?\. (?:19|20)\d\d[a-z]?\. )"
)
_YEAR = re.compile(r"\b(?:19|20)\d\d[a-z]?[).,;]")


def _unnamed_kind(lines: list[str]) -> str | None:
    tags = Counter(tagged[tagged.lastindex or 0] for line in lines if (tagged := _TAG.match(line)))
    if len(tags) > 2 and tags.total() > len(lines) / 3:
        return f"tagged text of an unknown kind ({', '.join(list(tags)[:4])})"
    labels = dict.fromkeys(label[1].lower() for line in lines if (label := _FIELD_LABEL.match(line)))
    if len(labels) > 1 or "authors" in labels:
        return f"a report with labelled fields ({', '.join(list(labels)[:4])})"
    # The year may be on the next line, where a citation is wrapped.
    citations = sum(
        bool(_CITATION.match(line) and _YEAR.search(" ".join(lines[at : at + 3])))
        for at, line in enumerate(lines)
    )
    return "a list of citations" if citations > len(lines) / 8 else None


def refuse_unless_prose(head: str, name: str) -> None:
    lines = head.split("\n", _LINES_TO_LOOK_AT)[:_LINES_TO_LOOK_AT]
    start = "\n".join(line[:1000] for line in lines)
    for pattern, kind, fix in _NAMED_EXPORTS:
        if re.search(pattern, start.replace("\u00a0", " "), re.MULTILINE):
            raise InputError(f"{name} is {kind}, which kgctl can't read.", fix)
    if unnamed := _unnamed_kind([line for line in start.split("\n") if line.strip()]):
        raise InputError(f"{name} looks like {unnamed}, which kgctl can't read.", EXPORT_AGAIN)
