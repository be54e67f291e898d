"""One PDF as a paper, or the reason for skipping it."""

import json
import subprocess
import sys
from pathlib import Path
from typing import IO, Any

from ingest.files.cleaning.hyphens import rejoin_words
from ingest.files.formats.pdf.abstract import FoundAbstract, under_heading, without_heading
from ingest.files.formats.pdf.lines import Line, text_of, without_footnote_marks
from ingest.files.formats.pdf.masthead import find_authors, find_imprint, find_title
from ingest.files.limits import LARGEST_PDF, MEGABYTE, PDF_PAGES, PDF_SECONDS
from ingest.files.records.papers import TOO_LONG, to_paper
from kg.attribution import PDF
from kg.records import Paper, Skipped

SCANNED = "scanned PDF, with no text"
ENCRYPTED = "encrypted PDF"
DAMAGED = "damaged PDF"
NO_ABSTRACT_FOUND = "PDF with no abstract"

_SCRIPT = Path(__file__).with_name("glyphs.py")
_FEWEST_CHARACTERS = 100  # a scan may still have a library's stamp as text
_MOST_LINES_OF_A_COVER = 25
_MOST_LINES = 600  # on a page; more are a figure's labels


def _lines(page: Any) -> list[Line]:
    lines = (Line(**line) for line in page["lines"][:_MOST_LINES])
    # A lone number is a page, section or line number.
    return [line for line in lines if line.text and not line.text.isdigit()]


def _find_abstract(pages: list[list[Line]]) -> tuple[int, FoundAbstract] | None:
    """The abstract and its page's index. Headings are tried first, since a cover sheet may have prose."""
    pairs = list(zip(pages, [*pages[1:], []], strict=True))
    first_full = next((at for at, page in enumerate(pages) if len(page) > _MOST_LINES_OF_A_COVER), len(pages))
    for at, pair in enumerate(pairs):
        found = under_heading(*pair)
        # Further in, "Summary" heads a section.
        if found and (at <= first_full or found.top.text[0] != "S"):
            return at, found
    for at, pair in enumerate(pairs[: first_full + 1]):
        if found := without_heading(*pair):
            return at, found
    return None


def _paper(document: Any, name: str) -> Paper | Skipped:
    pages = [_lines(page) for page in document["pages"]]
    if sum(len(line.text) for page in pages for line in page) < _FEWEST_CHARACTERS:
        return Skipped(SCANNED, name)
    if not (found := _find_abstract(pages)):
        return Skipped(NO_ABSTRACT_FOUND, name)
    at, abstract = found
    above = [line for line in pages[at] if line.baseline < abstract.top.baseline - 1]
    if at and not any(line.size >= abstract.lines[0].size for line in above):
        above = pages[0]  # a report or a thesis has its title on a page of its own
    above = sorted(above, key=lambda line: line.baseline)
    title, context = find_title(above, document["title"]), text_of(pages[at])
    fields = {
        "title": without_footnote_marks(rejoin_words(text_of(title), context)),
        "abstract": rejoin_words(abstract.text, context),
        "authors": find_authors([line for line in above if title and line.baseline > title[-1].baseline]),
    }
    margins = "\n".join(page["margin"] for page in document["pages"][: at + 1])
    return to_paper({**fields, **find_imprint(pages[at], abstract.top, margins)}, name, PDF)


def read_pdf(content: IO[bytes], name: str) -> Paper | Skipped:
    whole = content.read(LARGEST_PDF + 1)
    if len(whole) > LARGEST_PDF:
        return Skipped(TOO_LONG, f"{name}: the PDF has over {LARGEST_PDF // MEGABYTE} MB")
    command = [sys.executable, "-P", str(_SCRIPT), str(PDF_PAGES)]
    try:
        done = subprocess.run(command, input=whole, capture_output=True, timeout=PDF_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        return Skipped(TOO_LONG, f"{name}: the PDF takes over {PDF_SECONDS} seconds to read")
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        return Skipped(DAMAGED, f"{name}: {cause or 'PDFium stopped'}")
    document = json.loads(done.stdout)
    if "pages" not in document:
        return Skipped(ENCRYPTED if document["is_encrypted"] else DAMAGED, name)
    return _paper(document, name)
