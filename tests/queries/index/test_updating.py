import errno
import shutil
from contextlib import contextmanager
from dataclasses import fields, replace
from unittest.mock import Mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg.progress import Progress
from kg.records import Extraction, Mechanism, Outcome, text_hash
from kg.store.papers import remove_papers
from kg.vectors import pack_vector
from kgctl.jobs import ask
from kgctl.jobs.ask import Searcher, update_index, update_index_if_worth_it
from kgctl.jobs.corrections import edit_mechanism, set_tasks
from kgctl.jobs.home import open_store
from queries.index import abstracts, files, updating, vectors
from queries.index.building import build_table
from queries.index.columns import Names, PostingsBuilder
from queries.index.embedding import embed
from queries.records import Query
from queries.views.as_json import answer_json
from tests.asking import MT, PAPERS, fill_graph, found, paper
from tests.support import claim, fill_store, prediction

QUESTIONS = ["improve BLEU for MT", "what does distillation do", "reduce syllable drift", "name taggers"]


def answers(home):
    searcher = Searcher(home)
    return [answer_json(searcher.ask(Query(question=each), group=True)) for each in QUESTIONS]


def indexed(home):
    with open_store(home) as store:
        update_index(store)
    return home


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    home = indexed(fill_graph(tmp_path_factory.mktemp("graph")))
    return home, answers(home)


@pytest.fixture
def copy(original, home):
    return shutil.copytree(original[0], home)


@pytest.fixture
def embedded(monkeypatch):
    texts = []
    for module in (vectors, abstracts):
        monkeypatch.setattr(module, "embed", lambda batch: texts.extend(batch) or embed(batch))
    return texts


def write_times(home):
    return {path: path.stat().st_mtime_ns for path in (home / "index").iterdir()}


def test_a_saved_index_is_used_as_it_is(copy, original, embedded):
    written = write_times(copy)
    assert answers(indexed(copy)) == original[1]
    assert embedded == []
    assert written == write_times(copy)


def test_a_few_new_papers_are_answered_from_without_rewriting_the_index(copy, monkeypatch):
    def add(name):
        with open_store(fill_store(copy, paper(name, "mixing", "improves", "COMET", MT))) as store:
            update_index_if_worth_it(store)

    monkeypatch.setattr(updating, "_WORTH_SAVING", 2.5 / len(PAPERS))
    monkeypatch.setattr(updating, "all_paper_ids", lambda _: pytest.fail("read the whole store"))
    written = write_times(copy)
    add("first")
    add("second")
    assert write_times(copy) == written
    assert set(found(Searcher(copy), "improve COMET")) == {"first", "second"}
    add("third")
    assert write_times(copy) != written


def test_a_running_searcher_follows_the_store_and_embeds_only_what_is_new(copy, embedded):
    searcher = Searcher(copy)
    assert "new" in found(searcher, "improve BLEU")
    fill_store(copy, paper("later", "mixing", "improves", "BLEU", MT))
    with open_store(copy) as store:
        remove_papers(store, ["new"])
    papers = found(searcher, "improve BLEU")
    assert "later" in papers and "new" not in papers
    assert embedded == ["Paper later We find that mixing improves BLEU."]
    assert not any(b"noisy back" in path.read_bytes() for path in (copy / "index").iterdir())


def test_an_index_built_in_steps_answers_like_one_built_at_once(original, home):
    indexed(fill_store(home, *PAPERS[12:], paper("gone", "mixing", "improves", "BLEU", "Chunking")))
    indexed(fill_store(home, paper("new", "an early draft", "hurts", "recall", MT)))
    with open_store(home) as store:
        remove_papers(store, ["gone"])
    assert answers(fill_store(home, *PAPERS[:12])) == original[1]
    assert Searcher(home).tasks() == Searcher(original[0]).tasks()


@pytest.mark.parametrize("name", ["table", "metrics"])
@pytest.mark.parametrize("damage", ["cut", "emptied", "flipped"])
def test_a_damaged_file_is_rebuilt(copy, original, name, damage):
    path = copy / "index" / f"{name}.npz"
    whole = path.read_bytes()
    half = len(whole) // 2
    flipped = whole[:half] + bytes(byte ^ 255 for byte in whole[half : half + 400]) + whole[half + 400 :]
    path.write_bytes({"cut": whole[:half], "emptied": b"", "flipped": flipped}[damage])
    assert answers(copy) == original[1]
    assert path.read_bytes() == whole


