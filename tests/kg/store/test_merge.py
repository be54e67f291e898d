from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock, create_autospec

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kg.records import Paper
from kg.store import Store
from kg.store.intake import Fate, Intake
from kg.store.merging.papers import merge
from kg.store.merging.records import Record
from kg.store.papers import paper_from_row
from kg.store.records import stored_record


def record(key, origin="file", withdrawn=None, **fields):
    defaults = {
        "title": "Pruning Small Models",
        "abstract": f"Text of {key}.",
        "authors": ("Müller, Ada", "Li, Bo"),
    }
    return Record(Paper(id=key, **defaults | fields), origin, withdrawn)


def anthology(key="P18-1001", **fields):
    return record(key, "anthology", acl_id=key, source="anthology", **fields)


def papers(*records):
    return [work.paper for work in merge(dict(enumerate(records))) if work.paper]


OTHERWISE = {"title": "Another name", "authors": ()}
ANOTHER_CHAPTER = {"title": "Writing Headlines", "abstract": "Distillation helps."}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (record("a", doi="10.1/X"), record("b", doi="10.1/x", **OTHERWISE)),
        (
            record("a", doi="10.1/x"),
            record("b", doi="10.1/x", title="Pruning Small Models: A Study", abstract="Wholly rewritten."),
        ),
        (record("a", arxiv_id="2101.00001v2"), record("b", doi="10.48550/arXiv.2101.00001", **OTHERWISE)),
        (anthology(), record("b", doi="10.18653/v1/p18-1001", **OTHERWISE)),
        (record("a"), record("b", title="PRUNING small-models.", authors=("B. Li", "Muller, A.", "Roe, C"))),
        (record("a"), record("b", authors=("Muller, A", "others"))),
        (record("a", doi="10.1/x"), record("b", doi="10.1101/2020.01.01")),
        (record("a"), record("b", authors=(), abstract="Text of a.")),
    ],
)
def test_records_of_one_paper_merge(first, second):
    assert len(papers(first, second)) == 1


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (record("a"), record("b", authors=("Roe, Cy",))),
        (record("a"), record("b", authors=("Roe, Cy",), abstract="Text of a.")),
        (record("a"), record("b", authors=("Li, Bo", "Roe, Cy", "Poe, Di"))),
        (record("a", authors=("Li, Bo",)), record("b", authors=("Li, Wei",))),
        (record("a", authors=()), record("b", authors=())),
        (record("a", title=""), record("b", title="")),
        (record("a", doi="10.1/x"), record("b", doi="10.1/y")),
        (anthology(doi="10.1/x"), anthology("P18-1002", doi="10.1/x")),
        (
            record("a", doi="10.1/book", title="Small Models: Pruning"),
            record("b", doi="10.1/book", title="Small Models: Teachers", abstract="Distillation helps."),
        ),
        (record("1"), record("1", **OTHERWISE)),
        (record("a", doi="10.1/book"), record("b", doi="10.1/book", **ANOTHER_CHAPTER)),
        (record("a", doi="10.1/book"), record("b", doi="10.1/book", authors=("Roe, Cy",), **ANOTHER_CHAPTER)),
    ],
)
def test_records_of_two_papers_stay_apart(first, second):
    assert len({paper.id for paper in papers(first, second)}) == 2


def test_the_published_record_wins_and_the_preprint_fills_its_gaps():
    preprint = record(
        "mine", arxiv_id="2101.00001", year=2017, abstract="A longer, earlier text.", citation_key="me17"
    )
    published = anthology(year=2018, citation_key="muller-2018")
    merged = replace(published.paper, arxiv_id="2101.00001", citation_key="me17")
    assert papers(preprint, published) == [merged]
    without_text = replace(published, paper=replace(published.paper, abstract=""))
    assert papers(preprint, without_text) == [replace(merged, abstract=preprint.paper.abstract)]


def test_a_users_id_outlasts_a_better_record_and_credit_follows_the_text():
    found = record("CorpusId:1", "semantic-scholar", source="semantic-scholar", doi="10.1/x")
    assert papers(found, record("mine")) == [replace(found.paper, id="mine")]


def test_a_new_chapter_does_not_replace_one_with_the_same_doi():
    first = record("10.1/book", doi="10.1/book")
    assert not record("10.1/book", doi="10.1/book", **ANOTHER_CHAPTER).revises(first)
    assert record("10.1/book", doi="10.1/book", title="Pruning, Corrected").revises(first)


