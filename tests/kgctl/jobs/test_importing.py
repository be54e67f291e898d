"""A long import: its batches, its limits, and what it says after a failure."""

import io
import json
import sys
from contextlib import contextmanager

import pytest

from kg.errors import InputError, StoreError
from kg.progress import Progress
from kg.store import database
from kg.store.papers import get_paper
from kg.store.stats import read_stats
from kgctl.jobs import importing
from kgctl.jobs.corrections import set_tasks
from kgctl.jobs.home import open_store
from kgctl.jobs.importing import import_graph
from kgctl.jobs.removal import remove_papers


def line(number, **fields):
    record = {"id": f"p{number}", "abstract": f"Text {number}. " * 2000, "mechanisms": []}
    return json.dumps(record | fields) + "\n"


def papers(home):
    with open_store(home) as store:
        return read_stats(store).papers


@pytest.fixture
def graph(tmp_path, monkeypatch):
    monkeypatch.setattr(importing, "_BATCH", 2)
    monkeypatch.setattr(database, "_BUSY_SECONDS", 0.01)
    (tmp_path / "graph.jsonl").write_text("".join(map(line, range(6))))
    return tmp_path / "graph.jsonl"


def test_a_correction_is_made_between_batches(graph, home):
    made = []

    class Correcting(Progress):
        @contextmanager
        def stage(self, name, total=None, unit="papers"):
            yield lambda _: name == "Importing" and made.append(set_tasks("p0", [], home=home).id)

    assert (import_graph(graph, home=home, progress=Correcting()).papers, made) == (6, [1, 2, 3])


def test_batches_grow_with_the_records_that_share_an_id(graph, home):
    graph.write_text("".join(line(n, id="1", title=f"Study {n}", abstract=f"Text {n}.") for n in range(64)))
    sizes = []

    class Counting(Progress):
        @contextmanager
        def stage(self, name, total=None, unit="papers"):
            yield lambda size: name == "Importing" and sizes.append(size)

    assert import_graph(graph, home=home, progress=Counting()).papers == papers(home) == 64
    assert len(sizes) < 12  # 32 at the usual size


def test_a_dry_run_waits_for_no_writer(graph, home):
    import_graph(graph, home=home)
    with open_store(home) as store, store.transaction():
        assert remove_papers(["p1"], dry_run=True, home=home).paper_ids == ("p1",)


@pytest.mark.parametrize(("spare_pages", "kept"), [(1, 0), (30, 2)])
def test_a_full_disk_says_what_was_kept(graph, home, monkeypatch, spare_pages, kept):
    @contextmanager
    def small_store(home, create):
        with open_store(home, create=create) as store:
            pages = store.db.execute("PRAGMA page_count").fetchone()[0]
            store.db.execute(f"PRAGMA max_page_count = {pages + spare_pages}")
            yield store

    with monkeypatch.context() as patch:
        patch.setattr(importing, "open_store", small_store)
        with pytest.raises(StoreError, match="first 2 of 6 papers" if kept else "Nothing was imported"):
            import_graph(graph, home=home)
    assert papers(home) == kept
    assert import_graph(graph, home=home).papers == papers(home) == 6


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"abstract": "a" * 50_001}, "abstract has over 50,000"),
        ({"title": "a" * 5_001}, "title has over 5,000"),
        ({"mechanisms": [{"direction": "other"}]}, "lacks 'operation'"),
        ({"corrections": [{"made_at": "2024-01-01T00:00:00Z", "tasks": [1]}]}, "tasks.0"),
    ],
)
def test_a_bad_line_late_in_stdin_changes_nothing(graph, home, monkeypatch, fields, cause):
    piped = graph.read_bytes() + line(6, **fields).encode()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(piped))))
    with pytest.raises(InputError, match=f"line 7 .*{cause}.*Nothing was imported"):
        import_graph("-", home=home)
    assert not home.exists()


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_latin_1_byte_garbles_no_other_paper(graph, home, encoding):
    first, second = (line(n, title="@").encode() for n in range(2))
    graph.write_bytes(first.replace(b"@", "Müller".encode(encoding)) + second.replace(b"@", b"Ren\xe9"))
    import_graph(graph, home=home)
    with open_store(home) as store:
        assert [get_paper(store, each).title for each in ("p0", "p1")] == ["Müller", "René"]
