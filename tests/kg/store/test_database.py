import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from kg.errors import StoreError
from kg.records import Paper, Prediction, TaskScore
from kg.store import Store, database, migrations
from kg.store.extractions import get_extraction, save_predictions
from kg.store.papers import get_paper, remove_papers, save_papers


def paper(key, abstract="Some text."):
    return Paper(id=key, abstract=abstract, authors=("Quill, Ada",), venues=("acl",))


@pytest.fixture
def store(home):
    with Store(home, create=True) as store:
        save_papers(store, [paper("a")])
        yield store


def test_reading_a_home_without_a_store_creates_nothing(home):
    with Store(home) as store:
        assert (store.revision, get_paper(store, "a")) == (0, None)
    assert not home.exists()


def test_the_revision_moves_only_with_a_change(store):
    start = store.revision
    save_papers(store, [paper("a")])
    assert (store.revision, get_paper(store, "a")) == (start, paper("a"))
    save_papers(store, [paper("b")])
    assert remove_papers(store, ["a", "absent"]) == 1
    assert [key for _, key in store.changed_since(start)] == ["b", "a"]


def test_a_failed_transaction_leaves_nothing(store):
    with pytest.raises(KeyboardInterrupt), store.transaction():
        save_papers(store, [paper("b")])
        raise KeyboardInterrupt
    assert get_paper(store, "b") is None


def test_a_reader_keeps_its_snapshot_beside_a_writer(store, home):
    with store.transaction():
        save_papers(store, [paper("b")])
        with Store(home) as reader:
            assert (get_paper(reader, "a"), get_paper(reader, "b")) == (paper("a"), None)
    with Store(home) as reader, reader.snapshot():
        before = reader.revision
        save_papers(store, [paper("c")])
        assert reader.revision == before < store.revision


def test_a_second_writer_that_waits_in_vain_is_told_why(store, home, monkeypatch):
    monkeypatch.setattr(database, "_BUSY_SECONDS", 0.01)
    with (
        store.transaction(),
        Store(home) as second,
        pytest.raises(StoreError, match="Another program is writing"),
    ):
        save_papers(second, [paper("b")])


def test_first_runs_at_once_wait_for_each_other(home):
    def write(number):
        with Store(home, create=True) as store:
            save_papers(store, [paper(str(number))])
            return store.id

    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(write, range(6)))) == 1
    with Store(home) as store:
        assert store.revision == 6


def test_a_full_disk_is_named_and_earlier_work_is_kept(store):
    store.db.execute("PRAGMA max_page_count = 1")  # stays at the present size
    with pytest.raises(StoreError, match="Free some disk space"):
        save_papers(store, [paper("b"), paper("c", "long " * 50_000)])
    assert (get_paper(store, "a"), get_paper(store, "b")) == (paper("a"), None)


def test_a_newer_format_is_refused(store, home):
    store.db.execute(f"PRAGMA user_version = {migrations.FORMAT_VERSION + 1}")
    with pytest.raises(StoreError, match="Upgrade kgctl"):
        Store(home)


@pytest.mark.parametrize("last_step_works", [True, False])
def test_an_older_format_is_migrated_wholly_or_not_at_all(store, home, monkeypatch, last_step_works):
    old = migrations.FORMAT_VERSION
    for module in (migrations, database):
        monkeypatch.setattr(module, "FORMAT_VERSION", old + 1)
    steps = ["UPDATE papers SET title = 'new'", "SELECT 1" if last_step_works else "SELECT nonsense"]
    monkeypatch.setattr(migrations, "_statements", lambda version: steps)
    if last_step_works:
        Store(home).db.close()
    else:
        with pytest.raises(sqlite3.OperationalError):
            Store(home)
    after = migrations.stored_version(store.db), get_paper(store, "a").title
    assert after == ((old + 1, "new") if last_step_works else (old, ""))


def _another_programs_database(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("CREATE TABLE notes (text)")


def _cut_store(path):
    Store(path.parent, create=True).db.close()
    path.write_bytes(path.read_bytes()[:5000])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (_another_programs_database, "belongs to another program"),
        (lambda path: path.write_text("not a database " * 99), "Move the file away"),
        (_cut_store, "Restore it from a copy"),
    ],
)
def test_a_foreign_or_corrupt_file_is_refused_and_left_alone(tmp_path, make, message):
    path = tmp_path / "store.sqlite"
    make(path)
    before = path.read_bytes()
    with pytest.raises(StoreError, match=message):
        Store(tmp_path, create=True)
    assert path.read_bytes() == before


def test_a_home_that_is_a_file_is_refused(home):
    home.touch()
    with pytest.raises(StoreError, match="is a file"):
        Store(home, create=True)
    with pytest.raises(StoreError, match="Can't create"):
        Store(home / "inside", create=True)


def test_a_task_given_twice_is_stored_once(store):
    tasks = (TaskScore("Parsing", 0.9), TaskScore("Parsing", 0.4))
    save_predictions(store, [Prediction(paper("a"), tasks)], "models")
    assert get_extraction(store, "a").tasks == tasks[:1]
