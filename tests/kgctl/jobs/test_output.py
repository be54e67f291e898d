"""Every command's output goes through one guarded, atomic writer."""

import json
import os
import signal
import subprocess
import sys

import pytest

from kg.errors import InputError
from kg.store import Store
from kgctl.jobs.corrections import show_paper
from kgctl.jobs.output import writing
from tests.support import fill_store, kgctl, prediction

TITLE = "Red \x1b[31m \x9b2J \x7f \u202e"
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes, signals and limits")


@pytest.fixture
def old(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/old.csv").write_text("good")
    return tmp_path / "out/old.csv"


@pytest.fixture
def filled(home):
    paper = prediction("p", "Pruning cuts latency.", ("Pruning", "latency"), title=TITLE, tasks=[TITLE])
    return fill_store(home, paper)


def is_untouched(old):
    return list(old.parent.iterdir()) == [old] and old.read_text() == "good"


@pytest.mark.parametrize("command", [["report"], ["export", "--format", "csv"], ["correct", "export"]])
def test_no_command_writes_over_the_store(filled, command):
    done = kgctl(*command, "-o", filled / "store.sqlite", "--home", filled)
    assert (done.returncode, "kgctl store" in done.stderr) == (1, True)
    assert show_paper("p", home=filled).mechanisms


@posix
def test_a_store_is_known_under_any_name(filled, tmp_path):
    store = filled / "store.sqlite"
    (tmp_path / "soft.html").symlink_to(store)
    (tmp_path / "log.html").symlink_to(filled / "store.sqlite-wal")
    (tmp_path / "hard.html").hardlink_to(store)
    (tmp_path / "backup.db").write_bytes(store.read_bytes())
    beside = ("soft.html", "log.html", "hard.html", "backup.db", "backup.db-wal")
    within = ("STORE.SQLite", "store.sqlite-WAL", "store.sqlite-shm", "store.sqlite-journal", "ingest.lock")
    for path in (*(tmp_path / name for name in beside), *(filled / name for name in within)):
        with pytest.raises(InputError, match="kgctl store"), writing(path):
            pass


@posix
def test_the_mode_and_a_link_are_kept(old, tmp_path):
    old.chmod(0o640)
    (tmp_path / "link").symlink_to(old)
    with writing(tmp_path / "link") as out:
        out.write("new")
    assert (old.read_text(), old.stat().st_mode & 0o777) == ("new", 0o640)


def write_in_a_process(path, step):
    program = (
        "import os, resource, sys; from kgctl.jobs.output import writing\n"
        f"with writing(sys.argv[1]) as out: {step}; out.write('x' * 99_999)"
    )
    return subprocess.run([sys.executable, "-c", program, path], capture_output=True, text=True)


@posix
def test_a_full_disk_keeps_the_old_file(old):
    done = write_in_a_process(old, "resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999))")
    assert "The file is as it was" in done.stderr
    assert is_untouched(old)


@posix
def test_a_killed_writer_leaves_nothing_for_long(old):
    write_in_a_process(old, f"os.kill(os.getpid(), {signal.SIGKILL})")
    assert len(list(old.parent.iterdir())) == 2
    assert write_in_a_process(old, f"os.kill(os.getpid(), {signal.SIGTERM})").returncode == 143
    assert is_untouched(old)


@pytest.mark.parametrize("command", [["export"], ["correct", "export"]])
def test_an_empty_export_replaces_no_file(home, old, command):
    Store(home, create=True).db.close()
    done = kgctl(*command, "-o", old, "--home", home)
    assert (done.returncode, "nothing to export" in done.stderr, is_untouched(old)) == (1, True, True)
    assert kgctl(*command, "-o", old.with_name("new.csv"), "--home", home).returncode == 0


@pytest.mark.parametrize("name", ["out.jsonl", "out.jsonl.gz"])
def test_writing_nothing_replaces_no_file(tmp_path, name):
    def written(text):
        with writing(tmp_path / name) as out:
            out.write(text)
        return (tmp_path / name).read_bytes()

    good = written("good")
    assert written("good") == good
    with pytest.raises(InputError, match="nothing to write"):
        written("")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [good]


def test_an_empty_survey_replaces_no_file(filled, old):
    done = kgctl("survey", "latency", "--year", "1990", "--format", "json", "-o", old, "--home", filled)
    assert (done.returncode, "left as it was" in done.stderr, is_untouched(old)) == (1, True, True)


def test_extract_spares_its_input(old):
    done = kgctl("extract", old, "-o", old)
    assert (done.returncode, "an input too" in done.stderr, is_untouched(old)) == (1, True, True)


def test_control_characters_are_escaped_in_json(filled):
    printed = kgctl("correct", "show", "p", "--format", "json", "--home", filled).stdout
    assert (printed.isascii(), "\x7f" in printed, json.loads(printed)["title"]) == (True, False, TITLE)


def test_control_characters_stay_out_of_a_printed_report(filled):
    page = kgctl("report", "-o", "-", "--home", filled).stdout
    assert "Red \ufffd[31m" in page
    assert not set("\x1b\x9b\x7f\u202e") & set(page)