@pytest.mark.parametrize(
    ("title", "left"),
    [("RETRACTED: Writing Headlines", 1), ("RETRACTED: Pruning Small Models", 0), ("Retraction", 0)],
)
def test_a_retracted_chapter_takes_no_other_with_it(title, left):
    retracted = record("b", doi="10.1/book", title=title, abstract="", withdrawn="retracted")
    assert len(papers(record("a", doi="10.1/book"), retracted)) == left


def test_many_namesakes_and_long_author_lists():
    namesakes = [record("1", title="Editorial", authors=(), abstract=f"Text {n}.") for n in range(3000)]
    assert len({paper.id for paper in papers(*namesakes)}) == 3000
    authors = tuple(f"Name{n}, A" for n in range(10_000))
    assert len(papers(record("a", authors=authors), record("b", authors=authors))) == 1


def test_work_grows_linearly_with_the_records_that_share_an_id(tmp_path, monkeypatch):
    def take(version):
        waiting = [record("1", title=f"Study {n}", abstract=f"Text {n}, {version}.") for n in range(400)]
        with Store(tmp_path, create=True) as store:
            intake, fates = Intake(store), set()
            while waiting:
                size = intake.batch_size(10)
                fates |= {receipt.fate for receipt in intake.add(waiting[:size])}
                del waiting[:size]
            return fates, store.db.execute("SELECT count(*) FROM papers").fetchone()[0]

    loaded, compared = Mock(wraps=stored_record), create_autospec(Record.revises, side_effect=Record.revises)
    monkeypatch.setattr("kg.store.records.stored_record", loaded)
    monkeypatch.setattr(Record, "revises", compared)
    assert take("first") == ({Fate.ADDED}, 400)
    assert take("edited") == ({Fate.UPDATED}, 400)
    assert loaded.call_count < 5 * 400
    assert compared.call_count < 5 * 400


def test_an_exported_copy_changes_nothing():
    original = record("a", source="ris")
    assert papers(record("a", source="file"), original) == [original.paper]


def test_a_retraction_covers_every_copy_but_a_withdrawn_preprint_only_itself():
    assert papers(record("mine"), anthology(withdrawn="retracted")) == []
    assert (
        len(papers(anthology(), record("pre", arxiv_id="2101.00001", abstract="", withdrawn="retracted")))
        == 1
    )


fields = st.fixed_dictionaries(
    {
        "title": st.sampled_from(["", "The first title", "The second title"]),
        "abstract": st.sampled_from(["", "One.", "Another."]),
        "authors": st.sampled_from([(), ("Li, Bo",), ("Roe, Cy",), ("Li, Bo", "Roe, Cy")]),
        "doi": st.sampled_from([None, None, "10.1/a", "10.1/b"]),
        "arxiv_id": st.sampled_from([None, None, "2101.00001"]),
        "acl_id": st.sampled_from([None, None, "P18-1001", "P18-1002"]),
    }
)


@st.composite
def libraries(draw):
    """Records that clash in every way, each with its own file and year, so that none revises another."""
    records = []
    for number, values in enumerate(draw(st.lists(fields, min_size=2, max_size=8))):
        paper = Paper(id=draw(st.sampled_from("123")), year=2000 + number, **values)
        withdrawn = draw(st.sampled_from([None] * 9 + ["retracted"]))
        records.append(
            Record(paper, f"file {number}", withdrawn, draw(st.sampled_from([(), ("x",), ("y",)])))
        )
    return records


def stored(*batches):
    with Store(Path("absent-home")) as store:  # in memory
        intake = Intake(store)
        for batch in batches:
            assert len(intake.add(batch)) == len(batch)
        before = store.revision
        for batch in batches:
            intake.add(batch)
        assert store.revision == before
        return (
            {paper_from_row(row) for row in store.db.execute("SELECT * FROM papers")},
            {tuple(row) for row in store.db.execute("SELECT * FROM paper_collections")},
        )


@settings(max_examples=100)
@given(libraries(), st.randoms())
def test_neither_order_nor_batching_changes_the_store(records, random):
    at_once = stored(records)
    assert at_once[0] == set(papers(*records))
    assert stored(*([each] for each in random.sample(records, len(records)))) == at_once


@given(libraries())
def test_every_record_is_in_one_work_and_no_paper_is_lost(records):
    works = list(merge(dict(enumerate(records))))
    assert sorted(number for work in works for number in work.numbers) == list(range(len(records)))
    ids = [work.paper.id for work in works if work.paper]
    assert len(ids) == len(set(ids))
    for work in works:
        assert bool(work.paper) == (
            any(records[n].paper.abstract for n in work.numbers) and not work.withdrawn
        )
