"""Real HTTP servers on loopback: a general one, an Anthology mirror and a Semantic Scholar."""

import contextlib
import hashlib
import json
import socket
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from ingest.retrying import Patience

HASTY = Patience(attempts=3, connect_seconds=5, silent_seconds=5, first_wait_seconds=0)


@dataclass
class Request:
    path: str
    query: dict
    headers: object
    json: object


@dataclass
class Response:
    body: object = b""  # bytes, or a value to send as JSON
    status: int = 200
    headers: dict = field(default_factory=dict)
    fault: str | None = None  # "cut", "hang" or "drip"


class Server:
    """Answers with the responses in `script` first, and then as `respond` says."""

    def __init__(self):
        self.requests, self.script = [], []
        self._stopping = threading.Event()
        server = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                with contextlib.suppress(ConnectionError):
                    server._handle(self)

            do_POST = do_HEAD = do_GET

            def log_message(self, *arguments):
                pass

        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._stopping.set()
        self._http.shutdown()
        self._http.server_close()

    def respond(self, request):
        return Response(status=404)

    def _handle(self, handler):
        address = urlsplit(handler.path)
        sent = handler.rfile.read(int(handler.headers.get("Content-Length", 0)))
        request = Request(
            address.path, dict(parse_qsl(address.query)), handler.headers, json.loads(sent or "null")
        )
        self.requests.append(request)
        response = (self.script.pop(0) if self.script else None) or self.respond(request)
        if response.fault == "hang":
            self._stopping.wait()
            return
        body = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        handler.send_response(response.status)
        for name, value in {"Content-Length": len(body), **response.headers}.items():
            handler.send_header(name, value)
        handler.end_headers()
        if handler.command == "HEAD":
            return
        while response.fault == "drip" and body and not self._stopping.wait(0.02):
            handler.wfile.write(body[:1])
            body = body[1:]
        handler.wfile.write(body[: len(body) // 2] if response.fault == "cut" else body)


@contextlib.contextmanager
def closed_port():
    """An address that refuses connections, and that no other program can take meanwhile."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


class Mirror(Server):
    """A folder under /xml with an HTML listing and ETags, and under /tree as GitHub lists it."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder

    def downloads(self):
        return [each.path.removeprefix("/xml/") for each in self.requests if each.path.endswith(".xml")]

    def respond(self, request):
        files = {path.name: path.read_bytes() for path in self.folder.iterdir()}
        hashes = {
            name: hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest() for name, data in files.items()
        }
        name = request.path.removeprefix("/xml/")
        if request.path == "/tree":
            return Response(
                {"tree": [{"path": name, "sha": sha} for name, sha in hashes.items()], "truncated": False}
            )
        if not name:
            return Response("".join(f'<li><a href="{name}">{name}</a></li>' for name in files).encode())
        if name not in files:
            return Response(status=404)
        if request.headers.get("If-None-Match") == hashes[name]:
            return Response(status=304)
        return Response(files[name], headers={"ETag": hashes[name]})


def s2_record(number, **fields):
    return {
        "paperId": f"{number:040x}",
        "externalIds": {"CorpusId": number} | fields.pop("ids", {}),
        "title": f"Study number {number}",
        "abstract": f"We show that the use of method{number} improves BLEU on the test set.",
        "year": 2021,
        "venue": "A Conference",
        "authors": [{"authorId": None, "name": "Ada van Quill"}],
    } | fields


class SemanticScholar(Server):
    def __init__(self):
        super().__init__()
        self.by_id, self.matches, self.poisoned = {}, [], set()
        self.page_size = 2

    def respond(self, request):
        if request.path == "/paper/search/bulk":
            start = int(request.query.get("token", 0))
            end = start + self.page_size
            token = str(end) if end < len(self.matches) else None
            return Response(
                {"total": 1, "token": token, "data": self.matches[start:end]}
            )  # the total is wrong
        ids = request.json["ids"]
        if len(ids) > 500 or self.by_id.keys().isdisjoint(ids):
            return Response({"error": "No valid paper ids given"}, 400)
        if self.poisoned.intersection(ids):
            return Response(b"Internal Server Error", 500)
        return Response([self.by_id.get(key) for key in ids])
