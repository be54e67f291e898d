import gzip
import io
import json
import sys
from dataclasses import replace

import pytest

from ingest.files import read_files
from kg.errors import InputError
from kg.records import Paper, Skipped, text_hash
from tests.ingest.files.samples import (
    BIBTEX,
    EXPECTED,
    FIRST,
    LIBRARIES,
    RIS,
    ROWS,
    SECOND,
    lines,
    table,
    workbook,
)

SAVINGS = {
    "utf-8": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "old mac line ends": lambda text: text.replace("\n", "\r").encode(),
    "no last line break": lambda text: text.rstrip().encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


def essentials(papers):
    return [(each.title, each.authors, each.year, each.doi, each.abstract) for each in papers]


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("library", LIBRARIES)
def test_every_format_gives_the_same_papers_however_it_was_saved(read, library, saving):
    assert essentials(read(SAVINGS[saving](LIBRARIES[library]))) == EXPECTED


def test_a_workbook_is_read_from_each_sheet_that_has_abstracts(read):
    first = [["My reading list"], [], ROWS[0], [*ROWS[1][:2], 2021.0, *ROWS[1][3:], "a remark"]]
    assert essentials(read(workbook([["Notes"]], first, [ROWS[0], ROWS[2]]))) == EXPECTED


def test_ids_are_the_records_own_or_else_a_hash_of_the_text(read):
    assert [(each.id, each.citation_key) for each in read(BIBTEX)] == [("mueller21",) * 2, ("chen",) * 2]
    papers = read(lines([{"id": 0, "abstract": FIRST}, {"title": "T", "abstract": SECOND}]))
    assert [each.id for each in papers] == ["0", text_hash("T", SECOND)]


def test_entries_may_share_a_citation_key(read):
    assert len(read(f"@misc{{a, abstract={{{FIRST}}}}} @misc{{a, abstract={{{SECOND}}}}}")) == 2


def test_our_own_json_keeps_the_abstract_and_its_offsets(read):
    abstract = f"  We use <b>bold</b> $x_1$ &amp; \\emph{{e}}\u0301 \ud83d and\tthe\n{SECOND} "
    [paper] = read(json.dumps({"abstract": abstract, "year": float("nan")}))
    assert (paper.abstract, paper.year) == (abstract.replace("\ud83d", "\ufffd"), None)


@pytest.mark.parametrize(
    ("given", "year"),
    [
        *(
            (text, 2021)
            for text in ("2021.0", "2021,0", "2,021", "01/07/2021", "July 2021", "20210701", 2021.0)
        ),
        *((text, None) for text in ("in press", "", 44378, True, [2021])),
    ],
)
def test_years(read, given, year):
    assert read(lines([{"abstract": FIRST, "year": given}]))[0].year == year


@pytest.mark.parametrize(
    ("given", "authors"),
    [
        ("Lee, Ann", ("Lee, Ann",)),
        ("van der Berg, Jan Willem", ("van der Berg, Jan Willem",)),
        ("Ann Lee, Jan van der Berg", ("Lee, Ann", "van der Berg, Jan")),
        ("Ann Lee, Bo Chen, and Al King Jr. et al.", ("Lee, Ann", "Chen, Bo", "King, Jr., Al")),
        ("Lee A.B., Kalé L.", ("Lee, A.B.", "Kalé, L.")),
        ("Lee, A., Chen, B.-C.", ("Lee, A.", "Chen, B.-C.")),
        ("A. Lee; B. Chen", ("Lee, A.", "Chen, B.")),
        ("Lee, Ann (5720213); Chen, Bo (74)", ("Lee, Ann", "Chen, Bo")),
        ([{"name": "Ann Lee"}, "Chen, Bo", None], ("Lee, Ann", "Chen, Bo")),
    ],
)
def test_authors(read, given, authors):
    assert read(lines([{"abstract": FIRST, "authors": given}]))[0].authors == authors


@pytest.mark.parametrize(
    ("fields", "identifiers"),
    [
        ("url = {https://aclanthology.org/2021.acl-long.79.pdf}", ("2021.acl-long.79", None, None)),
        ("doi = {10.18653/v1/P19-1007}", ("P19-1007", "10.18653/v1/p19-1007", None)),
        ("url = {https://doi.org/10.1000/A%2FB}", (None, "10.1000/a/b", None)),
        ("doi = {10.1007/978\\_3}", (None, "10.1007/978_3", None)),
        ("journal = {arXiv preprint arXiv:2106.01234v2}", (None, None, "2106.01234")),
        ("journal = {CoRR}, eprint = {cs/0101001}", (None, None, "cs/0101001")),
        ("eprinttype = {hal}, eprint = {2106.01234}", (None, None, None)),
    ],
)
def test_identifiers(read, fields, identifiers):
    [paper] = read(f"@misc{{key, {fields}, abstract = {{{FIRST}}}}}")
    assert (paper.acl_id, paper.doi, paper.arxiv_id) == identifiers


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        ("~10 BLEU, 5% & $50 or $60", "~10 BLEU, 5% & $50 or $60"),
        ("by 5\n% of \\{a, b\\}", "by 5 % of {a, b}"),
        ("{\\$}95\\backslash{\\%}{\\$} in $F_1$", "95% in F1"),
        ("Gar\\c con and S{\\o}ren", "Garçon and Søren"),
    ],
)
def test_bibtex_abstracts_mix_tex_with_prose(read, tex, text):
    assert read(f"@misc{{key, abstract = {{{SECOND} {tex}}}}}")[0].abstract == f"{SECOND} {text}"


