import io
import json
from dataclasses import asdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.files.detection import read_content
from ingest.files.records.papers import Remark
from kg.errors import InputError
from kg.files.reading import unpacked
from kg.records import Skipped
from tests.ingest.files.pdfs import TWO_COLUMNS, pdf
from tests.ingest.files.samples import LIBRARIES, SECOND, table

KEYS = "id title abstract year url authors author doi venue issued corpusid submitter versions data journal"
KEYS += " content authorships abstract_inverted_index primary_location subtitle updated-by cdate value"
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(exclude_categories=())),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner),
    max_leaves=8,
)
# English enough for the screening, whatever follows.
ENGLISH = SECOND + " of the" * 10


def read(content):
    entries = read_content(unpacked(io.BytesIO(content), "library"), "library")
    return [each for each in entries if not isinstance(each, Remark)]


def assert_storable(results):
    for each in results:
        json.dumps(asdict(each), ensure_ascii=False).encode()  # fails on a lone surrogate
        assert isinstance(each, Skipped) or (each.id and each.abstract.strip())


@given(
    st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\x00"), max_size=40), st.booleans()
)
def test_our_json_lines_keep_any_abstract_exactly(text, escaped):
    abstract = ENGLISH * 2 + text
    [paper] = read(json.dumps({"abstract": abstract}, ensure_ascii=escaped).encode())
    assert paper.abstract == abstract


@given(
    st.lists(st.text("ab ,;|\t\n\"'é", min_size=1, max_size=12), min_size=1, max_size=4),
    st.sampled_from(",;\t|"),
)
def test_a_table_keeps_its_cells_whatever_they_hold(titles, separator):
    content = table([["title", "abstract"], *([title, SECOND] for title in titles)], delimiter=separator)
    expected = [(" ".join(title.split()), SECOND) for title in titles]
    assert [(paper.title, paper.abstract) for paper in read(content.encode())] == expected


@given(st.lists(st.dictionaries(st.sampled_from(KEYS.replace(" data", "").split()), VALUES), max_size=4))
def test_every_json_record_is_accounted_for(records):
    results = read("\n".join(map(json.dumps, records)).encode())
    assert len(results) == len(records)
    assert_storable(results)


@pytest.mark.parametrize(
    "library",
    [
        "bibtex",
        "ris",
        "web of science",
        "csl",
        "json lines",
        "csv",
        "medline",
        "endnote",
        "pubmed xml",
        "endnote xml",
        "openalex",
    ],
)
@given(st.integers(0, 700), st.integers(0, 30), st.text('{}[]"@#\\,=\n\t$%é<&', max_size=4))
def test_damage_gives_papers_reasons_or_a_clear_error(library, at, cut, inserted):
    text = LIBRARIES[library]
    try:
        assert_storable(read((text[:at] + inserted + text[at + cut :]).encode()))
    except InputError as error:
        assert error.cause.startswith("library")


@settings(max_examples=6)
@given(st.integers(5, 6000), st.integers(0, 300), st.binary(max_size=4))
def test_a_damaged_pdf_gives_a_paper_or_a_reason(at, cut, inserted):
    content = pdf(TWO_COLUMNS)
    results = read(content[:at] + inserted + content[at + cut :])
    assert len(results) == 1
    assert_storable(results)
