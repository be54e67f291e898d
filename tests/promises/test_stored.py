"""What users stored with a release opens, whole, in every later one."""

import gzip
import sqlite3
from contextlib import closing

import pytest

import kgctl
from tests.promises import contents
from tests.promises.running import from_lines, read_json, run, to_lines


@pytest.fixture(params=["opened", "imported", "exported again"])
def kept_home(request, release, old_home, tmp_path):
    """The release's papers, by each way that they can reach this version."""
    if request.param == "opened":
        return old_home
    export = release / "export.jsonl"
    if request.param == "exported again":
        export = tmp_path / "again.jsonl"
        kgctl.export(export, home=old_home)
    kgctl.import_graph(export, home=tmp_path / "imported")
    return tmp_path / "imported"


def test_papers_claims_tasks_and_corrections_are_whole(kept_home, recorded):
    assert contents.papers(kept_home) == recorded["papers"]


def test_each_undo_has_the_same_effect(kept_home, recorded):
    now, then = contents.after_each_undo(kept_home), recorded["after_each_undo"]
    assert now.keys() == then.keys()
    for order, states in then.items():
        # 0.1.0 left an undone correction in force while a later one covered it, so only the end is the same.
        first = -1 if order.endswith("oldest first") else 0
        assert (len(now[order]), now[order][first:]) == (len(states), states[first:])


def test_an_earlier_correction_is_undone_exactly_or_refused(kept_home, release):
    _, second, *_ = kgctl.list_corrections("invented-02", home=kept_home)
    [edited] = [m for m in kgctl.show_paper("invented-02", home=kept_home).mechanisms if m.confidence == 1]
    kgctl.undo_correction(second.id, home=kept_home)
    [now] = [m for m in kgctl.show_paper("invented-02", home=kept_home).mechanisms if m.confidence == 1]
    for name in contents.SPANS:
        source = second.before if name in ("amount", "baseline", "dataset") else edited
        assert getattr(now, name) == getattr(source, name)

    first, second, *later = kgctl.list_corrections("invented-03", home=kept_home)
    assert second.added_tasks == ("Coreference Resolution",)
    [removal] = [each for each in later if "Language Modelling" in each.removed_tasks]
    blocking = second if release.name == "0.1.0" else removal  # 0.1.0 logged an addition as a whole list
    with pytest.raises(kgctl.InputError, match=f"later correction {blocking.id} "):
        kgctl.undo_correction(first.id, home=kept_home)


def test_a_merged_paper_answers_to_all_its_names(kept_home):
    for name in ("invented-01", "10.5555/invented.1", "2101.99999", "okafor21"):
        assert kgctl.show_paper(name, home=kept_home).paper.id == "invented-01"


@pytest.mark.parametrize("collection", ["thesis", "Lesegruppe Köln"])
def test_questions_find_a_collections_claims(old_home, recorded, collection):
    papers = recorded["papers"]
    hits = kgctl.ask(collection=collection, home=old_home).hits
    assert {hit.paper.id for hit in hits} == {id for id in papers if collection in papers[id]["collections"]}
    assert all(hit.mechanism.id in papers[hit.paper.id]["mechanisms"] for hit in hits)


def test_the_store_is_sound_after_opening(old_home, recorded, monkeypatch):
    monkeypatch.setenv("KGCTL_HOME", str(old_home))
    assert kgctl.stats().papers == len(recorded["papers"])
    with closing(sqlite3.connect(old_home / "store.sqlite")) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert not db.execute("PRAGMA foreign_key_check").fetchall()


def test_corrections_keep_their_ids_and_an_undone_id_is_not_reused(old_home, recorded):
    assert contents.correction_ids(old_home) == recorded["correction_ids"]
    assert kgctl.set_tasks("invented-01", [], home=old_home).id > recorded["last_correction_id"]


def test_importing_its_own_export_changes_nothing(release, old_home, recorded):
    assert kgctl.import_graph(release / "export.jsonl", home=old_home).corrections == 0
    assert contents.papers(old_home) == recorded["papers"]


def test_a_gzipped_export_imports(release, recorded, home, tmp_path):
    packed = tmp_path / "export.jsonl.gz"
    packed.write_bytes(gzip.compress((release / "export.jsonl").read_bytes()))
    run("import", packed, "--home", home)
    assert contents.papers(home) == recorded["papers"]


def test_a_record_without_an_abstract_still_waits_for_one(release, old_home):
    line = next(each for each in read_json(release / "export.jsonl") if each["id"] == "invented-11")
    changes = {"id": "late", "title": "A Bare Reference", "doi": "10.5555/invented.2", "mechanisms": []}
    run("import", "-", "--home", old_home, stdin=to_lines([line | changes]))
    assert kgctl.show_paper("10.5555/invented.2", home=old_home).paper.authors == ("Bare, Bea",)


def _label(mechanism):
    offsets = [(span := mechanism[name]) and (span["start"], span["end"]) for name in contents.SPANS]
    return mechanism["direction"], *offsets


def _labels(lines):
    return {
        line["id"]: (line["title"], line["abstract"], line["tasks"], set(map(_label, line["mechanisms"])))
        for line in lines
    }


def test_the_store_gives_the_same_labels(release, old_home):
    exported = from_lines(run("correct", "export", "--home", old_home))
    assert _labels(exported) == _labels(read_json(release / "labels.jsonl"))
