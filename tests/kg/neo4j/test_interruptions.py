import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from kg.neo4j.records import GraphError
from kgctl.jobs.graph import sync_if_configured, sync_neo4j
from tests.kg.neo4j.graphs import PAPERS, Recorder, many_papers, remove
from tests.support import fill_store

KILLED_BEFORE_THE_SECOND_COMMIT = """
import os, signal, sys
from kg.neo4j import sync
from kgctl.jobs import graph
from tests.kg.neo4j.graphs import HIERARCHY

write, written = sync.write_papers, []
def write_then_die(tx, **papers):
    written.append(write(tx, **papers))
    if len(written) == 2:
        os.kill(os.getpid(), signal.SIGKILL)

sync.PAPERS_AT_ONCE, sync.write_papers, graph.load_hierarchy = 10, write_then_die, lambda: HIERARCHY
graph.sync_neo4j(home=sys.argv[1])
"""


@pytest.fixture(autouse=True)
def _three_batches(home, monkeypatch):
    monkeypatch.setattr("kg.neo4j.sync.PAPERS_AT_ONCE", 10)
    fill_store(home, *many_papers(30))


def after_batches(*actions):
    """Progress that runs one action after each batch."""
    waiting = iter(actions)
    return Recorder(lambda: next(waiting, lambda: None)())


def test_a_killed_sync_goes_on_from_its_last_batch(graph, home):
    command = [sys.executable, "-c", KILLED_BEFORE_THE_SECOND_COMMIT, home]
    assert subprocess.run(command, cwd=Path(__file__).parents[3]).returncode == -signal.SIGKILL
    assert graph.value("MATCH (p:Paper) RETURN count(p)") == 10
    remove(home, "p0", "p15")
    report = sync_neo4j(home=home)
    assert (report.papers_written, report.papers_removed, report.rebuilt_because) == (19, 1, None)
    graph.assert_equals_store(home)


def test_a_sync_rides_out_a_restart_and_resumes_after_an_outage(graph_on, own_server, home, monkeypatch):
    graph = graph_on(own_server.settings)
    monkeypatch.setattr("kg.neo4j.connection.RETRY_SECONDS", 2)

    def restart():
        own_server.kill()
        own_server.start()

    progress = after_batches(restart, own_server.kill)
    try:
        assert sync_if_configured(home=home, progress=progress) is None
    finally:
        restart()
    assert "Lost the connection" in progress.lines[0]
    report = sync_neo4j(home=home)
    assert (report.papers_written, report.rebuilt_because) == (10, None)
    graph.assert_equals_store(home)


def test_an_interrupted_rebuild_is_finished_by_the_next_sync(graph, home, tmp_path, monkeypatch):
    sync_neo4j(home=fill_store(tmp_path / "other", *PAPERS))

    def interrupt(*arguments, **options):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("kg.neo4j.sweep.remove_nodes", interrupt)
        sync_neo4j(home=home, replace=True)
    assert "cut short" in sync_neo4j(home=home).rebuilt_because
    graph.assert_equals_store(home)


def test_a_sync_cut_short_is_not_resumed_on_an_older_copy(graph, home, tmp_path):
    """The copy has every revision that was written, but p0 was passed over for its later change."""
    backup = shutil.copytree(home, tmp_path / "backup")
    fill_store(home, many_papers(1)[0])

    def interrupt():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sync_neo4j(home=home, progress=after_batches(interrupt))
    assert "another copy" in sync_neo4j(home=backup).rebuilt_because
    graph.assert_equals_store(backup)


def test_changes_during_a_sync_wait_for_the_next(graph, home):
    report = sync_neo4j(home=home, progress=after_batches(lambda: remove(home, "p0", "p29")))
    assert (report.papers, report.rebuilt_because) == (30, None)
    assert sync_neo4j(home=home).papers_removed == 2
    graph.assert_equals_store(home)


def test_a_sync_stops_when_another_takes_the_graph_over(graph, home, tmp_path):
    other = fill_store(tmp_path / "other", *PAPERS)
    with pytest.raises(GraphError, match="Another sync"):
        sync_neo4j(home=home, progress=after_batches(lambda: sync_neo4j(home=other, replace=True)))
    graph.assert_equals_store(other)


def test_counts_that_differ_at_the_end_are_an_error(graph, home):
    progress = after_batches(lambda: graph.run("MATCH (p:Paper {id: 'p0'}) DETACH DELETE p"))
    with pytest.raises(GraphError, match="29 Paper nodes instead of 30"):
        sync_neo4j(home=home, progress=progress)
