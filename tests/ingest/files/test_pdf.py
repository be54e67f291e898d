import json

import pytest

from ingest.files import read_files
from ingest.files.formats.pdf import reading
from kg.store.merging.papers import merge
from kg.store.merging.records import Record
from tests.ingest.files.pdfs import (
    ABSTRACT,
    BODY,
    BROKEN,
    INTRODUCTION,
    MASTHEAD,
    RIGHT_COLUMN,
    TITLE,
    TWO_COLUMNS,
    pdf,
    text,
)

LAYOUTS = {
    "two columns": [TWO_COLUMNS],
    "a cover sheet": [text(72, 80, 20, "Repository of Elsewhere"), TWO_COLUMNS],
    "ieee": [
        MASTHEAD
        + text(72, 200, 9, [f"Abstract—{BROKEN[0]}", *BROKEN[1:], "Index Terms—pruning, speech."], bold=True)
        + INTRODUCTION
        + RIGHT_COLUMN
    ],
    "no heading": [MASTHEAD + text(150, 200, 9, BROKEN) + text(72, 300, 11, BODY)],
    "a journal's banner": [
        text(200, 30, 18, "Speech and Other Things")
        + text(200, 48, 8, "journal homepage: example.org")
        + MASTHEAD
        + text(72, 200, 9, ["A R T I C L E  I N F O", "Keywords:", "Pruning"])
        + text(260, 200, 9, "A B S T R A C T")
        + text(260, 220, 9, [*BROKEN, "© 2021 Example Press. All rights reserved."])
    ],
    "a teaser figure, and keywords in French": [
        MASTHEAD
        + text(150, 220, 24, "Before and after")
        + text(150, 250, 9, "Figure 1. A parser.")
        + text(160, 280, 12, "Abstract", bold=True)
        + text(88, 300, 10, [*BROKEN, "MOTS-CLÉS : élagage."])
    ],
    "into the next column": [
        MASTHEAD
        + text(160, 660, 12, "Abstract", bold=True)
        + text(88, 680, 10, BROKEN[:2])
        + text(88, 720, 8, "^*^Funded by a friend.")
        + text(320, 200, 10, BROKEN[2:])
        + text(310, 260, 12, "1 Introduction", bold=True)
    ],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_title_abstract_and_authors_are_found(read, layout):
    [paper] = read(pdf(*LAYOUTS[layout]))
    assert (paper.title, paper.abstract) == (TITLE, ABSTRACT)
    assert paper.authors == ("Müller, Jörg", "van der Berg, Ann")


@pytest.mark.parametrize(
    ("imprint", "found"),
    [
        ("", (None, None, None)),
        (text(30, 500, 20, "arXiv:2106.01234v2 [cs.CL] 3 Jun 2021", turned=True), (2021, None, "2106.01234")),
        (
            text(
                72,
                740,
                8,
                ["Proceedings of a Workshop, pages 1998–2005, 2020", "https://doi.org/10.1000/A.1"],
            ),
            (2020, "10.1000/a.1", None),
        ),
        (text(30, 500, 20, "arXiv:2106.01234v3 [cs.CL] 3 Jan 2023", turned=True), (2021, None, "2106.01234")),
        (
            text(
                72, 700, 8, ["ACM Reference Format:", "Ann Lee. 2019. A. https://doi.org/10.1145/", "12.34"]
            ),
            (2019, "10.1145/12.34", None),
        ),
    ],
    ids=["none", "arxiv", "footer", "a later version", "acm"],
)
def test_year_and_ids_come_from_the_imprint_alone(read, imprint, found):
    [paper] = read(pdf(TWO_COLUMNS + imprint))
    assert (paper.year, paper.doi, paper.arxiv_id) == found


def test_a_title_in_sentence_case_below_a_logo_with_no_heading(read):
    title = "Gated pruning shrinks the speech parsers on phones"
    page = text(72, 50, 26, "small reports", bold=True) + text(72, 100, 20, title, bold=True)
    page += text(72, 135, 9, "Ann Lee & Bo Chen", bold=True) + text(72, 155, 9, BROKEN, bold=True)
    [paper] = read(pdf(page + text(72, 220, 9, BODY)))
    assert (paper.title, paper.abstract) == (title, ABSTRACT)


RESULT = "The parsers that were pruned in this way are also much easier to train."


@pytest.mark.parametrize(
    "parts",
    [
        text(72, 222, 10, [f"Background: {BROKEN[0]}", *BROKEN[1:]])
        + text(72, 290, 10, f"Results: {RESULT}"),
        text(72, 222, 11, "Background", bold=True)
        + text(72, 238, 10, BROKEN)
        + text(72, 316, 11, "Results", bold=True)
        + text(72, 332, 10, RESULT),
    ],
    ids=["run in", "on their own lines"],
)
def test_a_structured_abstract_is_read_to_its_end(read, parts):
    body = text(72, 360, 11, "Background", bold=True) + text(72, 376, 10, BODY)
    [paper] = read(pdf(MASTHEAD + text(72, 200, 12, "Abstract", bold=True) + parts + body))
    assert paper.abstract == f"Background: {ABSTRACT} Results: {RESULT}"


LOCK = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>"


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (pdf("0 0 600 700 re f"), "scanned PDF, with no text"),
        (pdf(TWO_COLUMNS, trailer=LOCK), "encrypted PDF"),
        (pdf(TWO_COLUMNS)[:300], "damaged PDF"),
        (pdf(MASTHEAD + INTRODUCTION), "PDF with no abstract"),
        (pdf(MASTHEAD + text(72, 200, 11, BODY * 2)), "PDF with no abstract"),
        (pdf("", "", "", TWO_COLUMNS), "scanned PDF, with no text"),
    ],
    ids=["scanned", "encrypted", "cut", "no abstract", "an essay", "past the page limit"],
)
def test_a_pdf_that_cant_be_used_is_skipped_with_the_reason(read, content, reason):
    [skipped] = read(content, "a.pdf")
    assert (skipped.reason, skipped.where[-5:]) == (reason, "a.pdf")


@pytest.mark.parametrize(("limit", "cause"), [("PDF_SECONDS", "seconds"), ("LARGEST_PDF", "MB")])
def test_limits(read, monkeypatch, limit, cause):
    monkeypatch.setattr(reading, limit, 0)
    [skipped] = read(pdf(TWO_COLUMNS))
    assert skipped.reason == "over a size limit"
    assert cause in skipped.where


def test_a_bib_entry_wins_over_its_pdf(read):
    [typeset] = read(pdf(TWO_COLUMNS + text(72, 740, 8, "DOI: 10.1000/a.1")))
    short = "We show that pruning of the parser reduces its latency."
    [entry] = read(
        f"@misc{{b21, title={{{TITLE.lower()}}}, author={{van der Berg, A.}}, abstract={{{short}}}}}"
    )
    [work] = merge({1: Record(typeset, "a.pdf"), 2: Record(entry, "a.bib")})
    assert (work.paper.id, work.paper.abstract, work.paper.doi) == ("b21", short, "10.1000/a.1")


def test_a_real_first_page(shared_data):
    expected = json.loads((shared_data / "pdfs" / "expected.json").read_text(encoding="utf-8"))[
        "paper-01.pdf"
    ]
    [paper] = read_files([shared_data / "pdfs" / "paper-01.pdf"])
    assert (paper.title, paper.abstract) == (expected["title"], expected["abstract"])
