"""`kgctl mcp`."""

import os
import signal

import typer

from kgctl.cli.common import HomeOption

app = typer.Typer()


@app.command()
def mcp(home: HomeOption = None) -> None:
    """Serve ask, compare, survey and paper to an assistant over MCP, on stdin and stdout."""
    from kgctl.cli.terminal import TerminalProgress
    from kgctl.mcp.server import AssistantServer

    # A KeyboardInterrupt would wait for the thread that is blocked on stdin.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    AssistantServer(home, TerminalProgress()).run("stdio")
    # The index may still be loading, and a normal exit would abort that thread inside native code.
    os._exit(0)