def test_a_paper_is_embedded_once_unless_its_reading_has_a_vector(copy, embedded):
    vector = pack_vector(embed(["a vector from the models"])[0])
    fill_store(copy, replace(paper("read", "mixing", "improves", "BLEU", MT), vector=vector))
    (copy / "index" / "table.npz").unlink()
    embedded.clear()
    with Searcher(copy).searching() as (_, search):
        assert search.table.vectors[search.table.row_of_paper["read"]].tobytes() == vector
    assert embedded == []


def test_only_an_ingest_embeds_in_bulk(home, monkeypatch):
    batches = []
    monkeypatch.setattr(abstracts, "_BULK", 2)
    monkeypatch.setattr(ask, "_embed_in_bulk", lambda texts: batches.append(len(texts)) or embed(texts))
    assert found(Searcher(fill_store(home, *PAPERS[:3])), "improve BLEU") and batches == []
    indexed(fill_store(home, *PAPERS[3:5]))
    assert batches == [2]


def test_an_interrupted_embedding_keeps_its_work(home, embedded, monkeypatch):
    class Impatient(Progress):
        @contextmanager
        def stage(self, *arguments):
            yield Mock(side_effect=KeyboardInterrupt)

    monkeypatch.setattr(abstracts, "_BATCH", 2)
    with pytest.raises(KeyboardInterrupt):
        Searcher(fill_store(home, *PAPERS[:3]), progress=Impatient()).ask("improve BLEU")
    indexed(home)
    assert sum(text.startswith("Paper ") for text in embedded) == 3


def test_a_removed_papers_vector_leaves_the_index(copy):
    with open_store(copy) as store:
        remove_papers(store, ["new"])
    with np.load(indexed(copy) / "index" / "abstracts.npz") as saved:
        assert len(saved["hashes"]) == len(PAPERS) - 1


@pytest.mark.parametrize("is_running", [False, True])
def test_a_restored_store_is_not_answered_from_its_lost_future(copy, tmp_path, is_running):
    backup, searcher = shutil.copy(copy / "store.sqlite", tmp_path), Searcher(copy)
    before = found(searcher, effect="BLEU", direction="positive")
    for hit in searcher.ask(Query(effect="BLEU", direction="positive"), limit=3).hits:
        edit_mechanism(hit.mechanism.id, direction="negative", home=copy)
    assert len(found(searcher, effect="BLEU", direction="positive")) == len(before) - 3

    shutil.copy(backup, copy / "store.sqlite")
    for paper_id in ("precise", "recalling", "swift"):
        set_tasks(paper_id, ["Chunking"], home=copy)
    searcher = searcher if is_running else Searcher(copy)
    assert found(searcher, effect="BLEU", direction="positive") == before
    assert set(found(searcher, task="Chunking")) == {"precise", "recalling", "swift"}


def test_the_version_is_raised_when_the_table_changes():
    """If this fails, raise TABLE_VERSION and record the new digest."""
    abstract = "Zephyr, a pruned decoder, improves BLEU by 2 points over BERT on WMT14. Zephyr is small."
    spans = {"amount": "2 points", "baseline": "BERT", "dataset": "WMT14"}
    # Names are given, not derived: NAMING_VERSION answers for those.
    names = {"metric": "BLEU", "methods": ("Pruning",), "datasets": ("WMT14",), "baselines": ("BERT",)}
    read = claim(abstract, "Zephyr", "BLEU", trigger="improves", **spans)
    claimed = {field.name: getattr(read, field.name) for field in fields(read)}
    mechanism = Mechanism(id="m", outcome=Outcome.BETTER, **claimed, **names)
    given = prediction("a", abstract, tasks=[MT, "Chunking"], venues=("acl",), title="Summarising LLMs")
    papers = [Extraction(given.paper, given.tasks, (mechanism,)), Extraction(PAPERS[-1].paper)]
    table = build_table(papers, dict.fromkeys(["a", "survey"], bytes(range(128)) * 3), {"a"})
    digest = text_hash(*(f"{name} {column.tolist()}" for name, column in table.to_file().items()))
    assert (updating.TABLE_VERSION, digest) == (7, "bd659bd232b74ae1")


