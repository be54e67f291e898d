import gzip
import io
import json
import zipfile

import openpyxl
import pytest

from ingest.files import read_files
from ingest.files.limits import LONGEST_ABSTRACT, LONGEST_RECORD
from kg.errors import InputError
from kg.files.reading import HEAD_BYTES
from kg.records import Skipped
from tests.ingest.files.samples import FIRST, PUBMED_XML, ROWS, SECOND, lines, workbook

BIB = (f"@misc{{a,\n abstract = {{{FIRST}}}\n}}\n", f"@misc{{c, abstract = {{{SECOND}}}}}\n")
RIS = (f"TY  - JOUR\nAB  - {FIRST}\nER  - \n", f"TY  - JOUR\nAB  - {SECOND}\nER  - \n")
CSV = (f'title,abstract\nA,"{FIRST}"\n', f'C,"{SECOND}"\n')
JSONL = (lines([{"abstract": FIRST}]), lines([{"abstract": SECOND}]))
JSON = (f'[\n  {{"abstract": "{FIRST}"}},\n', f'  {{"abstract": "{SECOND}"}}\n]')


@pytest.mark.parametrize(
    ("around", "bad", "cause"),
    [
        (BIB, "@misc{b,\n title = {Open,\n abstract = {x}\n}", "never closed"),
        (BIB, "@misc{b,\n title = {T}\n abstract = {x}\n}", "comma, brace or quote is missing"),
        (BIB, "@misc{b,\n title = {T}},\n abstract = {x}\n}", "stray }"),
        (RIS, "TY  - JOUR\nAB  - We propose a", "no closing ER"),
        (CSV, 'B,"never closed', "quotation mark"),
        (CSV, "B, with a comma,text", "3 cells"),
        (JSONL, '{"abstract": "cut', "not valid"),
        (JSONL, "7", "not a JSON object"),
        (JSONL, '{"abstract": ["a"]}', "not a text"),
        (JSONL, '{"body": "a"}', "no key 'abstract', only body"),
        (JSONL, '{"a":' + "[" * 100_000, "nested too deeply"),
        (JSONL, json.dumps({"abstract": "a" * (LONGEST_ABSTRACT + 1)}), "abstract has over 50,000"),
        (JSON, '  {"abstract": "a" "title": "b"},', "not valid"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_one_bad_record_is_reported_with_its_line_and_the_rest_load(read, around, bad, cause):
    first, skipped, last = read(f"{around[0]}{bad}\n{around[1]}")
    assert (first.abstract, last.abstract) == (FIRST, SECOND)
    assert f"line {around[0].count(chr(10)) + 1}: " in skipped.where
    assert cause in skipped.where


def test_a_broken_first_line_doesnt_hide_the_format(read):
    assert [isinstance(each, Skipped) for each in read('tract": "cut"}\n' + JSONL[0])] == [True, False]


@pytest.mark.parametrize(
    ("around", "opening"), [(JSONL, '{"a": "'), (BIB, "@misc{b, a = {"), (RIS, "TY  - "), (CSV, "B,")]
)
def test_a_record_over_the_limit_is_passed_over(read, around, opening):
    first, skipped, last = read(f"{around[0]}{opening}{'x' * LONGEST_RECORD}\n{around[1]}")
    assert (first.abstract, skipped.reason, last.abstract) == (FIRST, "over a size limit", SECOND)


def test_string_abbreviations_cant_grow_without_bound(read):
    strings = "".join(f"@string{{s{n + 1} = s{n} # s{n} # s{n} # s{n}}}\n" for n in range(11))
    skipped, paper = read("@string{s0 = {0123456789}}\n" + strings + BIB[0])
    assert "add up to over" in skipped.where
    assert paper.abstract == FIRST


def zipped(name, content):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr(name, content)
    return out.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "title,year\nT,2021\n", "no abstract column; its columns are: title, year"),
        ("a.txt", "title\tyear\nT\t2021\n", "no abstract column"),
        ("a.xlsx", lambda: workbook([["title", "year"]]), "its columns are: title, year"),
        ("a.xlsx", lambda: workbook(ROWS)[:-200], "damaged workbook"),
        ("a.zip", zipped("a.bib", "x"), "no workbook"),
        ("a.bib", "Access denied, please log in to the site.", "holds no records"),
        ("a.bib", "<!DOCTYPE html><html></html>", "is a web page"),
        ("a.xml", "<?xml version='1.0'?><feed/>", "XML with the root <feed>"),
        ("a.xml", "<PubmedArticleSet><Pubmed", "not well-formed XML"),
        ("a.pdf", "Access denied, please log in to the site.", "holds no records"),
        ("a.bin", bytes(range(256)) * 4, "not a text file"),
        ("a.gz", gzip.compress(JSONL[0].encode())[:-9], "cut short or damaged"),
        ("a.gz", lambda: gzip.compress(b"x" * 60_000_000), "unpacks to over 500 times"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_file_that_cant_be_read_names_the_cause(read, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content() if callable(content) else content, name)


@pytest.mark.parametrize(
    ("top", "kind"),
    [
        ("1. J Parse. 2021;1:2.\n\nPruning.\n\nLee A(1).\n\nAuthor information:\n(1)Here.\n", "PubMed's"),
        ("Scopus\nEXPORT DATE: 1 May 2024\n", "Scopus's"),
        ("RECORD 1\nTITLE\n  Pruning\nABSTRACT", "Embase's"),
        ("<1>\nUI  - 1\nTI  - Pruning\n", "Ovid's"),
        ("%T Pruning\n%A Lee, Ann\n%D 2021\n", "tagged text"),
        ("Title: Pruning\nAuthors: Ann Lee\nJournal: Parsing\n", "labelled fields"),
        ("Lee, A., & Chen, B. (2021). Pruning the parser. Parsing, 1(2), 3-4.\n", "citations"),
        ("[1] A. Lee and B. Chen, “Pruning the parser,” in Parsing, 2021.\n", "citations"),
        ("Ann Lee and Bo Chen. 2021. Pruning the parser. In Proceedings of Parsing.\n", "citations"),
    ],
)
def test_text_that_is_not_prose_is_refused_by_name(read, top, kind):
    with pytest.raises(InputError, match=kind):
        read(f"{top}\n{SECOND}\n", "a.txt")


def test_the_records_before_a_fault_in_xml_load(read):
    paper, skipped = read(PUBMED_XML.replace("Pruning", "R & D"))
    assert (paper.abstract, skipped.reason) == (FIRST, "unreadable record")


@pytest.mark.parametrize(
    ("rows", "times", "cause"),
    [
        (b'<row r="2000000000"><c><v>1</v></c></row>', 1, "past Excel's last"),
        (b"<row>" + b"<c/>" * 10_000 + b"</row>", 250, "empty cells"),
        (b"<row>" + b"<c/>" * 600_000 + b"</row>", 1, "a row of over"),
        (b'<row r="9"/>', 2_100_000, "empty XML elements"),
    ],
    ids=["far row", "empty cells", "wide row", "repeated row"],
)
def test_a_padded_workbook_is_refused(read, rows, times, cause):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook(ROWS))) as old, zipfile.ZipFile(out, "w") as new:
        for name in old.namelist():
            new.writestr(
                name, old.read(name).replace(b"</row></sheetData>", b"</row>%b</sheetData>" % (rows * times))
            )
    with pytest.raises(InputError, match=cause):
        read(out.getvalue())


@pytest.mark.parametrize(("sheets", "width", "cause"), [(1, 16_384, "cells"), (5, 2, "rows")])
def test_a_workbook_that_is_mostly_gaps_is_refused(read, monkeypatch, sheets, width, cause):
    monkeypatch.setattr("ingest.files.formats.workbook.MOST_SPANNED_ROWS", 4_000)
    monkeypatch.setattr("ingest.files.formats.workbook.MOST_SPANNED_CELLS", 1_000_000)

    def saved(last_row):
        book, out = openpyxl.Workbook(), io.BytesIO()
        for _ in range(sheets):
            sheet = book.create_sheet()
            sheet.append({1: "title", width: "abstract"})
            sheet.cell(last_row, width, FIRST)
        book.save(out)
        return out.getvalue()

    assert [paper.abstract for paper in read(saved(9))] == [FIRST] * sheets
    with pytest.raises(InputError, match=f"spans over .* {cause}"):
        read(saved(1_000))


def test_an_empty_file_holds_no_papers(read):
    assert read("", "a.bib") == read(" \n", "a.csv") == read("[]", "a.json") == []


def test_xml_entities_are_never_expanded(read, tmp_path):
    (tmp_path / "private").write_text("PRIVATE")
    entities = f'<!ENTITY file SYSTEM "{(tmp_path / "private").as_uri()}"><!ENTITY word "EXPANDED">'
    paper = f'<paper id="1"><abstract>{FIRST}&file;&word;</abstract></paper>'
    xml = f'<collection id="2021.a"><volume id="1">{paper}</volume></collection>'
    assert read(f"<!DOCTYPE collection [{entities}]>{xml}")[0].abstract == FIRST
    xml = f"<xml><records><record><abstract>{FIRST}&file;&word;</abstract></record></records></xml>"
    assert read(f"<!DOCTYPE xml [{entities}]>{xml}")[0].abstract == FIRST


def test_a_workbook_with_entities_is_refused(read):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook(ROWS))) as old, zipfile.ZipFile(out, "w") as new:
        for name in old.namelist():
            declaration = b'<!DOCTYPE a [<!ENTITY word "EXPANDED">]>' if "worksheets/" in name else b""
            new.writestr(name, declaration + old.read(name))
    with pytest.raises(InputError, match="damaged workbook"):
        read(out.getvalue())


@pytest.mark.parametrize("as_list", [False, True])
def test_a_large_file_streams_and_stays_utf8_after_an_ascii_start(tmp_path, as_list):
    padded = json.dumps({"abstract": SECOND, "padding": "x" * 999_983})
    records = [padded] * (2 * HEAD_BYTES // len(padded) + 4) + [JSONL[0].strip()]
    path = tmp_path / "large"
    path.write_text("[" + ",\n".join(records) + "]" if as_list else "\n".join(records), encoding="utf-8")
    assert [each.abstract for each in read_files([path])] == [SECOND] * (len(records) - 1) + [FIRST]
