"""`kgctl demo`."""

import shlex
import shutil
import sys
from pathlib import Path
from subprocess import list2cmdline
from typing import Annotated

import typer

from kgctl.cli.common import DeviceOption

app = typer.Typer()


def _quoted(path: Path) -> str:
    """A path as one word in the platform's shell. Windows' cmd knows no single quotes."""
    return list2cmdline([path]) if sys.platform == "win32" else shlex.quote(str(path))


def _activation() -> str:
    if sys.platform == "win32":
        return _quoted(Path(sys.prefix, "Scripts", "activate"))
    return f"source {_quoted(Path(sys.prefix, 'bin', 'activate'))}"


@app.command()
def demo(
    device: DeviceOption = "auto",
    home: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where the examples go. KGCTL_HOME is never used.")
    ] = None,
) -> None:
    """Run the models over a few dozen invented abstracts, and answer a question from them."""
    from kgctl.cli.commands import ask
    from kgctl.cli.terminal import TerminalProgress
    from kgctl.jobs.demo import QUESTION, build_demo
    from kgctl.jobs.home import FIRST_INGEST

    progress = TerminalProgress()
    progress.note("Reading the bundled examples. The first run downloads about 1.3 GB of pretrained models.")
    home = build_demo(home, device, progress)
    typer.echo(f'$ kgctl ask "{QUESTION}"\n')
    ask.ask([QUESTION], limit=3, home=home)
    there = f"--home {_quoted(home)}"
    lines = [
        "\nThese papers are invented: cite none of them. To try more on them:",
        f'  kgctl ask "how do I make NER faster" {there}',
        f"  kgctl serve {there}",
        "Next, take in the ACL Anthology:",
        f"  {FIRST_INGEST}",
    ]
    if not shutil.which("kgctl"):
        lines.append(f"First put kgctl on your PATH: {_activation()}")
    typer.echo("\n".join(lines))