def test_an_index_of_another_version_is_rebuilt_without_embedding(copy, original, embedded, monkeypatch):
    (copy / "index" / "titles.npz").write_bytes(b"of an older version")
    monkeypatch.setattr(updating, "_VERSION", "next")
    assert answers(copy) == original[1]
    assert files.read_file(copy / "index" / "table.npz", "next") and embedded == []
    assert not (copy / "index" / "titles.npz").exists()


def test_another_stores_index_is_not_believed(original, home):
    fill_store(home, *(paper(f"own{n}", "mixing", "improves", "BLEU", MT) for n in range(40)))
    shutil.copytree(original[0] / "index", home / "index")
    assert set(found(Searcher(home), "improve BLEU")) == {f"own{n}" for n in range(40)}


def test_nor_is_that_of_a_copy_that_went_its_own_way(copy, tmp_path):
    twin = shutil.copytree(copy, tmp_path / "twin")
    indexed(fill_store(twin, paper("theirs", "mixing", "improves", "COMET", MT)))
    fill_store(copy, paper("ours", "mixing", "improves", "COMET", MT))
    shutil.copytree(twin / "index", copy / "index", dirs_exist_ok=True)
    with open_store(copy) as store:
        assert not updating.is_nearly_current(store)
    assert found(Searcher(copy), "improve COMET") == ["ours"]


def test_an_index_that_cannot_be_saved_warns_and_answers(home, monkeypatch):
    class Warnings(Progress, list):
        warn = list.append

    def full_disk(file, **arrays):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(files.np, "savez", full_disk)
    warnings = Warnings()
    assert found(Searcher(fill_graph(home), progress=warnings), "improve ROUGE") == ["rouge"]
    assert len(warnings) == 1 and "No space left" in warnings[0]
    assert list((home / "index").iterdir()) == []


def neighbours(home):
    held = vectors.TextVectors(home / "index" / "metrics.npz")
    return held.nearest(vectors.embed(["speed"])[0], floor=0, count=8)


def test_numpy_gives_the_same_results_as_faiss(copy, original, monkeypatch):
    if vectors.backend_name() == "numpy":
        pytest.skip("needs FAISS")
    by_faiss = neighbours(copy)
    monkeypatch.setattr(vectors, "_faiss", lambda: None)
    assert answers(copy) == original[1]
    assert neighbours(copy) == by_faiss and len(by_faiss) == 8


@pytest.mark.gpu
@pytest.mark.skipif(vectors.backend_name() != "faiss-gpu", reason="needs FAISS on a CUDA device")
def test_a_gpu_finds_the_same_neighbours(copy, monkeypatch):
    on_cpu = neighbours(copy)
    monkeypatch.setattr(vectors, "_WORTH_A_GPU", 1)
    assert neighbours(copy) == on_cpu


_TEXTS = st.lists(st.sampled_from("abcde"), max_size=6)


@given(_TEXTS, _TEXTS, st.data())
def test_updated_names_hold_each_text_in_use_once(old, added, data):
    keep = [data.draw(st.booleans()) for _ in old]
    texts = [text for text, is_kept in zip(old, keep, strict=True) if is_kept] + added
    updated = Names.of(old).updated(np.array(keep, bool), Names.of(added))
    assert updated.at(np.arange(len(updated.codes))) == texts
    assert sorted(updated.names) == sorted(set(texts))


_ROWS = st.lists(st.dictionaries(st.sampled_from("abcd"), st.integers(1, 3)), max_size=6)


@given(_ROWS, _ROWS, st.data())
def test_updated_postings_equal_fresh_ones(old, added, data):
    def postings(rows):
        builder = PostingsBuilder()
        for row, levels in enumerate(rows):
            builder.add(row, levels)
        return builder.build()

    keep = [data.draw(st.booleans()) for _ in old]
    rows = [row for row, is_kept in zip(old, keep, strict=True) if is_kept] + added
    updated = postings(old).updated(np.array(keep, bool), postings(added))
    for term in "abcd":
        assert updated.levels(term, len(rows)).tolist() == [row.get(term, 0) for row in rows]
