"""Fields that exporters put in unusual places."""

import json

import pytest

from ingest.files import read_files
from kg.errors import InputError
from kg.progress import Progress
from kg.records import Paper
from kg.store.merging.papers import merge
from kg.store.merging.records import Record
from tests.ingest.files.samples import FIRST, SECOND, lines, table


@pytest.mark.parametrize(
    ("tags", "doi"),
    [
        ("L3  - 10.1000/a", "10.1000/a"),
        ("M3  - Article\nM3  - doi: 10.1000/a", "10.1000/a"),
        ("DO  - https://doi.org/10.1000/a\nL3  - 10.1000/b", "10.1000/a"),
        ("N1  - A reply to 10.1000/b", None),
    ],
)
def test_dois_in_ris(read, tags, doi):
    assert read(f"TY  - JOUR\n{tags}\nAB  - {FIRST}\nER  - ")[0].doi == doi


def test_ris_with_late_ty_both_author_tags_and_a_bare_er(read):
    record = "TI  - {}\nA1  - Lee, Ann\nTY  - JOUR\nAU  - Chen, Bo\nAU  - Lee, Ann\nAB  - {}\nER\n".format
    found = [(each.title, each.authors) for each in read(record("A", FIRST) + record("B", SECOND))]
    assert found == [(title, ("Lee, Ann", "Chen, Bo")) for title in "AB"]


def test_a_comma_in_a_bibtex_key(read):
    [paper] = read(f"@ARTICLE{{King, Jr.2021,\nyear={{2021}},\nabstract={{{FIRST}}}}}")
    assert (paper.id, paper.year) == ("KingJr.2021", 2021)


@pytest.mark.parametrize("order", [1, -1])
def test_crossref_gives_the_year_and_book_but_not_the_doi(read, order):
    entries = [
        f"@inproceedings{{a, title={{A}}, crossref={{Book}}, abstract={{{FIRST}}}}}\n",
        "@proceedings{book, title={The Book}, year=2020, doi={10.1000/book}}\n",
        f"@inproceedings{{b, title={{B}}, crossref={{absent}}, abstract={{{SECOND}}}}}\n",
    ]
    papers = [each for each in read("".join(entries[::order])) if isinstance(each, Paper)]
    found = {(each.title, each.year, each.published_in, each.doi) for each in papers}
    assert found == {("A", 2020, "The Book", None), ("B", None, None, None)}


def test_openreview_gives_a_venue_only_to_accepted_papers(read):
    notes = [
        {"content": {"abstract": FIRST, "venue": v}} for v in ("ICLR 2024 poster", "Submitted to ICLR 2024")
    ]
    assert [(each.year, each.venues) for each in read(lines(notes))] == [(2024, ("iclr",)), (2024, ())]


def test_retractions_in_services_records(read):
    openalex = {"title": "A", "authorships": [], "is_retracted": True}
    crossref = {"title": ["A"], "issued": {}, "abstract": FIRST, "updated-by": [{"type": "retraction"}]}
    medline = f"PMID- 1\nTI  - A\nAB  - {FIRST}\nPT  - Journal Article\nPT  - Retracted Publication\n"
    assert [each.reason for each in read(lines([openalex, crossref])) + read(medline)] == ["retracted"] * 3


def test_a_table_with_no_title_column_says_so_and_loads(tmp_path):
    progress, warnings = Progress(), []
    progress.warn = warnings.append
    (tmp_path / "a.csv").write_text(table([["Titel", "Abstract"], ["A", SECOND]]))
    assert [each.abstract for each in read_files([tmp_path], progress)] == [SECOND]
    assert "no title column" in warnings[0]
    assert "Titel" in warnings[0]


def test_a_stray_byte_costs_one_letter_and_is_reported(tmp_path):
    progress, warnings = Progress(), []
    progress.warn = warnings.append
    rows = table([["id", "title", "abstract"], ["a", "“Café”", FIRST], ["b", "Ren@e", SECOND]])
    (tmp_path / "a.csv").write_bytes(rows.encode().replace(b"@", b"\xe9"))
    assert [each.title for each in read_files([tmp_path], progress)] == ["“Café”", "Ren\ufffde"]
    assert ["'Ren\ufffde' of b" in warning for warning in warnings] == [True]


