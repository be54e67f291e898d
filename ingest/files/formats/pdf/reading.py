"""One PDF as a paper, or the reason for skipping it."""

import json
import subprocess
import sys
from collections.abc import Sequence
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
_MOST_LINES = 600  # on a page; more are a figure's labels


def _lines(page: Any) -> list[Line]:
    lines = (Line(**line) for line in page["lines"][:_MOST_LINES])
    # A lone number is a page's, a section's or, in a copy for review, a line's.
    return [line for line in lines if line.text and not line.text.isdigit()]


def _fields(
    page: Sequence[Line], abstract: FoundAbstract, front: Sequence[Line], stated_title: str
) -> dict[str, object]:
    above = sorted(
        (line for line in front if front is not page or line.baseline < abstract.top.baseline - 1),
        key=lambda line: line.baseline,
    )
    title = find_title(above, stated_title)
    context = text_of(page)
    return {
        "title": without_footnote_marks(rejoin_words(text_of(title), context)),
        "abstract": rejoin_words(text_of(abstract.lines), context),
        "authors": find_authors([line for line in above if title and line.baseline > title[-1].baseline]),
    }


def _paper(document: Any, name: str) -> Paper | Skipped:
    pages = [_lines(page) for page in document["pages"]]
    if sum(len(line.text) for page in pages for line in page) < _FEWEST_CHARACTERS:
        return Skipped(SCANNED, name)
    for number, (page, next_page) in enumerate(zip(pages, [*pages[1:], []], strict=True)):
        is_first = not any(len(earlier) > 25 for earlier in pages[:number])  # but for cover sheets
        if abstract := under_heading(page, next_page) or (is_first and without_heading(page, next_page)):
            # A report or a thesis has its title on a page of its own.
            has_title = any(
                line.baseline < abstract.top.baseline - 1 and line.size >= abstract.lines[0].size
                for line in page
            )
            fields = _fields(page, abstract, page if has_title else pages[0], document["title"])
            margins = "\n".join(each["margin"] for each in document["pages"][: number + 1])
            return to_paper(fields | find_imprint(page, abstract.top, margins), name, PDF)
    return Skipped(NO_ABSTRACT_FOUND, name)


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
