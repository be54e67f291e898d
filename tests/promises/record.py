"""Records what a release writes and offers, as a new folder under `releases`.

    python -m tests.promises.record CHECKOUT NAME

Run it once for each release, on an untouched checkout of it. The tests find the new folder by themselves.
A recorded folder never changes: it stands for what users have.
"""

import argparse
import contextlib
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

RELEASES = Path(__file__).parent / "releases"


def _write(path, value):
    path.write_text(json.dumps(value, indent=1, ensure_ascii=False, sort_keys=True) + "\n", "utf-8")


def _record_store(folder, scratch):
    from tests.promises import contents
    from tests.promises.record_store import build_home
    from tests.promises.running import run

    home = scratch / "built"
    last_correction = build_home(home)
    shutil.copytree(home, folder / "home", ignore=shutil.ignore_patterns("*.lock"))
    run("export", "-o", folder / "export.jsonl", "--home", home)
    run("correct", "export", "-o", folder / "labels.jsonl", "--home", home)
    expected = {
        "papers": contents.papers(home),
        "correction_ids": contents.correction_ids(home),
        "last_correction_id": last_correction,
        "after_each_undo": contents.after_each_undo(home),
    }
    _write(folder / "contents.json", expected)


def _record_models(folder, scratch):
    from tests.promises.record_models import train_models

    with contextlib.chdir(scratch):
        train_models()
    for name in ("models", "backbones"):
        shutil.copytree(scratch / name, folder / name)


def _record_interface(folder, scratch):
    from tests.promises import interface, outputs
    from tests.promises.running import serving

    def copy(name):
        return shutil.copytree(folder / "home", scratch / name / "home")

    # The other formats round differently on each processor.
    os.environ["KGCTL_PRECISION"] = "float32"
    with contextlib.chdir(folder):
        model_outputs = outputs.model_outputs(copy("models-run"))
    _write(folder / "model-outputs.json", model_outputs)
    with serving(copy("served")) as request:
        described = {"routes": interface.routes(request), "replies": outputs.replies(request)}
    described |= {
        "python": interface.python_names(),
        "commands": interface.commands(),
        "printed": outputs.store_commands(copy("commands")),
        "exports": outputs.exports(copy("exports")),
    }
    (folder / "interface").mkdir()
    for name, entries in described.items():
        _write(folder / "interface" / f"{name}.json", entries)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("name")
    arguments = parser.parse_args()
    if not (arguments.checkout / "kgctl/__init__.py").is_file():
        parser.error(f"{arguments.checkout} is not a checkout of kgctl")
    if (RELEASES / arguments.name).exists():
        parser.error(f"{arguments.name} is recorded already")
    # This is why kgctl, and all that imports it, is imported late.
    sys.path.insert(0, str(arguments.checkout.resolve()))
    for name in [name for name in os.environ if name.startswith("KGCTL_")]:
        del os.environ[name]
    with tempfile.TemporaryDirectory() as temporary:
        scratch, folder = Path(temporary), Path(temporary, "release")
        for step in (_record_store, _record_models, _record_interface):
            step(folder, scratch)
        shutil.copytree(folder, RELEASES / arguments.name)


if __name__ == "__main__":
    main()
