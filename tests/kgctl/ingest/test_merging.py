from itertools import permutations

import pytest

from kg.store import Store
from kgctl.jobs.corrections import reject_mechanism
from kgctl.jobs.ingest.sources import ingest_anthology, ingest_files
from tests.ingesting import abstract, contents, paper_xml, revision, volume_xml, write_collection, write_jsonl

pytestmark = pytest.mark.usefixtures("models")
STUDY = {"title": "Study number 1", "authors": ["Ada Quill"]}
TWO_CLAIMS = abstract("method1") + " We also see that tuning improves recall."


@pytest.fixture
def ingest(tmp_path, home):
    return lambda name, *records, **options: ingest_files(
        write_jsonl(tmp_path / name, *records), home=home, **options
    )


def operations(home):
    return {key: [found.operation.text for found in each.mechanisms] for key, each in contents(home).items()}


def collections(home):
    with Store(home) as store:
        return {tuple(row) for row in store.db.execute("SELECT paper_id, collection FROM paper_collections")}


@pytest.mark.parametrize("title", [{}, {"title": "Paper 1"}])
def test_two_files_that_reuse_an_id_keep_both_papers(ingest, home, title):
    for _ in range(2):
        before = revision(home)
        ingest("a.jsonl", {"id": 1, "abstract": abstract("a")} | title)
        ingest("b.jsonl", {"id": 1, "abstract": abstract("b")} | title)
    assert sorted(operations(home).values()) == [["a"], ["b"]]
    assert "1" in contents(home)
    assert revision(home) == before


def test_one_file_that_repeats_an_id_keeps_each_paper_once(ingest, home):
    records = [{"id": 1, "abstract": abstract(name)} for name in "aba"]
    first = ingest("a.jsonl", *records)
    assert (first.added, first.merged) == (2, 1)
    before = revision(home)
    ingest("a.jsonl", *records)
    assert revision(home) == before


@pytest.mark.parametrize(
    ("fields", "second_file"),
    [
        ({"id": "x"}, "a.jsonl"),
        ({"title": "Mine"}, "a.jsonl"),
        ({"id": "x", "title": "A study of mine"}, "b.jsonl"),
    ],
)
def test_a_changed_abstract_replaces_the_old_and_an_absent_one_does_not(ingest, home, fields, second_file):
    ingest("a.jsonl", fields | {"abstract": abstract("earlier")})
    assert ingest(second_file, fields | {"abstract": abstract("new")}).updated == 1
    assert ingest(second_file, fields | {"abstract": ""}).unchanged == 1
    assert list(operations(home).values()) == [["new"]]


def test_a_renamed_paper_keeps_its_extraction_corrections_and_collection(ingest, home, tmp_path):
    ingest(
        "a.jsonl", STUDY | {"id": "mine", "abstract": TWO_CLAIMS, "citation_key": "q21"}, collection="thesis"
    )
    old = contents(home)["mine"].mechanisms
    reject_mechanism(old[1].id, home=home)
    before = revision(home)
    folder = write_collection(tmp_path / "acl", "2021.acl", volume_xml(paper_xml(1, TWO_CLAIMS)))
    summary = ingest_anthology(2021, anthology=folder, home=home)
    assert (summary.merged, summary.extracted) == (1, 0)
    assert operations(home) == {"2021.acl-long.1": ["method1"]}
    merged = contents(home)["2021.acl-long.1"]
    assert merged.mechanisms[0].id != old[0].id
    assert (merged.paper.citation_key, len(merged.tasks)) == ("q21", 1)
    assert collections(home) == {("2021.acl-long.1", "thesis")}
    with Store(home) as store:
        assert {key for _, key in store.changed_since(before)} == {"mine", "2021.acl-long.1"}


def test_two_papers_that_turn_out_to_be_one_pool_their_corrections(ingest, home):
    preprint = {"id": "pre", "title": "Old name", "arxiv_id": "2101.00001", "abstract": TWO_CLAIMS}
    ingest(
        "a.jsonl", preprint, {"id": "pub", "title": "New name", "doi": "10.1000/x", "abstract": TWO_CLAIMS}
    )
    reject_mechanism(contents(home)["pre"].mechanisms[0].id, home=home)
    ingest("b.jsonl", {"title": "New name", "doi": "10.1000/x", "arxiv_id": "2101.00001"})
    assert operations(home) == {"pub": ["tuning"]}


def test_a_paper_that_yields_its_id_takes_its_corrections_along(ingest, home):
    ingest("a.jsonl", {"id": 1, "title": "First", "abstract": TWO_CLAIMS})
    reject_mechanism(contents(home)["1"].mechanisms[0].id, home=home)
    assert (
        ingest("b.jsonl", {"id": 1, "title": "Second", "doi": "10.1000/x", "abstract": TWO_CLAIMS}).extracted
        == 1
    )
    assert list(operations(home).values()) == [["method1", "tuning"], ["tuning"]]


def test_a_users_copy_does_not_bring_back_a_retracted_paper(ingest, home, tmp_path):
    folder = write_collection(tmp_path / "acl", "2021.acl", volume_xml(paper_xml(1, extra="<retracted/>")))
    ingest_anthology(2021, anthology=folder, home=home)
    summary = ingest("a.jsonl", STUDY | {"abstract": abstract()})
    assert [(skip.reason, skip.count) for skip in summary.skipped] == [("retracted", 1)]
    assert not contents(home)


def test_the_order_of_imports_does_not_matter(tmp_path):
    folder = write_collection(tmp_path / "acl", "2021.acl", volume_xml(paper_xml(1, "")))
    preprints = write_jsonl(
        tmp_path / "preprints.jsonl",
        STUDY | {"id": 2, "arxiv_id": "2101.00001", "year": 2020, "abstract": abstract("a")},
        {"id": 1, "title": "Study number 1", "authors": ["Cy Roe"], "abstract": abstract("b")},
    )
    (tmp_path / "mine.bib").write_text("@article{q21, title={Study Number 1}, author={Quill, A.}}")
    steps = [
        lambda home: ingest_anthology(2021, anthology=folder, home=home),
        lambda home: ingest_files(preprints, home=home),
        lambda home: ingest_files(tmp_path / "mine.bib", collection="read", home=home),
    ]
    results = []
    for number, order in enumerate(permutations(steps)):
        home = tmp_path / str(number)
        for step in order:
            step(home)
        results.append(contents(home))
        assert operations(home) == {"1": ["b"], "2021.acl-long.1": ["a"]}
        assert collections(home) == {("2021.acl-long.1", "read")}
    assert all(result == results[0] for result in results)
