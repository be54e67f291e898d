import io
from collections import Counter

import pytest

from extractors.training.corpus.labels import read_shipped
from ingest import screening
from ingest.anthology import open_archive, papers_by_id, read_anthology
from ingest.anthology.parse import anthology_id, read_collection
from kg.errors import InputError
from kg.records import Paper
from tests.ingesting import abstract, paper_xml, volume_xml


def read(*papers, prologue=""):
    xml = f'{prologue}<collection id="2021.acl">{volume_xml(*papers)}</collection>'
    return list(read_collection(io.BytesIO(xml.encode()), "file.xml"))


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        (("2021.acl", "long", "79"), "2021.acl-long.79"),
        (("P18", "1", "7"), "P18-1007"),
        (("W05", "1", "4"), "W05-0104"),
        (("C69", "2", "1"), "C69-0201"),
        (("D19", "1", "12"), "D19-1012"),
        (("D19", "50", "2"), "D19-5002"),
    ],
)
def test_ids_in_both_forms(parts, expected):
    assert anthology_id(*parts) == expected


@pytest.mark.parametrize("link", ["<url hash='1'>2021.acl-long.3</url>", "<pdf hash='1'/>"])
def test_both_schemas_give_the_same_paper(link):
    assert read(paper_xml(3, extra=f"{link}<doi>10.1/ABC</doi><bibkey>quill-2021</bibkey>")) == [
        Paper(
            id="2021.acl-long.3",
            title="Study number 3",
            abstract=abstract("method3"),
            year=2021,
            url="https://aclanthology.org/2021.acl-long.3",
            authors=("Quill, Ada",),
            venues=("acl",),
            published_in="Proceedings",
            acl_id="2021.acl-long.3",
            doi="10.1/abc",
            citation_key="quill-2021",
            source="anthology",
        )
    ]


def test_markup_is_flattened_even_inside_words():
    text = "We use <fixed-case>B</fixed-case>ert<!-- x --> with the <tex-math>F_1</tex-math>."
    text += "<par/>It <new>is</new> good."
    assert read(paper_xml(1, text))[0].abstract == "We use Bert with the F1. It is good."


def test_each_entry_that_is_no_paper_has_its_reason():
    entries = read(
        "<frontmatter/>",
        '<paper id="9" type="backmatter"><title>Index</title></paper>',
        paper_xml(1, extra="<retracted/>"),
        paper_xml(2, extra="<removed/>"),
        paper_xml(3, ""),
    )
    assert [entry.reason for entry in entries] == [
        screening.FRONT_MATTER,
        screening.FRONT_MATTER,
        screening.RETRACTED,
        screening.REMOVED,
        screening.NO_ABSTRACT,
    ]


def test_entities_are_neither_expanded_nor_fetched(tmp_path):
    outside = tmp_path / "outside.txt"
    outside.write_text("FETCHED")
    prologue = f'<!DOCTYPE c [<!ENTITY a "EXPANDED"><!ENTITY b SYSTEM "{outside.as_uri()}">]>'
    assert read(paper_xml(1, abstract() + "&a;&b;"), prologue=prologue)[0].abstract == abstract()


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        ("", "not well-formed"),
        ("<collection id='P18'><volume>", "not well-formed"),
        ("<html/>", "not an Anthology file"),
        ("<collection id='P18'><volume id='x'><paper id='1'/></volume></collection>", "not a number"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(xml, cause):
    with pytest.raises(InputError, match=f"file.xml.*{cause}"):
        list(read_collection(io.BytesIO(xml.encode()), "file.xml"))


def test_the_real_acl_2021_has_795_papers(shared_data):
    entries = read_anthology(open_archive(shared_data / "anthology" / "xml"), [2021], ["acl"])
    reasons = Counter(getattr(entry, "reason", "usable") for entry in entries)
    assert reasons.total() - reasons[screening.FRONT_MATTER] == 795


def test_the_shipped_labels_still_fit_their_abstracts(shared_data):
    labels = {each.id: each for each in read_shipped("train") if each.id.startswith(("P18", "P15"))}
    papers = list(papers_by_id(labels, shared_data / "anthology" / "xml"))
    assert len(papers) == len(labels) > 20
    assert all(labels[paper.id].joined(paper) for paper in papers)