@pytest.mark.parametrize(
    "cell",
    [
        "['Ann Lee', 'Bo Chen']",
        '["Lee, Ann", "Chen, Bo"]',
        "[{'name': 'Ann Lee'}, {'name': 'Bo Chen'}]",
        "Lee,Ann;Chen,Bo",
    ],
)
def test_authors_in_a_cell(read, cell):
    [paper] = read(table([["title", "authors", "abstract"], ["A", cell, FIRST]]))
    assert paper.authors == ("Lee, Ann", "Chen, Bo")


@pytest.mark.parametrize("write", [json.dumps, repr])
def test_an_inverted_index_in_a_cell(read, write):
    index = {"the": [1, 4], "Pruning": [0], "model": [2], "cuts": [3], "latency.": [5]}
    first, second = read(table([["title", "abstract_inverted_index"], ["A", write(index)], ["B", "{cut"]]))
    assert (first.abstract, second.reason) == ("Pruning the model cuts the latency.", "no abstract")


def test_an_item_of_zoteros_api_with_its_doi_in_extra(read):
    creators = [
        {"creatorType": role, "firstName": "Ann", "lastName": last}
        for role, last in (("author", "Lee"), ("editor", "Roe"))
    ]
    item = {"itemType": "bookSection", "abstractNote": FIRST, "creators": creators, "extra": "DOI: 10.1000/a"}
    [paper] = read(json.dumps([{"key": "AB12", "data": item}]))
    assert (paper.id, paper.abstract, paper.authors, paper.doi) == ("AB12", FIRST, ("Lee, Ann",), "10.1000/a")


@pytest.mark.parametrize(
    ("escaped", "plain"),
    [
        (r"{\textbackslash}textbf\{fast\} at \$4.2{\textbackslash}times\$", "fast at 4.2×"),
        (r"{\textless}p{\textgreater}by \$4.2\${\textless}/p{\textgreater}", "by 4.2"),
        (r"for \$5 or \$6, p {\textless} 0.05", "for $5 or $6, p < 0.05"),
    ],
)
def test_markup_that_zotero_escaped(read, escaped, plain):
    assert read(f"@misc{{a, abstract={{{SECOND} {escaped}}}}}")[0].abstract == f"{SECOND} {plain}"


def test_pubmeds_translated_titles_and_links_to_retractions(read):
    medline = f"PMID- 1\nTI  - [Pruning].\nAB  - {FIRST}\n"
    assert read(medline)[0].title == "Pruning"
    xml = (
        "<PubmedArticle><MedlineCitation><CommentsCorrectionsList>"
        "<CommentsCorrections RefType='RetractionIn'/></CommentsCorrectionsList>"
        "</MedlineCitation></PubmedArticle>"
    )
    assert [each.reason for each in read(f"{medline}RIN - A Journal. 2022\n") + read(xml)] == [
        "retracted"
    ] * 2


def test_the_suffix_decides_before_the_content(read):
    note = "\nTY  - JOUR\nTI  - Quoted\nER  - \n"
    assert read(f"@misc{{a, note={{{note}}}, abstract={{{FIRST}}}}}", "a.bib")[0].abstract == FIRST


def problems_with(path, right):
    try:
        read = [each for each in read_files([path]) if isinstance(each, Paper)]
    except InputError as error:
        return right.get("or_refusal_naming", "no refusal") not in error.cause
    papers = [work.paper for work in merge({at: Record(each, "file") for at, each in enumerate(read)})]
    return len(papers) != right["papers"] or not any(
        all(right[name] == getattr(paper, name) for name in ("title", "year", "doi") if name in right)
        and tuple(right.get("authors", paper.authors)) == paper.authors
        and all(words in paper.abstract for words in right.get("abstract_contains", ()))
        and not any(words in paper.abstract for words in right.get("abstract_lacks", ()))
        for paper in papers
    )


def test_the_awkward_files(shared_data):
    folder = shared_data / "awkward-files"
    expected = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    assert [name for name, each in expected.items() if problems_with(folder / name, each["right"])] == []
