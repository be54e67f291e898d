"""BibTeX for the papers in an export, under the keys that its LaTeX table cites."""

import re
from collections.abc import Iterable
from typing import TextIO
from urllib.parse import quote

from kg.attribution import attribution
from kg.records import Paper, text_hash
from queries.exports.scope import coverage
from queries.exports.selection import Selection, web_link
from queries.exports.tex import escape

_PROCEEDINGS = re.compile(r"proceedings|conference|workshop|symposium|findings of", re.IGNORECASE)
_LONGEST_KEY = 100


class CitationKeys:
    """A paper's own citation key, or else its id, made unique without regard to case as BibTeX needs."""

    def __init__(self) -> None:
        self._keys: dict[str, str] = {}
        self._taken: set[str] = set()

    def __contains__(self, paper: Paper) -> bool:
        return paper.id in self._keys

    def __len__(self) -> int:
        return len(self._keys)

    def cite(self, *papers: Paper) -> str:
        return f"\\cite{{{','.join(map(self.of, papers))}}}"

    def of(self, paper: Paper) -> str:
        if paper.id not in self._keys:
            key = re.sub(r"[^\w:./+-]+", "-", paper.citation_key or paper.id)[:_LONGEST_KEY]
            while key.lower() in self._taken:
                key = f"{key}-{text_hash(paper.id)[:6]}"
            self._keys[paper.id] = key
            self._taken.add(key.lower())
        return self._keys[paper.id]


def _author(name: str) -> str:
    is_one_person = 1 <= name.count(",") <= 2 and not re.search(r"(?i)\band\b|,\s*$", name)
    return escape(name) if is_one_person else f"{{{escape(name)}}}"


def _entry(paper: Paper, key: str) -> str:
    place = paper.published_in or ""
    kind, place_field = (
        ("inproceedings", "booktitle") if _PROCEEDINGS.search(place) else ("article", "journal")
    )
    fields = {
        "title": f"{{{escape(paper.title or paper.id)}}}",
        "author": " and ".join(map(_author, paper.authors)),
        "key": "" if paper.authors else escape(key),  # what styles sort by when there is no author
        place_field: escape(place),
        "year": str(paper.year or ""),
        "doi": quote(paper.doi or "", safe="/():;<>"),
        "eprint": quote(paper.arxiv_id or ""),
        "archiveprefix": "arXiv" if paper.arxiv_id else "",
        "url": web_link(paper),
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@{kind if place else 'misc'}{{{key},\n{lines}}}\n\n"


def write_entries(papers: Iterable[Paper], keys: CitationKeys, out: TextIO) -> str | None:
    """One entry for each paper that has no key yet. Returns the credit that the papers need, if any."""
    credit = None
    for paper in papers:
        credit = credit or attribution([paper])
        if paper not in keys:
            out.write(_entry(paper, keys.of(paper)))
    return credit


def write_bibtex(selection: Selection, out: TextIO) -> None:
    if credit := write_entries(selection.cited_papers(), CitationKeys(), out):
        out.write(f"% {credit}\n")
    if selection.answer:
        out.write(f"% {coverage(selection.answer)}\n")