def test_arxiv_and_semantic_scholar_records(read):
    arxiv = {
        "id": "2106.01234",
        "abstract": f"  {SECOND[:11]}\n{SECOND[12:]}\n",
        "authors_parsed": [["Bal\\'azs", "C.", ""]],
        "versions": [{"created": "Mon, 2 Aug 2021 19:18:42 GMT"}],
    }
    s2ag = {"corpusid": 7, "openaccessinfo": {"externalids": {"ACL": "P19-1007"}}, "abstract": FIRST}
    one, two = read(lines([arxiv, s2ag]))
    assert (one.arxiv_id, one.year, one.authors, one.abstract) == (
        "2106.01234",
        2021,
        ("Balázs, C.",),
        SECOND,
    )
    assert (two.id, two.acl_id, two.source) == ("CorpusId:7", "P19-1007", "semantic-scholar")


def test_ieee_and_web_of_science_tables(read):
    [ieee] = read(
        table([["Document Title", "Publication Year", "Abstract", "IEEE Terms"], ["T", 2020, FIRST, ""]])
    )
    assert (ieee.title, ieee.year, ieee.source) == ("T", 2020, "ieee")
    wos = read(f'TI\tID\tAB\tUT\n"Deep" nets\tKEYWORDS\t{FIRST}\tWOS:1\n"Open\t\t{SECOND}\tWOS:2\n')
    assert [(each.id, each.title) for each in wos] == [("WOS:1", '"Deep" nets'), ("WOS:2", '"Open')]


def test_joined_scopus_exports_differ_in_width(read):
    rows = [["Abstract", "Funding Text 1", "EID"], [FIRST, "", "2-s2.0-1"], [SECOND, "a", "b", "2-s2.0-2"]]
    assert [(each.id, each.abstract) for each in read(table(rows))] == [
        ("2-s2.0-1", FIRST),
        ("2-s2.0-2", SECOND),
    ]


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        (f"{FIRST}\n\n{SECOND}", ["", ""]),
        (f"{FIRST[:45]}\n{FIRST[46:]}\n\nPruning\n{SECOND}", ["", "Pruning"]),
        (f"# Café\n\nAbstract\n\n{FIRST}\n\nTitle: Pruning.\nAbstract: {SECOND}", ["Café", "Pruning."]),
    ],
)
def test_plain_text(read, text, titles):
    assert [(each.title, each.abstract) for each in read(text)] == list(
        zip(titles, (FIRST, SECOND), strict=True)
    )


def test_anthology_xml(read):
    paper = f'<paper id="3"><title>T</title><abstract>{FIRST}</abstract></paper>'
    [found] = read(f'<collection id="2021.acl"><volume id="long">{paper}</volume></collection>')
    assert (found.id, found.abstract) == ("2021.acl-long.3", FIRST)


def test_skipped_records_keep_their_paper_and_line(read):
    empty, retracted = read(
        lines([{"title": "T", "abstract": None}, {"title": "RETRACTED: U", "abstract": FIRST}])
    )
    assert (empty.reason, empty.paper.title, empty.where[-6:]) == ("no abstract", "T", "line 1")
    assert (retracted.reason, retracted.where[-6:]) == ("retracted", "line 2")


def test_files_folders_and_stdin_come_in_order(tmp_path, monkeypatch):
    (tmp_path / "shelf" / "deeper").mkdir(parents=True)
    files = {
        "b.ris": RIS,
        "a.png": "an image",
        "c.csv": "name,size\n",
        ".hidden.bib": BIBTEX,
        "deeper/d.bib": BIBTEX,
    }
    for name, content in files.items():
        (tmp_path / "shelf" / name).write_text(content, encoding="utf-8")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(table(ROWS[:2]).encode())))
    found = [
        each.reason if isinstance(each, Skipped) else each.source for each in read_files(["-", tmp_path])
    ]
    assert found == ["table", "not a library file", "ris", "ris", "unreadable file", "bibtex", "bibtex"]


def test_a_missing_file_is_reported_before_anything_is_read(tmp_path):
    with pytest.raises(InputError, match=r"no file or folder .*absent\.bib"):
        read_files([tmp_path, tmp_path / "absent.bib"])


REAL_COUNTS = {
    "anthology+abstracts.bib": (416, 371),
    "anthology_P19-1007.bib": (1, 1),
    "arxiv-metadata-oai-snapshot.jsonl": (200, 200),
    "mendeley.bib": (26, 26),
    "pubmed_zotero.ris": (6, 6),
    "s2ag-abstracts-sample.jsonl.gz": (100, 100),
    "s2ag-papers-sample.jsonl": (100, 0),
    "scopus.csv": (58, 57),
    "web_of_science.ris": (10, 10),
    "wos_plaintext.txt": (50, 49),
    "wos_tab_delimited_win_utf8.txt": (50, 49),
    "zotero.csv": (106, 81),
    "zotero.ris": (100, 98),
    "zotero_better_csl.json": (9, 4),
    "zotero_nlp.bib": (1, 1),
}


@pytest.mark.parametrize("name", REAL_COUNTS)
def test_real_exports_load_whole(shared_data, name):
    papers = [
        each.paper if isinstance(each, Skipped) else each
        for each in read_files([shared_data / "libraries" / name])
    ]
    assert all(isinstance(paper, Paper) for paper in papers)
    assert (len(papers), sum(bool(paper.abstract) for paper in papers)) == REAL_COUNTS[name]


def test_web_of_sciences_two_formats_agree(shared_data):
    def papers(name):
        found = read_files([shared_data / "libraries" / name])
        return [replace(each, authors=each.authors[:1]) for each in found if isinstance(each, Paper)]

    assert papers("wos_plaintext.txt") == papers("wos_tab_delimited_win_utf8.txt")
