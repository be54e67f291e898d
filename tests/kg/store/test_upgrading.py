"""Opening a store of format 1: interrupted, by several at once, and in a read-only folder."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from kg.errors import StoreError
from kg.store import Store, database, extractions, lookup
from kg.store.stats import read_stats
from kgctl.jobs.corrections import set_tasks, show_paper
from kgctl.jobs.home import open_store
from kgctl.web.site import Site

RELEASED = Path(__file__).parents[2] / "promises/releases/0.1.0/home/store.sqlite"


@pytest.fixture(autouse=True)
def _released(home):
    home.mkdir()
    shutil.copyfile(RELEASED, home / "store.sqlite")


def opened(home):
    with open_store(home) as store:
        return store.position, list(extractions.all_extractions(store))


def test_an_interrupted_upgrade_loses_no_mechanism_and_the_next_opening_finishes(home, monkeypatch):
    def interrupted(store, paper):
        store.db.execute("DELETE FROM mechanisms")
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(extractions, "derive", interrupted)
        opened(home)
    with Store(home) as store:
        meanwhile = read_stats(store).mechanisms
    mechanisms = [each for extraction in opened(home)[1] for each in extraction.mechanisms]
    assert meanwhile == len(mechanisms)
    assert any(each.datasets for each in mechanisms)


def test_openers_wait_for_one_upgrade(home, monkeypatch):
    derive, derived = extractions.derive, []
    monkeypatch.setattr(extractions, "derive", lambda *given: (derived.append(given[1].id), derive(*given)))
    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(opened, [home] * 4)
    assert others == [first] * 3
    assert len(derived) == len(set(derived)) > 0


def test_a_read_only_store_opens_whole_and_stays_as_it_is(home, tmp_path, monkeypatch):
    expected = opened(shutil.copytree(home, tmp_path / "writable"))[1]
    access = os.access  # root may write anywhere, whatever the mode
    monkeypatch.setattr(database.os, "access", lambda path, mode: path != home and access(path, mode))
    position, papers = opened(home)
    assert (papers, opened(home)[0]) == (expected, position)
    with pytest.raises(StoreError, match="Make the folder writable"):
        set_tasks("invented-01", [], home=home)
    assert [path.read_bytes() for path in home.iterdir()] == [RELEASED.read_bytes()]


def test_the_overview_tells_a_restored_backup_from_the_store_that_it_replaced(home, tmp_path):
    opened(home)
    shutil.copyfile(home / "store.sqlite", tmp_path / "backup")
    site = Site(home)
    for task in ("Lemmatization", "Word Alignment"):
        shutil.copyfile(tmp_path / "backup", home / "store.sqlite")
        for paper in ("invented-01", "invented-02", "invented-03"):
            set_tasks(paper, [task], home=home)
        assert task in [each.name for each in site.overview().tasks]


@pytest.mark.parametrize(
    ("name", "paper"),
    [
        ("10.5555/INVENTED.1", "invented-01"),
        ("https://doi.org/10.5555%2FInvented.1?from=mail", "invented-01"),
        (" doi: 10.5555/invented.1", "invented-01"),
        ("arXiv:2101.99999v2", "invented-01"),
        ("https://arxiv.org/pdf/2101.99999v1.pdf", "invented-01"),
        ("10.48550/arXiv.2101.99999", "invented-01"),
        ("https://aclanthology.org/2021.invented-1.1/", "2021.invented-1.1"),
        ("https://doi.org/10.18653/v1/2021.INVENTED-1.1", "2021.invented-1.1"),
    ],
)
def test_a_paper_is_found_by_a_link_in_any_case(home, name, paper):
    assert show_paper(name, home=home).paper.id == paper


def test_lookups_scan_no_table(home):
    with open_store(home) as store:
        plan = store.db.execute(f"EXPLAIN QUERY PLAN {lookup._BY_IDENTIFIER}", {"name": ""}).fetchall()
    assert not [step["detail"] for step in plan if step["detail"].startswith("SCAN")]
