"""The HTTP server, which listens on loopback only."""

import errno
import socket

import uvicorn

from kg.errors import InputError
from kg.progress import SILENT, Progress
from kgctl.jobs.home import Home
from kgctl.web.app import create_app
from kgctl.web.site import Site

_ADDRESS = "127.0.0.1"


class WebServer:
    """Binds its port first, so that a port in use is reported before the index loads."""

    def __init__(self, home: Home = None, *, port: int, progress: Progress = SILENT) -> None:
        try:
            self._socket = socket.create_server((_ADDRESS, port))
        except OSError as error:
            why = {errno.EADDRINUSE: "it is in use", errno.EACCES: "it needs privileges"}.get(
                error.errno or 0
            )
            raise InputError(
                f"Can't listen on port {port}: {why or error.strerror}.",
                "Choose another with --port, or any free one with --port 0.",
            ) from error
        # With Nagle's algorithm, a reply's body waits 40 ms for the delayed ACK of its headers.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = f"http://{_ADDRESS}:{self._socket.getsockname()[1]}"
        try:
            site = Site(home, progress)
            site.searcher.warm_up()
        except BaseException:
            self._socket.close()
            raise
        config = uvicorn.Config(
            create_app(site),
            log_config=None,
            access_log=False,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=3,
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        """Serve until interrupted or stopped."""
        with self._socket:
            self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True
