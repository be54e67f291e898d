import signal
import socket
import subprocess

from tests.serving import Client
from tests.support import KGCTL, kgctl


def test_serve_prints_a_loopback_address_and_stops_cleanly(invented_home):
    command = [*KGCTL, "serve", "--port", "0", "--home", invented_home]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().strip()
            assert url.startswith("http://127.0.0.1:")
            with Client(url) as client:
                assert client.get("/api/stats").json()["papers"] == 7
            server.send_signal(signal.SIGINT)
            errors = server.communicate(timeout=60)[1]
        finally:
            server.kill()
    assert server.returncode == 0
    assert "Traceback" not in errors


def test_a_port_in_use_is_named(home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = kgctl("serve", "--port", port, "--home", home)
    assert result.returncode == 1
    assert f"port {port}: it is in use" in result.stderr


def test_the_report_has_the_same_bytes_wherever_it_comes_from(site, invented_home, tmp_path):
    kgctl("report", "-o", tmp_path / "report.html", "--home", invented_home)
    printed = kgctl("report", "-o", "-", "--home", invented_home).stdout
    assert (tmp_path / "report.html").read_bytes() == printed.encode() == site.get("/report").content


def test_a_report_that_cant_be_made_says_why(home, invented_home, tmp_path):
    empty = kgctl("report", "-o", tmp_path / "report.html", "--home", home)
    assert (empty.returncode, list(tmp_path.iterdir())) == (1, [])
    assert "kgctl ingest" in empty.stderr
    assert "Can't write" in kgctl("report", "-o", tmp_path / "no" / "r.html", "--home", invented_home).stderr
