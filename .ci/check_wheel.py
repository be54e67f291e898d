"""Installs a built wheel, and then the git repository, and runs the main job with each outside the checkout.

The new environments borrow this one's dependencies, which saves installing torch twice more.
"""

import json
import os
import subprocess
import sys
import sysconfig
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
XML = """<collection id="2021.invented"><volume id="1"><meta><year>2021</year><venue>invented</venue></meta>
<paper id="1"><title>Lexicon Dropout for Neural Machine Translation</title>
<abstract>We propose lexicon dropout, a regulariser for neural machine translation.
On WMT14 English-German, lexicon dropout improves BLEU by 1.4 points
over a Transformer baseline.</abstract></paper></volume></collection>"""


def run(*command: str | Path, cwd: Path) -> str:
    settings = {name: value for name, value in os.environ.items() if not name.startswith("KGCTL_")}
    done = subprocess.run(command, cwd=cwd, env=settings, check=True, stdout=subprocess.PIPE, text=True)
    return done.stdout


def check(package: str, folder: Path) -> None:
    (folder / "xml").mkdir(parents=True)
    (folder / "xml" / "2021.invented.xml").write_text(XML, encoding="utf-8")
    venv.create(folder / "env")
    python, kgctl = folder / "env/bin/python", folder / "env/bin/kgctl"
    run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--quiet",
        "--no-deps",
        package,
        cwd=folder,
    )
    site = Path(
        run(python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))", cwd=folder).strip()
    )
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")

    imported = Path(run(python, "-c", "import kgctl; print(kgctl.__file__)", cwd=folder).strip())
    assert imported.is_relative_to(site), f"kgctl came from {imported}"
    home = ("--home", "home")
    run(kgctl, "ingest", "--year", "2021", "--anthology", "xml", *home, cwd=folder)
    question = "how to improve BLEU for machine translation"
    hits = json.loads(run(kgctl, "ask", question, "--format", "json", *home, cwd=folder))["hits"]
    assert [hit["operation"]["text"] for hit in hits] == ["lexicon dropout"], hits
    run(kgctl, "report", "--output", "report.html", *home, cwd=folder)
    run(kgctl, "neo4j", "kit", "kit", *home, cwd=folder)
    print(f"{package} runs the main job")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        run(sys.executable, "-m", "build", "--wheel", "--outdir", scratch, ROOT, cwd=scratch)
        check(str(next(scratch.glob("*.whl"))), scratch / "wheel")
        check(f"git+{ROOT.as_uri()}", scratch / "git")


if __name__ == "__main__":
    main()
