import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    "own", ["ingest.py", "queries.py", "kg/__init__.py", "extractors.py", "kg/notes.txt"]
)
def test_import_names_the_users_module_that_hides_a_package(tmp_path, own):
    (tmp_path / own).parent.mkdir(exist_ok=True)
    (tmp_path / own).write_text("print('it ran')")
    (tmp_path / "script.py").write_text("import kgctl")
    env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True, env=env)
    named = f"{tmp_path / Path(own).parts[0]} hides" in done.stderr and "Rename it" in done.stderr
    assert (done.returncode, named, done.stdout) == ((1, True, "") if own.endswith(".py") else (0, False, ""))
