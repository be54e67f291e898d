import socket
import socketserver
import subprocess
import sys
import threading

import pytest

from kg.neo4j.settings import Neo4jSettings
from kgctl.jobs.graph import neo4j_status, sync_if_configured
from tests.kg.neo4j.graphs import PAPERS, Recorder
from tests.support import fill_store, kgctl

SECRET = "not-the-password"


@pytest.fixture(autouse=True)
def _store(home):
    fill_store(home, *PAPERS)


@pytest.fixture
def port():
    """A loopback socket that refuses connections until it is told to listen."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved


def failure(home, **variables):
    env = {f"KGCTL_NEO4J_{name}": value for name, value in variables.items()}
    result = kgctl("neo4j", "sync", "--home", home, env=env)
    assert (result.returncode, result.stdout) == (1, "")
    assert SECRET not in result.stderr
    return result.stderr


def test_without_settings_nothing_is_tried(home):
    progress = Recorder()
    assert sync_if_configured(home=home, progress=progress) is None
    assert progress.lines == []
    assert neo4j_status(home=home).ok
    assert "KGCTL_NEO4J_URI" in failure(home)


def test_the_driver_is_not_imported_until_it_is_needed():
    code = (
        "import sys, kg.neo4j.answer_query, kgctl.cli, kgctl.jobs.graph as jobs;"
        "jobs.sync_if_configured(); jobs.neo4j_status(); sys.exit('neo4j' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_a_server_that_is_down_is_a_warning_after_an_ingest(home, port, monkeypatch, scheme):
    uri = f"{scheme}://127.0.0.1:{port.getsockname()[1]}"
    monkeypatch.setenv("KGCTL_NEO4J_URI", uri)
    progress = Recorder()
    assert sync_if_configured(home=home, progress=progress) is None
    assert f"Can't reach Neo4j at {uri}" in progress.lines[0]
    assert "kgctl neo4j sync" in progress.lines[0]
    assert (neo4j_status(home=home).state, neo4j_status(home=home).ok) == ("failed", False)


def test_a_server_that_never_answers(home, port, monkeypatch):
    monkeypatch.setattr("kg.neo4j.connection.CONNECT_SECONDS", 0.3)
    port.listen()
    assert "Can't reach" in failure(home, URI=f"bolt://127.0.0.1:{port.getsockname()[1]}", PASSWORD=SECRET)


@pytest.mark.parametrize("reply", [b"HTTP/1.1 400 Bad Request\r\n\r\n", b"SSH-2.0\r\n", b""])
def test_a_port_that_does_not_speak_bolt(home, reply):
    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.recv(100)
            self.request.sendall(reply)

    with socketserver.TCPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            assert "Bolt port" in failure(home, URI=f"bolt://127.0.0.1:{server.server_address[1]}")
        finally:
            server.shutdown()


@pytest.mark.parametrize(
    "form",
    ["{}", "http://{}", "bolt://{}x", "bolt://{}/db", "bolt://[{}", "bolt://", "bolt://neo4j:SECRET@{}"],
)
def test_a_malformed_address_is_explained_and_not_repeated(home, port, form):
    uri = form.format(f"127.0.0.1:{port.getsockname()[1]}").replace("SECRET", SECRET)
    assert "The Neo4j address" in failure(home, URI=uri)


def test_settings_hide_the_password():
    assert SECRET not in repr(Neo4jSettings("bolt://example.invalid", password=SECRET))


@pytest.mark.parametrize(
    ("variables", "advice"),
    [
        ({"PASSWORD": SECRET}, "KGCTL_NEO4J_PASSWORD"),
        ({"PASSWORD": ""}, "without a password"),
        ({"DATABASE": "absent"}, "KGCTL_NEO4J_DATABASE"),
    ],
)
def test_a_refusal_names_the_setting(graph, home, variables, advice):
    assert advice in failure(home, **variables)
