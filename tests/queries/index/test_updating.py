import errno
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg.progress import Progress
from kg.store.papers import remove_papers
from kgctl.jobs.ask import Searcher, update_index, update_index_if_worth_it
from kgctl.jobs.home import open_store
from queries.index import deferred, files, updating, vectors
from queries.index.columns import Names, PostingsBuilder
from queries.records import Query, answer_json
from tests.asking import MT, PAPERS, fill_graph, found, paper
from tests.support import fill_store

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
    texts, embed = [], vectors.embed
    monkeypatch.setattr(vectors, "embed", lambda batch: texts.extend(batch) or embed(batch))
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
    monkeypatch.setattr(updating, "mechanism_ids", lambda _: pytest.fail("read the whole store"))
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
    assert embedded == ["mixing", "Paper later"]
    assert not any(b"noisy back" in path.read_bytes() for path in (copy / "index").iterdir())


def test_an_index_built_in_steps_answers_like_one_built_at_once(original, home):
    indexed(fill_store(home, *PAPERS[12:], paper("gone", "mixing", "improves", "BLEU", "Chunking")))
    indexed(fill_store(home, paper("new", "an early draft", "hurts", "recall", MT)))
    with open_store(home) as store:
        remove_papers(store, ["gone"])
    assert answers(fill_store(home, *PAPERS[:12])) == original[1]
    assert Searcher(home).tasks() == Searcher(original[0]).tasks()


@pytest.mark.parametrize("name", ["table", "operations"])
@pytest.mark.parametrize("damage", ["cut", "emptied", "flipped"])
def test_a_damaged_file_is_rebuilt(copy, original, name, damage):
    path = copy / "index" / f"{name}.npz"
    whole = path.read_bytes()
    half = len(whole) // 2
    flipped = whole[:half] + bytes(byte ^ 255 for byte in whole[half : half + 400]) + whole[half + 400 :]
    path.write_bytes({"cut": whole[:half], "emptied": b"", "flipped": flipped}[damage])
    assert answers(copy) == original[1]
    assert path.read_bytes() == whole


@pytest.fixture
def files_read(monkeypatch):
    """Every vector file counts as a large one."""
    names, read = [], vectors.read_file
    monkeypatch.setattr(deferred, "_cost_in_embeddings", lambda path: 201)
    monkeypatch.setattr(
        vectors, "read_file", lambda path, version: names.append(path.stem) or read(path, version)
    )
    return names


def test_a_large_file_is_read_only_once_embedding_again_has_cost_as_much(copy, original, files_read):
    searcher = Searcher(copy)
    question = Query(question=QUESTIONS[0])
    assert answer_json(searcher.ask(question, group=True)) == original[1][0]
    assert not {"titles", "operations"} & set(files_read)
    assert all(answer_json(searcher.ask(question, group=True)) == original[1][0] for _ in range(60))
    assert files_read.count("titles") == 1
    assert answers(copy) == original[1]


def test_a_server_reads_large_files_at_its_start(copy, files_read):
    Searcher(copy).warm_up()
    assert sorted(files_read) == ["metrics", "operations", "tasks", "titles"]


def test_a_large_file_that_turns_out_damaged_is_rebuilt_and_saved(copy, original, files_read):
    path = copy / "index" / "titles.npz"
    whole = path.read_bytes()
    path.write_bytes(whole[:-100])
    assert answers(copy) == original[1]
    assert path.read_bytes() == whole


def test_a_removed_paper_leaves_large_files_too(copy, files_read):
    with open_store(copy) as store:
        remove_papers(store, ["new"])
    assert "new" not in found(Searcher(copy), "improve BLEU")
    assert not any(b"noisy back" in path.read_bytes() for path in (copy / "index").iterdir())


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
    held = vectors.TextVectors(home / "index" / "operations.npz")
    return held.nearest(vectors.embed(["back-translation"])[0], floor=0, count=8)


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
