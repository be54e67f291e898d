import shutil

import pytest

from tests.promises.record import RELEASES
from tests.promises.running import read_json


@pytest.fixture(scope="session", params=sorted(each.name for each in RELEASES.iterdir() if each.is_dir()))
def release(request):
    return RELEASES / request.param


@pytest.fixture(scope="session")
def recorded(release):
    return read_json(release / "contents.json")


@pytest.fixture
def old_home(release, tmp_path):
    """A copy, since opening a store may migrate it."""
    return shutil.copytree(release / "home", tmp_path / "old-home")
