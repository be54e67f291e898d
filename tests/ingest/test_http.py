import gzip
import json
from dataclasses import replace

import pytest

from ingest import http
from ingest.http import HttpError, download, fetch
from ingest.retrying import Patience
from kg.errors import InputError
from tests.loopback import HASTY, Response, Server, closed_port


@pytest.fixture
def server():
    with Server() as server:
        yield server


@pytest.mark.parametrize(
    "failure",
    [Response(status=503), Response(status=429), Response([1, 2, 3], fault="cut"), Response(b"[1, 2")],
)
def test_a_passing_failure_is_retried(server, failure):
    server.script = [failure, Response([7])]
    assert fetch(server.url, json.loads, patience=HASTY) == [7]


@pytest.mark.parametrize(("status", "attempts"), [(500, 3), (404, 1), (403, 1)])
def test_retries_are_bounded(server, status, attempts):
    server.script = [Response(status=status)] * 9
    with pytest.raises(HttpError, match=f"answered {status}"):
        fetch(server.url, bytes, patience=HASTY)
    assert len(server.requests) == attempts


def test_waits_double_and_heed_retry_after_up_to_a_bound(server, monkeypatch):
    waits = []
    monkeypatch.setattr(http.time, "sleep", waits.append)
    asking = [Response(status=429, headers={"Retry-After": seconds}) for seconds in ("9", "86400")]
    server.script = [Response(status=429), Response(status=429), *asking, Response(b"ok")]
    assert fetch(server.url, bytes, patience=Patience(attempts=5)) == b"ok"
    assert waits == [1, 2, 9, 30]


@pytest.mark.parametrize("fault", ["hang", "drip"])
def test_a_server_that_never_finishes_is_given_up_on(server, fault):
    server.script = [Response(b"x" * 100_000, fault=fault)] * 3
    with pytest.raises(HttpError, match=r"in time|too slowly"):
        fetch(server.url, bytes, patience=replace(HASTY, silent_seconds=0.2, retry_for_seconds=0))
    assert len(server.requests) <= 1


def test_an_error_shows_no_password():
    with closed_port() as address, pytest.raises(HttpError, match="can't be reached") as failure:
        fetch(address.replace("//", "//me:secret@"), bytes, patience=HASTY)
    assert "secret" not in str(failure.value)


def test_headers_do_not_follow_a_redirect(server):
    with Server() as other:
        server.script = [Response(status=302, headers={"Location": other.url})]
        with pytest.raises(HttpError, match="302"):
            fetch(server.url, bytes, headers={"x-api-key": "k"}, patience=HASTY)
    assert not other.requests


@pytest.mark.parametrize("address", ["nonsense", "http://", "http://[1"])
def test_a_bad_address_is_named(address):
    with pytest.raises(InputError, match="not an http"):
        fetch(address, bytes)


def test_a_token_follows_a_redirect_only_on_its_own_host(server):
    with Server() as other:
        server.script = [Response(status=302, headers={"Location": to}) for to in ("/moved", other.url)]
        other.script = [Response(b"ok")]
        assert fetch(server.url, bytes, token="sesame", patience=HASTY) == b"ok"
    sent = [request.headers["Authorization"] for request in (*server.requests, *other.requests)]
    assert sent == ["Bearer sesame", "Bearer sesame", None]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Response(status=429), "429: its rate limit is reached. Try again later"),
        (Response(status=429, headers={"Retry-After": "soon"}), "429: its rate limit is reached. "),
        (Response(status=403, headers={"Retry-After": "90"}), "lifts within 2 minutes"),
        (Response({"message": "API rate limit exceeded"}, 403), "403: its rate limit is reached"),
        (
            Response(status=403, headers={"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "2800"}),
            "lifts within 30 minutes",
        ),
        (Response(status=403), "403. Check the address"),
    ],
)
def test_a_rate_limit_is_named(server, monkeypatch, reply, message):
    monkeypatch.setattr(http.time, "time", lambda: 1000)
    server.script = [reply] * 3
    with pytest.raises(HttpError, match=message):
        fetch(server.url, bytes, patience=HASTY)


def test_a_retry_does_not_wait_for_the_failed_reply(server):
    server.script = [Response(b"x" * 100_000, 503, fault="drip"), Response(b"ok")]
    assert fetch(server.url, bytes, patience=HASTY) == b"ok"


def test_a_download_follows_redirects_and_unpacks_its_transport(server, tmp_path):
    server.script = [
        Response(status=302, headers={"Location": "/moved"}),
        Response(gzip.compress(b"data" * 99_999), headers={"Content-Encoding": "gzip"}),
    ]
    download(server.url, tmp_path / "new" / "file", patience=HASTY)
    assert (tmp_path / "new" / "file").read_bytes() == b"data" * 99_999


def test_a_cut_download_leaves_the_old_file_and_nothing_else(server, tmp_path):
    target = tmp_path / "file"
    target.write_bytes(b"old")
    server.script = [Response(b"new content", fault="cut")] * 3
    with pytest.raises(HttpError, match="cut its reply short"):
        download(server.url, target, patience=HASTY)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]
