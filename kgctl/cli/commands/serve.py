"""`kgctl serve` and `kgctl report`."""

import contextlib
from pathlib import Path
from typing import Annotated

import typer

from kgctl.cli.common import HomeOption

app = typer.Typer()


@app.command()
def serve(
    port: Annotated[
        int, typer.Option(min=0, max=65535, envvar="KGCTL_PORT", help="0 picks any free port.")
    ] = 8765,
    open_browser: Annotated[bool, typer.Option("--open", help="Open the page in your browser.")] = False,
    home: HomeOption = None,
) -> None:
    """Serve the web page and the JSON API on this machine."""
    import threading
    import webbrowser

    from kgctl.cli.terminal import TerminalProgress
    from kgctl.web.server import WebServer

    progress = TerminalProgress()
    server = WebServer(home, port=port, progress=progress)
    typer.echo(server.url)
    progress.note("Open that address in a browser. Ctrl+C stops the server.")
    if open_browser:
        # A text browser doesn't return until it has the page.
        threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
    with contextlib.suppress(KeyboardInterrupt):
        server.run()


@app.command()
def report(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write it; - is stdout.")
    ] = Path("kgctl-report.html"),
    home: HomeOption = None,
) -> None:
    """Write the overview of the graph as one HTML file."""
    from kgctl.cli.terminal import TerminalProgress
    from kgctl.web import report as job

    progress = TerminalProgress()
    if str(output) == "-":
        typer.echo(job.report_html(home=home, progress=progress), nl=False)
    else:
        progress.note(f"Wrote {job.report(output, home=home, progress=progress)}.")
