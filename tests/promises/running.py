"""Runs whichever kgctl is imported. It uses no internal module, so it also runs an older checkout."""

import contextlib
import io
import json
import subprocess
import sys
from pathlib import Path
from unittest import mock

import requests

import kgctl
import kgctl.cli

CHECKOUT = Path(kgctl.__file__).parents[1]


def run(*arguments, stdin="", codes=(0,)):
    """A command's output. It runs in this process, which saves importing torch again."""
    argv = ["kgctl", *map(str, arguments)]
    stdout, stderr = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True), io.StringIO()
    code = 0
    with (
        mock.patch.object(sys, "argv", argv),
        mock.patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()), encoding="utf-8")),
        contextlib.redirect_stdout(stdout),
        contextlib.redirect_stderr(stderr),
    ):
        try:
            kgctl.cli.main()
        except SystemExit as stop:
            code = stop.code or 0
    assert code in codes, f"{' '.join(argv)} exited with {code}:\n{stderr.getvalue()}"
    return stdout.buffer.getvalue().decode()


def run_json(*arguments, **options):
    return json.loads(run(*arguments, "--format", "json", **options))


def from_lines(text):
    return [json.loads(line) for line in text.split("\n") if line]


def to_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def read_json(path):
    text = path.read_text("utf-8")
    return from_lines(text) if path.suffix == ".jsonl" else json.loads(text)


@contextlib.contextmanager
def serving(home):
    """Starts `kgctl serve`, and yields a function that sends it a request."""
    command = [sys.executable, "-m", "kgctl", "serve", "--port", "0", "--home", Path(home).resolve()]
    with (
        subprocess.Popen(command, cwd=CHECKOUT, stdout=subprocess.PIPE, text=True) as server,
        requests.Session() as session,
    ):
        session.trust_env = False

        def request(method, path, body=None, *, status=200):
            reply = session.request(method, url + path, json=body, timeout=120)
            assert reply.status_code == status, f"{method} {path} gave {reply.status_code}: {reply.text}"
            return reply

        try:
            url = server.stdout.readline().strip()
            assert url, "kgctl serve printed no address"
            yield request
        finally:
            server.kill()
